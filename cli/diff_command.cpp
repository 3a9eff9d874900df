#include <memory>

#include "flags.hpp"
#include "golden/table_diff.hpp"
#include "support/error.hpp"
#include "text/text.hpp"
#include "tolerance_flags.hpp"

namespace carom {
namespace {

struct DiffOptions {
  std::string a;
  std::string b;
  std::optional<Tolerance> tolerance;
  DiffSettings settings;
  bool quiet = false;
};

int diff(const DiffOptions& options) {
  if (options.a == "-" && options.b == "-")
    throw InputError("only one of the two tables can come from stdin");
  DiffSettings settings = options.settings;
  settings.tolerance = options.tolerance.value_or(Tolerance{});
  const auto a = loadFile(options.a);
  const auto b = loadFile(options.b);
  const DiffResult result = diffTables(*a, *b, settings);
  if (!result.same || !options.quiet) writeFile("-", result.report);
  return result.same ? kDone : kDiffered;
}

}  // namespace

Command diffCommand() {
  const auto options = std::make_shared<DiffOptions>();
  Command command{"diff", "Compare two tables; exit 1 if they differ"};
  command.arguments = {
      {"A", "A CSV, JSON or JSON Lines table, or - for stdin", Argument::Count::One, storeIn(options->a)},
      {"B", "Another, in any of those formats", Argument::Count::One, storeIn(options->b)}};
  addToleranceFlags(command, options->tolerance);
  command.flags.insert(
      command.flags.end(),
      {{"--columns", "A,B", "Only these, which both tables must have (default: all that they share)",
        [options](const std::string& word) {
          for (std::string& name : namesFlag("--columns", word))
            options->settings.columns.push_back(std::move(name));
        }},
       fileFlag("--scenario", "The scenario to name in the command that reruns a run",
                options->settings.scenario),
       switchFlag("-q,--quiet", "Print nothing if they match", options->quiet)});
  command.examples = {
      "carom diff before.csv after.jsonl",
      "carom run shot.json --frames - | carom diff - other-engine.csv --columns t,x,y,z --atol 1e-3"};
  command.run = [options] { return diff(*options); };
  return command;
}

}  // namespace carom
