#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scenario/scenario.hpp"

namespace carom {

inline constexpr Quantity kNoiseWidth{"", 0, 1e6};

struct Noise {
  std::string path;
  bool uniform = false;
  bool relative = false;
  double width = 0;  // a standard deviation, or half a uniform range
  Value written;     // for its place

  std::string widthPath() const { return "noise." + path + (uniform ? ".uniform" : ".normal"); }
};

// The scenario's `noise`, in the order of its paths. Throws InputError.
std::vector<Noise> readNoise(const Scenario& scenario);

// For "noise.PATH.normal" or "noise.PATH.uniform", noise of that form and no width.
std::optional<Noise> noiseOfWidthPath(std::string_view path);

}  // namespace carom
