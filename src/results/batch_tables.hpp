#pragma once
// Running a batch into its four tables.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "results/grouping.hpp"
#include "runner/runner.hpp"
#include "tables/table_sink.hpp"

namespace carom {

struct TableChoices {
  std::vector<std::string> columns;  // of the outcomes; empty for all
  std::vector<std::string> by;       // empty for the swept paths
};

// One more reader of the outcomes, with columns of its own.
struct OutcomeReader {
  std::vector<OutcomeColumn> columns;
  TableSink* sink = nullptr;
};

// Each is null where the table is not wanted. They are begun here, and finished by the caller.
struct BatchSinks {
  TableSink* outcomes = nullptr;
  TableSink* frames = nullptr;
  TableSink* events = nullptr;
  TableSink* summary = nullptr;
  std::vector<OutcomeReader> others;
};

struct Totals {
  Tally tally;
  std::optional<InvalidRun> firstInvalid;
};

// Every call may throw InputError.
class BatchTables {
 public:
  BatchTables(const Plan& plan, const TableChoices& choices, bool summarised);

  bool summaryInOrder() const { return grouping_.inOrder(); }

  // `progress` is given the runs done, in order, after each block.
  Totals write(Runner& runner, const Selection& selection, const BatchSinks& sinks,
               const std::function<void(std::uint64_t)>& progress = {}) const;

 private:
  const Plan& plan_;
  std::vector<OutcomeColumn> columns_;
  Grouping grouping_;
};

}  // namespace carom
