#pragma once

#include "fit/problem.hpp"

namespace carom::fit {

struct Uncertainty {
  double standardError = kAbsent;  // absent if it is undetermined, or no point is left over to judge by
  bool undetermined = false;
  bool idle = false;  // it has no effect at all on what was measured
};

// For each group, one for each unknown. The errors of the points are taken as independent and, once weighted,
// of one size.
std::vector<std::vector<Uncertainty>> assess(Problem& problem, const std::vector<Estimate>& estimates);

}  // namespace carom::fit
