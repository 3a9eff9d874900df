#pragma once

#include <vector>

#include "kinds/kart/driver/arc_route.hpp"
#include "kinds/kart/driver/route.hpp"

namespace carom::kart {

// The controls that drive a route: arcs in place of its corners where there is room, and full throttle or
// full brake in between. They leave the kart moving at the last waypoint, by which it has won.
std::vector<Control> controlsAlong(const Route& route, const Track& track, const Handling& handling);

// The same for moves, each no faster than the kart can keep to it.
std::vector<Control> controlsAlong(const std::vector<Move>& moves, const Handling& handling);

}  // namespace carom::kart
