#include <unistd.h>

#include <memory>

#include "batch_flags.hpp"
#include "console.hpp"
#include "db_play.hpp"
#include "flags.hpp"
#include "text/numbers.hpp"
#include "totals.hpp"

namespace carom {
namespace {

struct RunOptions {
  std::string scenario;
  BatchOptions batch;
  TableOptions tables;
  PlayOptions play;
  std::vector<Expectation> expectations;
};

Shard parseShard(const std::string& word) {
  const std::string form = "I/N, with I from 1 to N, and N at most " + std::to_string(kMaxShards);
  const auto [index, count] = splitFlag("--shard", word, '/', form);
  const Shard shard{parseUnsigned(index).value_or(0), parseUnsigned(count).value_or(0)};
  if (shard.index < 1 || shard.index > shard.count || shard.count > kMaxShards)
    refuseFlag("--shard", word, form);
  return shard;
}

bool isStdout(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

Totals simulate(Play& play, const RunOptions& options) {
  const Plan& plan = play.plan();
  TableOptions tables = options.tables;
  if (!options.play.database.empty()) tables.otherInputs = filesOfDatabase(options.play.database);
  const bool othersUseStdout = isStdout(tables.frames) || isStdout(tables.events) || isStdout(tables.summary);
  if (tables.outcomes.empty() && !othersUseStdout) tables.outcomes = std::string("-");
  // A bar would be torn up by rows scrolling past it.
  const bool rowsOnScreen = isatty(STDOUT_FILENO) &&
                            (isStdout(tables.outcomes) || isStdout(tables.frames) || isStdout(tables.events));

  const Selection selection = selectRuns(options.batch.runs, plan.runs());
  ProgressBar bar(countRuns(shardOf(selection, tables.shard.value_or(Shard()))),
                  !options.batch.quiet && !rowsOnScreen);
  Runner runner(plan, options.batch.machine);
  return writeTables(runner, selection, tables,
                     {[&bar](const Totals& totals) { bar.update(totals.tally.runs()); }, play.observer()});
}

int run(const RunOptions& options) {
  Play play(options.play, options.scenario, options.batch, options.tables.shard.has_value());
  const Plan& plan = play.plan();
  printNotes(plan, options.batch);
  const Totals totals = simulate(play, options);
  if (!options.batch.quiet) printTotals(plan.kind(), totals);
  bool met = true;
  for (const Expectation& expectation : options.expectations) {
    met &= checkExpectation(expectation, plan.kind(), totals.tally);
  }
  if (met) play.record();
  return met ? kDone : kDiffered;
}

Take addNames(std::string_view flag, std::vector<std::string>& names) {
  return [flag, &names](const std::string& word) {
    for (std::string& name : namesFlag(flag, word)) names.push_back(std::move(name));
  };
}

std::vector<Flag> ownFlags(RunOptions& options) {
  TableOptions& tables = options.tables;
  return {
      fileFlag("-o,--output",
               "The outcomes, one row a run (default: stdout, unless another table goes there)",
               tables.outcomes),
      fileFlag("--frames", "Each body's state at each frame; - is stdout", tables.frames),
      fileFlag("--events", "Impacts, contacts, scores and endings", tables.events),
      fileFlag("--summary", "Counts and make rates, one row a group", tables.summary),
      formatFlag(tables.format),
      {"--columns", "A,B", "Only these columns of the outcomes, in this order",
       addNames("--columns", tables.columns)},
      switchFlag("--no-header", "Leave out the first line of CSV", tables.header, false),
      digitsFlag(tables.digits),
      {"--by", "COLUMN,...", "Group the summary by swept paths (the default), row, or table or kept columns",
       addNames("--by", tables.by)},
      {"--expect", "made|missed|rate=LOW:HIGH",
       "Exit 1 unless all runs are made, or all missed, or the rate is in range",
       [&options](const std::string& word) { options.expectations.push_back(parseExpectation(word)); }},
      {"--shard", "I/N", "Run only the I-th of N blocks of the batch, for carom merge to join",
       [&tables](const std::string& word) { tables.shard = parseShard(word); }},
  };
}

}  // namespace

Command runCommand() {
  const auto options = std::make_shared<RunOptions>();
  Command command{"run", "Simulate one run or millions"};
  command.arguments = {{"SCENARIO", "A JSON file, or - for stdin; not needed with --course",
                        Argument::Count::Optional, storeIn(options->scenario)}};
  command.flags = ownFlags(*options);
  addBatchFlags(command, options->batch);
  addPlayFlags(command, options->play);
  command.examples = {
      "carom run shot.json --set shot.speed=7.3 --frames path.csv",
      "carom run shot.json --table shots.csv --keep shooter -o outcomes.csv",
      "carom run shot.json --sweep shot.elevation_deg=40:60:2 --noise shot.speed=normal:1% --samples 5000 "
      "--summary -",
      "carom run shot.json --samples 1000000 --runs 4711 --events -",
  };
  command.run = [options] { return run(*options); };
  return command;
}

}  // namespace carom
