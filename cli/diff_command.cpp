#include <memory>

#include "api/golden.hpp"
#include "command.hpp"
#include "console.hpp"

namespace carom {

Command diffCommand() {
  const auto request = std::make_shared<DiffRequest>();
  Command command{"diff", "Compare two tables; exit 1 if they differ"};
  command.arguments = {
      {"A", "A CSV, JSON or JSON Lines table, or - for stdin", Argument::Count::One, storeIn(request->a)},
      {"B", "Another, in any of those formats", Argument::Count::One, storeIn(request->b)}};
  command.flags = flagsOf(*request) + Flags{console().quietFlag("Print nothing if they match")};
  command.examples = {
      "carom diff before.csv after.jsonl",
      "carom run shot.json --frames - | carom diff - other-engine.csv --columns t,x,y,z --atol 1e-3"};
  command.run = [request] {
    const DiffResult result = diffFiles(*request);
    if (!result.same || !console().quiet()) writeFile("-", result.report);
    return result.same ? kDone : kDiffered;
  };
  return command;
}

}  // namespace carom
