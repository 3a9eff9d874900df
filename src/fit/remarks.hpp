// What a user should know about a fit, beyond its numbers.
#pragma once

#include <string>
#include <vector>

#include "fit/answer.hpp"

namespace carom::fit {

// Whether the tracks seem to have another axis up, or another unit of length.
std::vector<std::string> remarksOnData(const Measurements& data);

// The shots whose outcomes were cut short or missing, and so may have bent the answer.
std::vector<std::string> warningsOnAnswer(const Problem& problem, const Answer& answer);

// The last one sums up.
std::vector<std::string> remarksOnAnswer(const Problem& problem, const Answer& answer);

}  // namespace carom::fit
