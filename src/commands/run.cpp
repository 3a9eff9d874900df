// carom run: a batch, its tables, and its score in a database.

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/text.hpp"
#include "commands/commands.hpp"
#include "commands/store/roster.hpp"

namespace carom {
namespace {

void checkUsage(const PlayRequest& options, const std::string& scenario, bool sharded) {
  const bool named = options.player || options.course;
  if (scenario.empty() && !options.course) {
    throw InputError("run: SCENARIO is required, or --db FILE --course NAME. See carom run --help");
  }
  if (named && options.database.empty()) throw InputError("--player and --course need --db FILE");
  if (!named && !options.database.empty()) {
    throw InputError("--db needs --player NAME to record a score, or --course NAME to play a stored course");
  }
  if (!scenario.empty() && options.course && !options.player) {
    throw InputError(
        "give a SCENARIO or --course; both go together only with --player, to enter it for the course");
  }
  if (sharded && options.player)
    throw InputError("--player records a whole batch, so it cannot go with --shard");
}

// One batch's dealings with a database; without --db it only loads the scenario. Throws InputError.
class Play {
 public:
  // Refuses now whatever would keep the score from being recorded later. The scenario may be left out.
  Play(const PlayRequest& options, const BatchRequest& batch, bool sharded) : batch_(batch) {
    const std::string& scenario = batch.scenario;
    checkUsage(options, scenario, sharded);
    if (options.player && batch.machine.controller) {
      throw InputError(
          "--player cannot go with --controller, since a score must replay without running anybody's "
          "program; "
          "write the drive as a script with carom check --resolved --controller, and enter that");
    }
    if (!options.database.empty()) database_ = openDatabase(options.database, IfMissing::Refuse);
    if (options.course) course_ = loadCourse(*database_, findNamed(*database_, "course", *options.course));
    if (options.player) {
      entry_.player = findNamed(*database_, "player", *options.player);
      if (database_->isReadOnly()) failAt(options.database, 0, "is read-only, so no score can be recorded");
    }
    plan_.emplace(scenario.empty() ? scenarioOf(*course_, batch.changes)
                                   : loadScenario(scenario, batch.changes, batch.files));
    if (options.player) scorer_.emplace(plan_->kind());
    if (!scenario.empty()) entry_.scenario = os::withSlashes(scenario);
    entry_.flags = batch.given;
  }

  const Plan& plan() const { return *plan_; }

  std::vector<OutcomeReader> readers() {
    return scorer_ ? std::vector{scorer_->reader()} : std::vector<OutcomeReader>();
  }

  // Call it once the whole batch has succeeded, if there is a player. Says what was recorded.
  std::string record() {
    const Kind& kind = plan_->kind();
    entry_.kind = kind.name;
    entry_.direction = directionOf(kind);
    entry_.engine = kind.engine.name;
    entry_.revision = kind.engine.revision;
    entry_.score = scorer_->score();
    entry_.files = filesReadBy(*plan_->scenario.files);
    try {
      judge();
      addEntry(*database_, entry_);
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("the tables are written, but the score is not recorded: {}", error.what()));
    }
    const std::optional<double>& value = entry_.score.value;
    const std::string amount =
        value ? fmt::format("a score of {} ({})", formatNumber(*value, 7), kind.score.unit) : "the attempt";
    return fmt::format("recorded {}; {}", amount, standing());
  }

 private:
  // A scenario that was stored as a course counts for it without being told, as long as it would be ranked.
  void judge() {
    const auto objection = [&](const Course& course) {
      const Plan stored(scenarioOf(course));
      return whyUnranked(*plan_, entry_.score, &stored, batch_.machine);
    };
    entry_.unranked =
        course_ ? objection(*course_) : whyUnranked(*plan_, entry_.score, nullptr, batch_.machine);
    if (!course_) {
      for (const std::int64_t id : coursesWithScenario(*database_, entry_.files[*entry_.scenario])) {
        course_ = loadCourse(*database_, id);
        if (!objection(*course_)) break;
        course_.reset();
      }
    }
    if (course_) entry_.course = course_->id;
  }

  std::string standing() {
    if (entry_.unranked) return "not ranked: " + *entry_.unranked;
    if (!course_) return "on no stored course, so it has no rank";
    return fmt::format("rank {} on {}", rankOf(*database_, entry_), excerpt(course_->name));
  }

