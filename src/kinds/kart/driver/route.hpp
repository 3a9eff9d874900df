#pragma once

#include <optional>
#include <vector>

#include "kinds/kart/driver/probe.hpp"

namespace carom::kart {

struct Waypoint {
  Pose pose;
  double slack = kInfinity;  // m; how far the kart may cut this corner and still get its pickups
};

// A Path from the start that touches every pickup.
using Route = std::vector<Waypoint>;

// Goes on to the nearest pickup left each time, or takes them in the `shortest` order. Nothing if it finds no
// way to one of them. Throws BadValue for a level too large to map.
std::optional<Route> planRoute(const Track& track, Abilities abilities, bool shortest = false);

}  // namespace carom::kart
