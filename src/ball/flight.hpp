#pragma once
// The choice of kernels, and flight through empty space.

#include <span>

#include "ball/lanes/kernel.hpp"

namespace carom::ball {

// By Mode.
using Kernels = std::array<Kernel*, 3>;

// Of the widest unit of this CPU, or the one that the environment variable CAROM_LANES names. Null if there
// is none. Throws InputError if the CPU lacks that one.
const Kernels* laneKernels();

// Runs a job on the lanes, unless it is too small to gain from them.
Report runKernel(std::size_t mode, const Job& job);

// Throws BadValue if a first-order method has blown up.
void checkGrowth(const Ball& ball);

// Moves each ball, whose physics all have one form, along one arc. A ball may need a turn to shorten its
// stride.
void flyFreely(std::span<Ball* const> balls);

// The next arc of one ball. Throws BadValue.
Arc nextArc(Ball& ball);

}  // namespace carom::ball
