// What a user should know about a fit, beyond its numbers.
#pragma once

#include <string>
#include <vector>

#include "fit/answer.hpp"

namespace carom::fit {

// Whether the tracks seem to have another axis up, or another unit of length.
std::vector<std::string> remarksOnData(const Measurements& data);

// The last one sums up.
std::vector<std::string> remarksOnAnswer(const Problem& problem, const Answer& answer);

}  // namespace carom::fit
