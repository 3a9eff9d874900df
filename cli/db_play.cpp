#include "db_play.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "console.hpp"
#include "flags.hpp"
#include "store/fair_play.hpp"
#include "store/schema.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/text.hpp"

namespace carom {
namespace {

const Flag* flagNamed(const std::vector<Flag>& flags, std::string_view name) {
  const auto found =
      std::find_if(flags.begin(), flags.end(), [name](const Flag& f) { return f.names == name; });
  return found == flags.end() ? nullptr : &*found;
}

// The batch flags that can change a result.
std::vector<Flag> shapingFlags(BatchOptions& batch) {
  Command all;
  Command machine;
  addBatchFlags(all, batch);
  addMachineFlags(machine, batch.machine);
  std::erase_if(all.flags, [&machine](const Flag& flag) {
    return flag.value.empty() || flagNamed(machine.flags, flag.names);
  });
  return all.flags;
}

void checkUsage(const PlayOptions& options, const std::string& scenario, bool sharded) {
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

}  // namespace

void addPlayFlags(Command& command, PlayOptions& options) {
  BatchOptions unused;
  const std::vector<Flag> shaping = shapingFlags(unused);
  for (Flag& flag : command.flags) {
    if (!flagNamed(shaping, flag.names)) continue;
    flag.take = [&options, name = flag.names, take = flag.take](const std::string& word) {
      take(word);
      options.flags.push_back({name, word});
    };
  }
  command.flags.push_back(
      fileFlag("--db", "A database of players, courses and scores; see carom db", options.database));
  command.flags.push_back({"--course", "NAME", "Play this stored course; with a SCENARIO, enter that for it",
                           [&options](const std::string& word) { options.course = word; }});
  command.flags.push_back({"--player", "NAME", "Record the batch's score for this player",
                           [&options](const std::string& word) { options.player = word; }});
}

BatchOptions batchOf(const std::vector<GivenFlag>& flags) {
  BatchOptions batch;
  const std::vector<Flag> shaping = shapingFlags(batch);
  for (const GivenFlag& given : flags) {
    const Flag* flag = flagNamed(shaping, given.name);
    if (!flag) throw InputError(excerpt(given.name) + " is not a flag that shapes a batch");
    flag->take(given.value);
  }
  return batch;
}

Play::Play(const PlayOptions& options, const std::string& scenario, const BatchOptions& batch, bool sharded)
    : batch_(batch) {
  checkUsage(options, scenario, sharded);
  if (!options.database.empty()) database_ = openDatabase(options.database, IfMissing::Refuse);
  if (options.course) course_ = loadCourse(*database_, findCourse(*database_, *options.course));
  if (options.player) {
    entry_.player = findPlayer(*database_, *options.player);
    if (database_->isReadOnly()) failAt(options.database, 0, "is read-only, so no score can be recorded");
  }
  plan_.emplace(scenario.empty() ? scenarioOf(*course_, batch.changes)
                                 : loadScenario(scenario, batch.changes));
  if (options.player) scorer_.emplace(plan_->kind());
  if (!scenario.empty()) entry_.scenario = scenario;
  entry_.flags = options.flags;
}

std::function<Delivery(const Block&)> Play::observer() {
  if (!scorer_) return {};
  return [this](const Block& block) { return scorer_->observe(block); };
}

void Play::record() {
  if (!scorer_) return;
  const Kind& kind = plan_->kind();
  entry_.kind = kind.name;
  entry_.direction = directionOf(kind);
  entry_.engine = kind.engine.name;
  entry_.revision = kind.engine.revision;
  entry_.score = scorer_->score();
  entry_.files = filesReadBy(*plan_->scenario.files);
  try {
    judge(entry_.score);
    entry_.id = addEntry(*database_, entry_);
  } catch (const InputError& error) {
    throw InputError(fmt::format("the tables are written, but the score is not recorded: {}", error.what()));
  }
  if (batch_.quiet) return;
  const std::optional<double>& value = entry_.score.value;
  const std::string amount =
      value ? fmt::format("a score of {} ({})", formatNumber(*value, 7), kind.score.unit) : "the attempt";
  printNote(fmt::format("recorded {}; {}", amount, standing()));
}

// A scenario that was stored as a course counts for it without being told, as long as it would be ranked.
void Play::judge(const Score& score) {
  const auto objection = [&](const Course& course) {
    const Plan stored(scenarioOf(course));
    return whyUnranked(*plan_, score, &stored, batch_.machine);
  };
  entry_.unranked = course_ ? objection(*course_) : whyUnranked(*plan_, score, nullptr, batch_.machine);
  if (!course_) {
    for (const std::int64_t id : coursesWithScenario(*database_, entry_.files[*entry_.scenario])) {
      course_ = loadCourse(*database_, id);
      if (!objection(*course_)) break;
      course_.reset();
    }
  }
  if (course_) entry_.course = course_->id;
}

std::string Play::standing() {
  if (entry_.unranked) return "not ranked: " + *entry_.unranked;
  if (!course_) return "on no stored course, so it has no rank";
  return fmt::format("rank {} on {}", rankOf(*database_, entry_), excerpt(course_->name));
}

}  // namespace carom
