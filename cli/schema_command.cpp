#include <memory>

#include "flags.hpp"
#include "scenario/description.hpp"
#include "text/json.hpp"

namespace carom {
namespace {

struct SchemaOptions {
  bool markdown = false;
  bool quiet = false;
};

}  // namespace

Command schemaCommand() {
  const auto options = std::make_shared<SchemaOptions>();
  Command command{"schema", "Print the JSON Schema of scenarios"};
  command.flags = {
      switchFlag("--markdown", "Print the same as a reference page, for people", options->markdown),
      quietFlag(options->quiet)};
  command.examples = {"carom schema > carom.schema.json", "carom schema --markdown | less"};
  command.run = [options] {
    writeFile("-", options->markdown ? referencePage() : formatJson(scenarioSchema()));
    return kDone;
  };
  return command;
}

}  // namespace carom
