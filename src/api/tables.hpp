#pragma once
// Running a batch into its four tables.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runner/runner.hpp"
#include "tables/table_writer.hpp"

namespace carom {

struct TableOptions {
  std::string outcomes;  // each a path, "-", or empty for a table that is not wanted
  std::string frames;
  std::string events;
  std::string summary;
  TableFormat format = TableFormat::Csv;  // where the extension does not decide
  std::vector<std::string> columns;       // of the outcomes; empty for all
  std::vector<std::string> by;            // empty for the swept paths
  bool header = true;
  int digits = 0;
  std::optional<Shard> shard;
  std::vector<NamedPath> otherInputs;  // files besides the scenario's that no table may replace
};

struct Totals {
  Tally tally;
  std::optional<InvalidRun> firstInvalid;
};

struct BatchHooks {
  std::function<void(const Totals&)> progress;    // called in order, after each block
  std::function<Delivery(const Block&)> observe;  // called on a worker for each block, with all its columns
};

// Simulates the selection, or its shard, and writes the tables. No file appears until all are complete.
// Throws InputError.
Totals writeTables(Runner& runner, const Selection& selection, const TableOptions& options,
                   const BatchHooks& hooks = {});

}  // namespace carom