  const BatchRequest& batch_;
  std::optional<Connection> database_;
  std::optional<Course> course_;
  std::optional<Plan> plan_;
  std::optional<Scorer> scorer_;
  Entry entry_;
};

Shard parseShard(const std::string& word) {
  const std::string form = "I/N, with I from 1 to N, and N at most " + std::to_string(kMaxShards);
  const auto [index, count] = splitFlag("--shard", word, '/', form);
  const Shard shard{parseUnsigned(index).value_or(0), parseUnsigned(count).value_or(0)};
  if (shard.index < 1 || shard.index > shard.count || shard.count > kMaxShards)
    refuseFlag("--shard", word, form);
  return shard;
}

Expectation expectationFlag(const std::string& word) {
  const std::optional<Expectation> expectation = parseExpectation(word);
  if (!expectation) refuseFlag("--expect", word, "made, missed, or rate=LOW:HIGH with 0 <= LOW <= HIGH <= 1");
  return *expectation;
}

// The flag stands in for the key. A stored course's key speaks of its author's play, not of another's.
std::vector<Expectation> expectationsOf(const RunRequest& request, const Plan& plan, Listener& listener) {
  const std::optional<Expectation> own = readExpectation(plan.scenario);
  if (!own || !request.expectations.empty() || request.play.course) return request.expectations;
  const bool part = countRuns(selectRuns(request.batch.runs, plan.runs())) < plan.runs();
  if (!request.shard && !(part && own->form == Expectation::Form::Rate)) return {*own};
  listener.note(own->text + " is not checked, since only a part of the batch is run");
  return {};
}

std::string describeRate(const Kind& kind, const Tally& tally) {
  std::string line = describeCounts(kind, tally);
  if (tally.runs() > 1 && tally.invalid < tally.runs()) {
    const Rate rate = tally.rate(kind);
    line += fmt::format(" (95% interval {:.2f}% to {:.2f}%)", 100 * rate.low, 100 * rate.high);
  }
  if (findColumn(kind, "points")) line += fmt::format(", {} points", tally.points);
  return line;
}

void tellTotals(const Plan& plan, const Totals& totals, Listener& listener) {
  const Kind& kind = plan.kind();
  const Tally& tally = totals.tally;
  if (tally.runs() < totals.all.runs())
    listener.note(fmt::format("--where kept {} of {}", tally.runs(), counted(totals.all.runs(), "run")));
  listener.note(plan.hasGoal ? describeRate(kind, tally) : counted(tally.runs(), "run") + ", with no goal");

  std::vector<std::string> results;
  for (std::size_t i = 0; i < kind.results.size(); ++i) {
    if (tally.results[i] > 0) results.push_back(fmt::format("{} {}", tally.results[i], kind.results[i]));
  }
  if (!results.empty()) listener.note("results: " + joinText(results));
  if (totals.firstInvalid) listener.note(describeInvalid(totals));
}

Totals writeTables(Play& play, const RunRequest& request, Listener& listener) {
  const Plan& plan = play.plan();
  const Selection selection = selectRuns(request.batch.runs, plan.runs());
  const Selection own = shardOf(selection, request.shard.value_or(Shard()));
  Runner runner(plan, request.batch.machine);
  runner.validateCheaply(own);
  TableChoices choices = request.choices;
  choices.writesOutcomes = request.outcomes.wanted();
  if (!request.outcomes.wanted() && !request.summary.wanted() &&
      request.frames.wanted() != request.events.wanted())
    std::swap(choices.columns, choices.recordColumns);
  const BatchTables tables(plan, choices, request.summary.wanted());
  if (request.shard && request.summary.wanted() && !request.choices.units.empty())
    throw InputError("--unit: a shard's summary must be in carom's own units, for carom merge");

  Outputs outputs;
  outputs.protect(plan);
  if (!request.play.database.empty()) outputs.protectDatabase(request.play.database);
  std::optional<PartLabel> label;
  if (request.shard)
    label = {.shard = *request.shard,
             .kind = std::string(plan.kind().name),
             .batch = batchDigest(plan, selection)};
  if (const std::string text = choices.text(); label && !text.empty())
    label->batch = Digest().add(fmt::format("{} {}", label->batch, text)).value();
  const auto open = [&](const char* flag, const char* table, const TableTarget& target) {
    if (label) {
      label->table = table;
      label->inOrder = &target != &request.summary || tables.grouping().inOrder();
    }
    return outputs.table(flag, target, request.style, label);
  };
  BatchSinks sinks{
      open("-o", "outcomes", request.outcomes),
      open("--frames", "frames", request.frames),
      open("--events", "events", request.events),
      open("--summary", tables.grouping().readsOutcomes() ? kMeasuredSummary : "summary", request.summary),
      play.readers(),
      label && Outputs::takesLabel(request.summary, request.style)};
  if (sinks.outcomes && sinks.outcomes->isOnScreen() && !sinks.events && countRuns(own) == 1 &&
      request.choices.columns.empty())
    sinks.events = outputs.alsoOnScreen(request.style);
  Totals totals = tables.write(
      runner, own, sinks, [&, runs = countRuns(own)](std::uint64_t done) { listener.progress(done, runs); });
  runner.finish();
  outputs.commit();
  return totals;
}

}  // namespace

