#pragma once

#include <string>
#include <vector>

#include "golden/comparison.hpp"
#include "support/input_file.hpp"

namespace carom {

struct DiffSettings {
  Tolerance tolerance;
  std::vector<std::string> columns;   // by default, all that the two tables share
  std::string scenario = "SCENARIO";  // for the command that reruns a run
};

struct DiffResult {
  bool same = true;
  std::string report;  // whole lines
};

// Compares two tables in any formats. Columns are paired by name, and rows by their place within each run.
// Throws InputError.
DiffResult diffTables(const InputFile& fileA, const InputFile& fileB, const DiffSettings& settings);

}  // namespace carom
