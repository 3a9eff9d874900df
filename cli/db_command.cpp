#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>

#include "batch_flags.hpp"
#include "console.hpp"
#include "db_play.hpp"
#include "db_verify.hpp"
#include "flags.hpp"
#include "scenario/values.hpp"
#include "store/high_scores.hpp"
#include "store/query.hpp"
#include "store/roster.hpp"
#include "store/schema.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

constexpr std::uint64_t kLongestQuery = 86400;  // s

struct DbOptions {
  std::string file;
  std::string verb;
  std::vector<std::string> words;  // after the verb
  std::vector<std::string> flagsUsed;
  std::string output = "-";
  TableLayout style;
  ScoreFilter filter;
  std::chrono::seconds timeLimit{20};
  Machine machine;
  bool quiet = false;

  Connection open(IfMissing ifMissing = IfMissing::Create) const { return openDatabase(file, ifMissing); }
};

int print(const Listing& listing, const DbOptions& options) {
  checkDistinct(std::array{NamedPath{"-o", options.output}}, filesOfDatabase(options.file));
  listing.write(options.output);
  return kDone;
}

template <Listing (*list)(Connection&, const TableLayout&)>
int printList(const DbOptions& options) {
  Connection database = options.open();
  return print(list(database, options.style), options);
}

int newPlayer(const DbOptions& options) {
  checkName("player", options.words[0]);
  Connection database = options.open();
  addPlayer(database, options.words[0]);
  if (!options.quiet) printNote("added player " + excerpt(options.words[0]));
  return kDone;
}

int newCourse(const DbOptions& options) {
  checkName("course", options.words[0]);
  const Course course = readCourse(options.words[0], options.words[1]);
  Connection database = options.open();
  addCourse(database, course);
  if (!options.quiet) {
    printNote(
        fmt::format("added course {}, with {}", excerpt(course.name), counted(course.files.size(), "file")));
  }
  return kDone;
}

int scores(const DbOptions& options) {
  const bool named = options.filter.course || options.filter.player;
  Connection database = options.open(named ? IfMissing::Refuse : IfMissing::Create);
  return print(listScores(database, options.style, options.filter), options);
}

int query(const DbOptions& options) {
  return print(runQuery(options.open(IfMissing::Refuse), options.style, options.words[0], options.timeLimit),
               options);
}

int verify(const DbOptions& options) {
  Connection database = options.open(IfMissing::Refuse);
  const Verification result = verifyScores(database, options.style, options.machine, options.quiet);
  print(result.mismatches, options);
  if (result.mismatched > 0) {
    printError(fmt::format("{}: {} of {} did not match", options.file, result.mismatched,
                           counted(result.scores, "score")));
    return kDiffered;
  }
  if (!options.quiet) printNote(fmt::format("replayed {}, and all match", counted(result.scores, "score")));
  return kDone;
}

struct Verb {
  std::string_view name;
  std::string_view words;  // what must follow it
  std::string_view flags;  // its own
  bool lists;
  int (*run)(const DbOptions&);
};

constexpr std::string_view kListFlags = "--output --format --no-header --digits";
constexpr std::array<Verb, 8> kVerbs{{
    {"add-player", "NAME", "", false, newPlayer},
    {"players", "", "", true, printList<listPlayers>},
    {"add-course", "NAME SCENARIO", "", false, newCourse},
    {"courses", "", "", true, printList<listCourses>},
    {"scores", "", "--course --player --top --all", true, scores},
    {"show", "", "", true, printList<listColumns>},
    {"query", "SQL", "--timeout", true, query},
    {"verify", "", "--threads --simd", true, verify},
}};

std::vector<std::string> verbNames() {
  std::vector<std::string> names;
  names.reserve(kVerbs.size());
  for (const Verb& verb : kVerbs) names.emplace_back(verb.name);
  return names;
}

bool hasWord(std::string_view text, std::string_view word) {
  const std::vector<std::string_view> words = splitText(text, ' ');
  return std::find(words.begin(), words.end(), word) != words.end();
}

int db(DbOptions options) {
  const auto verb =
      std::find_if(kVerbs.begin(), kVerbs.end(), [&](const Verb& v) { return v.name == options.verb; });
  if (verb == kVerbs.end()) {
    throw InputError(fmt::format("db FILE VERB: unknown verb {}; {}", excerpt(options.verb),
                                 suggestion(options.verb, verbNames())));
  }
  if (options.words.size() != (verb->words.empty() ? 0 : splitText(verb->words, ' ').size())) {
    throw InputError(fmt::format("db {}: found {} after it; expected {}", verb->name,
                                 counted(options.words.size(), "word"),
                                 verb->words.empty() ? "none" : verb->words));
  }
  for (const std::string& flag : options.flagsUsed) {
    if (hasWord(verb->flags, flag) || (verb->lists && hasWord(kListFlags, flag))) continue;
    throw InputError(fmt::format("db {}: {} belongs to another verb. See carom db --help", verb->name, flag));
  }
  options.style.format = tableFormatOf(options.output, options.style.format);
  return verb->run(options);
}

std::vector<Flag> ownFlags(DbOptions& options) {
  ScoreFilter& filter = options.filter;
  return {
      {"--course", "NAME", "scores: only this course",
       [&filter](const std::string& word) { filter.course = word; }},
      {"--player", "NAME", "scores: only this player",
       [&filter](const std::string& word) { filter.player = word; }},
      {"--top", "N", "scores: only the best N of each course",
       [&filter](const std::string& word) { filter.top = wholeFlag("--top", word, 1, INT64_MAX); }},
      switchFlag("--all", "scores: also those that are not ranked, and why", filter.withUnranked),
      {"--timeout", "SECONDS", "query: stop after this long (default: 20)",
       [&options](const std::string& word) {
         options.timeLimit = std::chrono::seconds(wholeFlag("--timeout", word, 1, kLongestQuery));
       }},
      fileFlag("-o,--output", "Where a list goes (default: stdout)", options.output),
      formatFlag(options.style.format),
      switchFlag("--no-header", "Leave out the first line of CSV", options.style.header, false),
      digitsFlag(options.style.digits),
  };
}

}  // namespace

Command dbCommand() {
  const auto options = std::make_shared<DbOptions>();
  using Count = Argument::Count;
  Command command{"db", "Keep players, courses and high scores in an SQLite file"};
  command.arguments = {
      {"FILE", "The database, made on first use", Count::One, storeIn(options->file)},
      {"VERB", "What to do", Count::One, storeIn(options->verb), verbNames()},
      {"NAME", "add-player, add-course: the new name. query: the SQL", Count::Optional,
       appendTo(options->words)},
      {"SCENARIO", "add-course: a JSON file, or - for stdin", Count::Optional, appendTo(options->words)}};
  command.flags = ownFlags(*options);
  addMachineFlags(command, options->machine);
  for (Flag& flag : command.flags) {
    flag.take = [options, name = std::string(splitText(flag.names, ',').back()),
                 take = flag.take](const std::string& word) {
      options->flagsUsed.push_back(name);
      take(word);
    };
  }
  command.flags.push_back(quietFlag(options->quiet));
  command.examples = {
      "carom db club.db add-player Ada",
      "carom db club.db add-course jumper shot.json",
      "carom run --db club.db --course jumper --player Ada --set shot.elevation_deg=55",
      "carom db club.db scores --course jumper --top 10",
      "carom db club.db query 'SELECT count(*) FROM scores'",
      "carom db club.db verify",
  };
  command.run = [options] { return db(*options); };
  return command;
}

}  // namespace carom
