#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "solve/prober.hpp"

namespace carom::solve {

struct Best {
  std::vector<double> values;  // one for each range
  Rate rate;
  std::uint64_t invalid = 0;  // samples that the rate leaves out
};

// How many samples the reported rate is taken from, given the scenario's `samples`.
std::uint64_t reportSamples(std::uint64_t samples);

// About how many runs findBest() takes.
std::uint64_t expectedRuns(const Plan& plan, std::size_t dimensions, std::uint64_t steps);

// The values with the highest make rate under the plan's noise, or with none the middle of the widest made
// region. Nothing if no run is made.
std::optional<Best> findBest(const Plan& plan, Prober& prober, std::uint64_t steps);

}  // namespace carom::solve
