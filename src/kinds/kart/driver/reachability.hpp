#pragma once

#include "kinds/kart/driver/floor_plan.hpp"

namespace carom::kart {

// True proves that the kart cannot get from `start` to the pickup, even sliding sideways; false proves
// nothing. It floods boxes of poses, `side` (m) wide, outward from those that touch the pickup, so it is
// quick for a pickup in a small pocket, where a search from outside would have to try everywhere else.
bool isWalledIn(const Pickup& pickup, const Vec2& start, double side, const FloorPlan& plan, Flood& guide,
                Probe& probe);

}  // namespace carom::kart