std::string describeInvalid(const Totals& totals) {
  const InvalidRun first = totals.firstInvalid.value_or(InvalidRun());
  return fmt::format("{} invalid; the first is run {}: {}", totals.all.invalid, first.run, first.reason);
}

Flags flagsOf(RunRequest& request) {
  const Flags own{
      fileFlag("-o,--output",
               "The outcomes, one row a run (default: stdout, unless another table goes there, or on a "
               "terminal anywhere)",
               request.outcomes.path),
      fileFlag("--frames", "Each body's state at each frame; - is stdout", request.frames.path),
      fileFlag("--events", "Impacts, contacts, scores and endings", request.events.path),
      fileFlag("--summary", "Counts and make rates, one row a group", request.summary.path),
      {"--columns", "A,B",
       "Only these columns, in this order: of the outcomes, or else of the one table that has them",
       appendNames("--columns", request.choices.columns)},
      {"--by", "COLUMN,...",
       "Group the summary by these columns of the outcomes (default: the swept paths); COLUMN:WIDTH makes "
       "bins",
       appendNames("--by", request.choices.by)},
      {"--stats", "COLUMN,...", "Add each one's mean, sd, min, p5, p50, p95, max and count to the summary",
       appendNames("--stats", request.choices.stats)},
      unitFlag(request.choices.units),
      {"--where", "'COLUMN>VALUE'", "Keep only these runs, in every table; also = != < <= >=. All must hold",
       [&request](const std::string& word) { request.choices.where.push_back(parseCondition(word)); }},
      {"--expect", "made|missed|rate=LOW:HIGH",
       "Exit 1 unless all runs are made, or all missed, or the rate is in range",
       [&request](const std::string& word) { request.expectations.push_back(expectationFlag(word)); }},
      {"--shard", "I/N", "Run only the I-th of N blocks of the batch, for carom merge to join",
       [&request](const std::string& word) { request.shard = parseShard(word); }},
  };
  const Flags play{
      fileFlag("--db", "A database of players, courses and scores; see carom db", request.play.database),
      {"--course", "NAME", "Play this stored course; with a SCENARIO, enter that for it",
       storeIn(request.play.course)},
      {"--player", "NAME", "Record the batch's score for this player", storeIn(request.play.player)}};
  return grouped("The tables", own) + styleFlags(request.style) + flagsOf(request.batch) +
         controllerFlags(request.batch.machine) + grouped("Scores", play);
}

RunReport runBatch(const RunRequest& request, Listener& listener) {
  Play play(request.play, request.batch, request.shard.has_value());
  const Kind& kind = play.plan().kind();
  checkController(play.plan(), request.batch.machine);
  tellNotes(play.plan(), listener);
  const std::vector<Expectation> expectations = expectationsOf(request, play.plan(), listener);
  RunReport report{writeTables(play, request, listener)};
  tellTotals(play.plan(), report.totals, listener);
  Tally judged = report.totals.tally;
  judged.invalid = report.totals.all.invalid;  // any of them might have been kept
  for (const Expectation& expectation : expectations) {
    std::string reason = whyUnmet(expectation, kind, judged);
    if (!reason.empty()) report.unmet.push_back(std::move(reason));
  }
  if (report.unmet.empty() && request.play.player) listener.note(play.record());
  return report;
}

}  // namespace carom
