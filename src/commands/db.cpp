// carom db: its verbs, and the replay of every score.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/counted.hpp"
#include "base/text/strings.hpp"
#include "commands/commands.hpp"
#include "commands/store/roster.hpp"

namespace carom {
namespace {

constexpr std::uint64_t kLongestQuery = 86400;  // s

std::string writeListing(const Listing& listing, const DbRequest& request) {
  Outputs outputs;
  outputs.protectDatabase(request.file);
  listing.write(*outputs.table("-o", {request.output}, request.style));
  outputs.commit();
  return "";
}

template <Listing (*list)(Connection&)>
std::string writeList(const DbRequest& request, Listener& /*listener*/) {
  Connection database = openDatabase(request.file, IfMissing::Create);
  return writeListing(list(database), request);
}

std::string newPlayer(const DbRequest& request, Listener& listener) {
  checkName("player", request.words[0]);
  Connection database = openDatabase(request.file, IfMissing::Create);
  addPlayer(database, request.words[0]);
  listener.note("added player " + excerpt(request.words[0]));
  return "";
}

std::string newCourse(const DbRequest& request, Listener& listener) {
  checkName("course", request.words[0]);
  const Course course = readCourse(request.words[0], request.words[1]);
  Connection database = openDatabase(request.file, IfMissing::Create);
  addCourse(database, course);
  listener.note(
      fmt::format("added course {}, with {}", excerpt(course.name), counted(course.files.size(), "file")));
  return "";
}

std::string scores(const DbRequest& request, Listener& /*listener*/) {
  const bool named = request.filter.course || request.filter.player;
  Connection database = openDatabase(request.file, named ? IfMissing::Refuse : IfMissing::Create);
  return writeListing(listScores(database, request.filter), request);
}

std::string query(const DbRequest& request, Listener& /*listener*/) {
  return writeListing(runQuery(copyDatabase(request.file), request.words[0], request.timeLimit), request);
}

struct Finding {
  std::optional<double> replayed;
  std::string problem;  // empty if all matches
};

std::string difference(const Entry& entry, const Kind& kind, const Score& score,
                       const std::optional<std::string>& unranked) {
  if (entry.kind != kind.name || entry.direction != directionOf(kind))
    return "it is filed under the wrong kind";
  if (entry.score.value != score.value) return "the score differs";
  if (entry.score.runs != score.runs || entry.score.made != score.made) {
    return fmt::format("recorded as {} made of {}, but is {} of {}", entry.score.made, entry.score.runs,
                       score.made, score.runs);
  }
  if (unranked && !entry.unranked) return "it is ranked, but should not be: " + *unranked;
  if (!unranked && entry.unranked) return "it is not ranked, but should be";
  return "";
}

class Replayer {
 public:
  Replayer(Connection& database, const Machine& machine) : database_(database), machine_(machine) {}

  Finding replay(const Entry& entry) try {
    if (!entry.course && !entry.scenario) throw InputError("it has neither a course nor a scenario");
    if (entry.course && (!coursePlan_ || course_.id != entry.course)) {
      coursePlan_.reset();
      course_ = loadCourse(database_, *entry.course);
      coursePlan_.emplace(scenarioOf(course_));
    }
    BatchRequest batch;
    for (const GivenFlag& given : entry.flags) shapeBatch(batch, given);
    const Plan plan(entry.scenario ? loadScenario(*entry.scenario, batch.changes,
                                                  std::make_shared<StoredFiles>(FileSet(), entry.files))
                                   : scenarioOf(course_, batch.changes, entry.files));
    const Score score = scoreOf(plan, selectRuns(batch.runs, plan.runs()), machine_);
    const Plan* course = entry.course ? &*coursePlan_ : nullptr;
    Finding finding{score.value,
                    difference(entry, plan.kind(), score, whyUnranked(plan, score, course, machine_))};
    const Engine& engine = plan.kind().engine;
    if (!finding.problem.empty() && (entry.engine != engine.name || entry.revision != engine.revision)) {
      finding.problem += fmt::format(" (recorded with {} revision {}, replayed with {} revision {})",
                                     entry.engine, entry.revision, engine.name, engine.revision);
    }
    return finding;
  } catch (const InputError& error) {
    return {std::nullopt, fmt::format("it cannot be replayed: {}", error.what())};
  }

