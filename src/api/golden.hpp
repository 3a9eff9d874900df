#pragma once
// Golden files, and the comparison of two tables.

#include <functional>
#include <string>
#include <vector>

#include "api/batch.hpp"
#include "golden/golden.hpp"
#include "golden/table_diff.hpp"

namespace carom {

struct GoldenRequest {
  bool record = false;  // or else verify
  std::vector<std::string> paths;
  GoldenSettings settings;
  std::string junit;
};

Flags flagsOf(GoldenRequest& request);

// Each verdict is also given to `heard` as it is reached. One scenario's error is a verdict, and does not
// stop the others. Throws InputError.
std::vector<Verdict> judgeGolden(const GoldenRequest& request, Listener& listener,
                                 const std::function<void(const Verdict&)>& heard);

struct DiffRequest {
  std::string a;
  std::string b;
  std::optional<Tolerance> tolerance;
  DiffSettings settings;
};

Flags flagsOf(DiffRequest& request);

// Throws InputError.
DiffResult diffFiles(const DiffRequest& request);

}  // namespace carom
