#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "batch_flags.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "runner/resolved.hpp"
#include "text/json.hpp"

namespace carom {
namespace {

constexpr std::uint64_t kMostChecked = 1'000'000;  // combinations, unless the table has more rows

struct CheckOptions {
  std::vector<std::string> scenarios;
  BatchOptions batch;
  bool resolved = false;
};

void check(const std::string& path, const CheckOptions& options) {
  const Plan plan(loadScenario(path, options.batch.changes));
  printNotes(plan, options.batch);
  const Selection selection = selectRuns(options.batch.runs, plan.runs());
  const bool oneRun = options.resolved && !options.batch.runs.empty();
  if (oneRun && countRuns(selection) != 1)
    refuseFlag("--runs", options.batch.runs, "a single run, with --resolved");
  Runner(plan, options.batch.machine)
      .validate(selection, std::max<std::uint64_t>(kMostChecked, plan.table() ? plan.table()->size : 0));
  if (options.resolved) {
    writeFile("-", formatJson(oneRun ? resolvedRun(plan, selection[0].begin) : resolvedBatch(plan)));
  } else if (!options.batch.quiet) {
    printNote(fmt::format("{}: ok, {}, {}", plan.scenario.label, plan.kind().name,
                          counted(countRuns(selection), "run")));
  }
}

int checkAll(const CheckOptions& options) {
  int status = kDone;
  for (const std::string& path : options.scenarios) {
    try {
      check(path, options);
    } catch (const InputError& error) {
      printError(error.what());
      status = kRefused;
    }
  }
  return status;
}

}  // namespace

Command checkCommand() {
  const auto options = std::make_shared<CheckOptions>();
  Command command{"check", "Validate scenarios without running them"};
  command.arguments = {
      {"SCENARIO", "JSON files, or - for stdin", Argument::Count::OneOrMore, appendTo(options->scenarios)}};
  command.flags = {
      switchFlag("--resolved",
                 "Print the scenario with its defaults filled in; with --runs N, that one run as a "
                 "scenario of its own",
                 options->resolved)};
  addBatchFlags(command, options->batch);
  command.examples = {
      "carom check levels/*.json",
      "carom check shot.json --resolved",
      "carom check shot.json --samples 1000000 --resolved --runs 4711 > odd.json",
  };
  command.run = [options] { return checkAll(*options); };
  return command;
}

}  // namespace carom
