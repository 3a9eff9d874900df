#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/diff/compared_table.hpp"
#include "table/write/table_sink.hpp"

namespace carom {

struct DiffSettings {
  Tolerance tolerance;
  std::vector<std::string> columns;   // by default, all that the two tables share
  std::string scenario = "SCENARIO";  // for the command that reruns a run
  std::vector<Renaming> renamings;    // this and the next are of the second table
  UpAxis up = UpAxis::Z;
  std::string align;            // the column of times at which the first table is interpolated
  std::optional<double> start;  // s, the second table's time at the first's 0; NaN for that of its first row
  std::optional<double> until;  // s
  TableSink* pairs = nullptr;   // takes every two numbers that are compared
};

struct DiffResult {
  bool same = true;
  std::string report;  // whole lines
};

// Compares two tables in any formats. Columns are paired by name, and rows by their time or by their place
// within each run. Throws InputError, also if there is nothing to compare.
DiffResult diffTables(TableReader& fileA, TableReader& fileB, const DiffSettings& settings);

}  // namespace carom
