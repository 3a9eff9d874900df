#pragma once
// The flags that shape a batch, for every command that takes a scenario.

#include <string>
#include <vector>

#include "command.hpp"
#include "runner/runner.hpp"

namespace carom {

struct BatchOptions {
  std::vector<Change> changes;  // in the order given
  std::string runs;             // for selectRuns()
  Machine machine;
  bool quiet = false;
};

// Adds them, and -q, after the command's own. `options` must outlive the command.
void addBatchFlags(Command& command, BatchOptions& options);

// Only --threads and --simd.
void addMachineFlags(Command& command, Machine& machine);

// Says how the table's columns were understood, unless `options.quiet`.
void printNotes(const Plan& plan, const BatchOptions& options);

// Throws InputError if `output`, the file of -o, is one that the plan has read.
void checkOutputIsNoInput(const Plan& plan, const std::string& output);

}  // namespace carom
