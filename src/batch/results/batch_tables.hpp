#pragma once
// Running a batch into its four tables.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "batch/results/filter.hpp"
#include "batch/results/grouping.hpp"
#include "batch/runner/runner.hpp"
#include "table/write/table_sink.hpp"

namespace carom {

struct TableChoices {
  std::vector<std::string> columns;  // of the outcomes, or else of the summary; empty for all
  std::vector<std::string> by;       // empty for the swept paths
  std::vector<std::string> stats;
  std::vector<Condition> where;
  std::vector<UnitChoice> units;
  std::vector<std::string> recordColumns{};  // of the frames or the events, if just one of them is written
  bool writesOutcomes = true;

  std::string text() const;  // all that the names of the columns do not show; empty in a plain batch
};

// One more reader of the outcomes, with columns of its own. It gets every run, kept or not.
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
  bool summaryIsPart = false;  // for a merge, which needs more of a group than its row shows
};

struct Totals {
  Tally tally;  // of the runs that were kept
  Tally all;
  std::optional<InvalidRun> firstInvalid;
};

// Every call may throw InputError.
class BatchTables {
 public:
  BatchTables(const Plan& plan, const TableChoices& choices, bool summarised);

  const Grouping& grouping() const { return grouping_; }

  // `progress` is given the runs done, in order, after each block.
  Totals write(Runner& runner, const Selection& selection, BatchSinks sinks,
               const std::function<void(std::uint64_t)>& progress = {}) const;

 private:
  std::vector<bool> keptOf(const Block& block) const;  // empty if there is no filter
  ColumnSpec::Rank rankOf(const std::string& name) const;

  const Plan& plan_;
  TableChoices choices_;
  std::vector<OutcomeColumn> columns_;
  ColumnUnits units_;
  Filter filter_;
  Grouping grouping_;
  std::vector<std::size_t> summaryColumns_;  // the places of those that are chosen; empty for all
};

}  // namespace carom
