#include <memory>

#include "command.hpp"
#include "console.hpp"
#include "scenario/scenario.hpp"
#include "scenario/values.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

struct InitOptions {
  std::string kind;
};

int printStarter(const InitOptions& options) {
  const Kind& kind =
      requireKind(placed(textValue(options.kind), std::make_shared<const std::string>("init"), 0));
  writeFile("-", std::string(trimmed(kind.starter)) + "\n");
  return kDone;
}

}  // namespace

Command initCommand() {
  const auto options = std::make_shared<InitOptions>();
  Command command{"init", "Print a scenario to start from"};
  command.arguments = {{"KIND", "Its kind", Argument::Count::One, storeIn(options->kind), kindNames()}};
  command.flags = {console().quietFlag()};
  command.examples = {"carom init basketball > shot.json", "carom init minigolf | carom run -"};
  command.run = [options] { return printStarter(*options); };
  return command;
}

}  // namespace carom
