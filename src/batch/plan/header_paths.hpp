#pragma once
// What a table's columns mean in a scenario, be it a table of runs or of measured errors.

#include <optional>
#include <string>
#include <vector>
#include "batch/plan/catalog.hpp"
#include "batch/plan/noise.hpp"
#include "batch/scenario/cells.hpp"
#include "table/column_matcher.hpp"

namespace carom {

// The table that the scenario's `table` or `noise_from` holds or names. Throws InputError.
TableReader tableAt(const Scenario& scenario, const std::string& key);

struct HeaderMatch : Catalog::Match {
  MappedColumn column;

  bool isClear() const { return paths.size() == 1 && !onlyScenery; }

  // Throws an InputError for a header that has paths but is not clear. `advice` ends the message.
  [[noreturn]] void refuseUnclear(const TableReader& table, const std::string& advice = "") const;
};

// For each column, by the likeliest reading of its header that fits a path. A column of draws is matched to
// the path that they were drawn for.
std::vector<HeaderMatch> matchHeaders(const TableReader& table, const ColumnMatcher& matcher,
                                      Catalog& catalog);

bool isDrawColumn(const TableColumn& column);  // `noise.PATH`, as outcomes have it

// Whether carom wrote the table, as far as the columns not yet taken show.
bool isOwnTable(const TableReader& table, const ColumnMatcher& matcher,
                const std::vector<HeaderMatch>& matches);

// Reads a column of errors of one path: measured ones, or the draws in a table of outcomes. Every call may
// throw InputError.
class ErrorColumn {
 public:
  ErrorColumn(const TableReader& table, const HeaderMatch& header, Catalog& catalog);

  bool empty() const { return cells_.empty(); }
  void addRow();  // the table's present one; an empty cell is no error

  RecordedErrors errors;

 private:
  void lookForForm(double draw, double result);

  CellReader cells_;
  std::optional<NumberColumn> results_;  // the value with its error, where the outcomes have that too
  double lastDraw_ = kAbsent;
  double lastResult_ = kAbsent;
};

}  // namespace carom
