#pragma once
// Places where the kart cannot turn freely: the search for a way through them, and the proof that there is
// none.

#include <optional>

#include "kinds/kart/driver/floor_plan.hpp"

namespace carom::kart {

// A best-first search over poses, by straight drives of about a `step` (m) and turns on the spot that move a
// corner about as far. The path begins with `start` and ends touching the pickup.
std::optional<Path> squeezeTo(const Pickup& pickup, const Pose& start, double step, std::size_t mostPoses,
                              Flood& guide);

// True proves that the kart cannot get from `start` to the pickup, even sliding sideways; false proves
// nothing. It floods boxes of poses, `side` (m) wide, outward from those that touch the pickup, so it is
// quick for a pickup in a small pocket, where a search from outside would have to try everywhere else.
bool isWalledIn(const Pickup& pickup, const Vec2& start, double side, Flood& guide);

}  // namespace carom::kart
