#pragma once

#include <string_view>

#include "ball/lanes/kernel.hpp"

namespace carom::ball {

struct VectorUnit {
  std::string_view name;
  LaneKernel kernel;  // null where the CPU has no unit that this build can use
};

// The widest unit of this CPU, or the one that the environment variable CAROM_LANES names.
// Throws InputError if the CPU lacks that one.
const VectorUnit& vectorUnit();

}  // namespace carom::ball
