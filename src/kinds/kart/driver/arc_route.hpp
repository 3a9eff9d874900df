#pragma once
// The driver's search for a bicycle, and for any kart that has gates to cross.

#include <optional>
#include <vector>

#include "kinds/kart/drive.hpp"

namespace carom::kart {

// A straight, an arc or, with no direction, a turn on the spot.
struct Move {
  double direction = 0;
  double curvature = 0;  // 1/m
  double length = 0;     // m
  double turnDeg = 0;    // on the spot
};

// The speed (m/s) at which the kart can keep to a move.
double topSpeedOn(const Move& move, const Handling& handling);

// Moves from the start through every gate and pickup, or through all that could be reached in `maxTime` (s).
// Nothing if it finds no way.
std::optional<std::vector<Move>> planArcs(const Track& track, const Handling& handling, bool shortest,
                                          double maxTime);

}  // namespace carom::kart
