#pragma once

#include "ball/lanes/kernel.hpp"

namespace carom::ball {

struct VectorUnit {
  StepKernel* step = nullptr;  // both are null where the CPU has no unit that this build can use
  AimKernel* aim = nullptr;
};

// The widest unit of this CPU, or the one that the environment variable CAROM_LANES names.
// Throws InputError if the CPU lacks that one.
VectorUnit vectorUnit();

}  // namespace carom::ball
