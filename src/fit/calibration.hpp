#pragma once

#include <string>
#include <vector>

#include "fit/answer.hpp"

namespace carom::fit {

// The scenario with the fitted values in it. Of a value that each group has for itself it takes the mean,
// with the spread and the correlations as its noise. Throws InputError.
Value calibratedScenario(Scenario scenario, const Problem& problem, const Answer& answer,
                         std::vector<std::string>& notes);

}  // namespace carom::fit
