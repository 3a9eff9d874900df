#pragma once
// What every command that takes a scenario is asked: the batch to make of it.

#include <memory>
#include <string>
#include <vector>

#include "batch/results/column_units.hpp"
#include "batch/runner/runner.hpp"
#include "commands/listener.hpp"
#include "commands/options.hpp"
#include "commands/store/scores.hpp"

namespace carom {

struct BatchRequest {
  std::string scenario;  // a path, or "-" for stdin
  std::shared_ptr<FileSource> files = std::make_shared<FileSource>();
  std::vector<Change> changes;   // in the order given
  std::string runs;              // for selectRuns()
  std::vector<GivenFlag> given;  // the words that made the last two, as a score stores them
  Machine machine;
};

// Applies one of the flags that can change a result, such as --set. Throws InputError.
void shapeBatch(BatchRequest& batch, const GivenFlag& given);

// The same flags, which also add each use to `given`.
Flags recordedIn(std::vector<GivenFlag>& given, Flags flags);

// The flags that shape a batch, and then the machine's.
Flags flagsOf(BatchRequest& batch);
Flags flagsOf(Machine& machine);

Flag unitFlag(std::vector<UnitChoice>& choices);

// --controller and its timeout. They shape no batch, so they are never stored.
Flags controllerFlags(Machine& machine);

// Throws InputError if the machine has a controller that the plan's kind does not take.
void checkController(const Plan& plan, const Machine& machine);

// Reads the scenario and passes on the plan's notes. `free` is as for Plan.
Plan planOf(const BatchRequest& batch, Listener& listener, std::span<const Change> free = {});
void tellNotes(const Plan& plan, Listener& listener);

}  // namespace carom
