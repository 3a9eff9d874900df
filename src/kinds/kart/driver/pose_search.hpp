#pragma once
// The search for a way through places where the kart cannot turn freely.

#include <optional>

#include "kinds/kart/driver/floor_plan.hpp"

namespace carom::kart {

struct SearchSize {
  double step;  // m
  std::size_t mostPoses;
};

// A best-first search over poses, by straight drives of about a step and turns on the spot that move a
// corner about as far. The path begins with `start` and ends touching the pickup.
std::optional<Path> squeezeTo(const Pickup& pickup, const Pose& start, SearchSize size, const FloorPlan& plan,
                              Flood& guide, Probe& probe);

}  // namespace carom::kart
