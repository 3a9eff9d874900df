#include "command.hpp"

namespace carom {

// Each is defined in NAME_command.cpp.
Command runCommand();
Command checkCommand();
Command initCommand();
Command goldenCommand();
Command diffCommand();
Command tableCommand();
Command solveCommand();
Command fitCommand();
Command sensitivityCommand();
Command schemaCommand();
Command manCommand();
Command completionCommand();
Command mergeCommand();
Command dbCommand();
Command exportCommand();

Program describeProgram() {
  Program program{"Headless, deterministic simulator of shots and drives.", "carom " CAROM_VERSION};
  program.examples = {
      "carom init basketball > shot.json",
      "carom run shot.json",
      "carom run shot.json --noise shot.speed=normal:0.08 --samples 10000 --summary -",
      "carom run --help",
  };
  program.commands = {
      runCommand(),   checkCommand(),  initCommand(), goldenCommand(),      diffCommand(),
      tableCommand(), solveCommand(),  fitCommand(),  sensitivityCommand(), schemaCommand(),
      mergeCommand(), exportCommand(), dbCommand(),   manCommand(),         completionCommand(),
  };
  return program;
}

}  // namespace carom