 private:
  Connection& database_;
  Machine machine_;
  Course course_;
  std::optional<Plan> coursePlan_;
};

void addMismatch(Connection& database, const Entry& entry, const Finding& finding, Listing& listing) {
  Statement names(database,
                  "SELECT (SELECT name FROM players WHERE id = ?), (SELECT name FROM courses WHERE id = ?)",
                  entry.player, entry.course);
  names.next();
  listing.add({CellType::Copied, std::to_string(entry.id)});
  listing.add(names, 0);
  listing.add(names, 1);
  listing.add({CellType::Exact, "", entry.score.value.value_or(kAbsent)});
  listing.add({CellType::Exact, "", finding.replayed.value_or(kAbsent)});
  listing.add({CellType::Text, finding.problem});
}

// Plays every score again from the database alone. It holds no lock while it simulates.
std::string verify(const DbRequest& request, Listener& listener) {
  Connection database = openDatabase(request.file, IfMissing::Refuse);
  Listing mismatches(std::vector<std::string>{"id", "player", "course", "score", "replayed", "problem"});
  Replayer replayer(database, request.machine);
  // Those that arrive meanwhile are left for the next time.
  const std::uint64_t count = Statement(database, "SELECT count(*) FROM scores").first().value_or(0);
  std::uint64_t replayed = 0;
  std::uint64_t mismatched = 0;
  for (auto entry = entryAfter(database, INT64_MIN); entry && replayed < count;
       entry = entryAfter(database, entry->id)) {
    const Finding finding = replayer.replay(*entry);
    listener.progress(++replayed, count);
    if (finding.problem.empty()) continue;
    ++mismatched;
    addMismatch(database, *entry, finding, mismatches);
  }
  writeListing(mismatches, request);
  if (mismatched > 0)
    return fmt::format("{}: {} of {} did not match", request.file, mismatched, counted(replayed, "score"));
  listener.note(fmt::format("replayed {}, and all match", counted(replayed, "score")));
  return "";
}

struct Verb {
  std::string_view name;
  std::string_view words;  // what must follow it
  std::string_view flags;  // its own
  bool lists;
  std::string (*run)(const DbRequest&, Listener&);
};

constexpr std::string_view kListFlags = "--output --format --no-header --digits";
constexpr std::array<Verb, 8> kVerbs{{
    {"add-player", "NAME", "", false, newPlayer},
    {"players", "", "", true, writeList<listPlayers>},
    {"add-course", "NAME SCENARIO", "", false, newCourse},
    {"courses", "", "", true, writeList<listCourses>},
    {"scores", "", "--course --player --top --all", true, scores},
    {"show", "", "", true, writeList<listColumns>},
    {"query", "SQL", "--timeout", true, query},
    {"verify", "", "--threads --simd", true, verify},
}};

bool hasWord(std::string_view text, std::string_view word) {
  return std::ranges::count(splitText(text, ' '), word) > 0;
}

}  // namespace

Flags flagsOf(DbRequest& request) {
  ScoreFilter& filter = request.filter;
  const Flags own{
      {"--course", "NAME", "scores: only this course", storeIn(filter.course)},
      {"--player", "NAME", "scores: only this player", storeIn(filter.player)},
      countFlag("--top", "scores: only the best N of each course", filter.top, 1, INT64_MAX),
      switchFlag("--all", "scores: also those that are not ranked, and why", filter.withUnranked),
      {"--timeout", "SECONDS", "query: stop after this long (default: 20)",
       [&request](const std::string& word) {
         request.timeLimit = std::chrono::seconds(wholeFlag("--timeout", word, 1, kLongestQuery));
       }},
      fileFlag("-o,--output", "Where a list goes (default: stdout)", request.output),
  };
  return recordedIn(request.given, own + styleFlags(request.style) + flagsOf(request.machine));
}

std::vector<std::string> verbNames() { return namesOf(kVerbs); }

std::string runVerb(DbRequest request, Listener& listener) {
  const auto verb = std::ranges::find(kVerbs, request.verb, &Verb::name);
  if (verb == kVerbs.end()) {
    throw InputError(fmt::format("db FILE VERB: unknown verb {}; {}", excerpt(request.verb),
                                 suggestion(request.verb, verbNames())));
  }
  if (request.words.size() != (verb->words.empty() ? 0 : splitText(verb->words, ' ').size())) {
    throw InputError(fmt::format("db {}: found {} after it; expected {}", verb->name,
                                 counted(request.words.size(), "word"),
                                 verb->words.empty() ? "none" : verb->words));
  }
  for (const auto& [flag, value] : request.given) {
    if (hasWord(verb->flags, flag) || (verb->lists && hasWord(kListFlags, flag))) continue;
    throw InputError(fmt::format("db {}: {} belongs to another verb. See carom db --help", verb->name, flag));
  }
  request.style.format = &tableFormatOf(request.output, *request.style.format);
  return verb->run(request, listener);
}

}  // namespace carom
