#pragma once
// Damped Newton steps on a release and its time of flight. Many descents go side by side, with their flights
// on lanes.

#include <array>
#include <cstdint>

#include "ball/aim.hpp"
#include "ball/flight.hpp"

namespace carom::ball {

// The unknowns (m/s, deg, s, deg), and likewise the misses: x, y, z (m) and the entry angle (rad).
enum Unknown { kSpeed, kAzimuth, kTime, kElevation };
using Four = std::array<double, 4>;

inline Release releaseOf(const Four& x) { return {x[kSpeed], x[kElevation], x[kAzimuth]}; }

struct Descent {
  const Physics* physics;
  const Stance* stance;
  const Target* target;
  Four best;         // the first guess, and then the best so far
  double tolerance;  // m
  // Its steps may worsen the miss for a while, to cut across the bent valleys of steep shots.
  bool bold = false;

  double least = kInfinity;  // m, the miss of the best
  Vec3 arrival{};            // m/s, of the best

  Aim aim() const { return {releaseOf(best), arrival}; }
};

// Returns how many arcs were flown.
std::int64_t descend(std::span<Descent> descents);

inline double aimTolerance(const Stance& stance, const Target& target) {
  return 1e-11 * (1 + length(target.point) + length(stance.position));
}

// The integrator's own error may be left over: at the very edge of what can be reached, and where a table's
// corner makes the path jump as the arcs change.
inline bool isCloseEnough(const Descent& descent) {
  const double jump = descent.physics->air.constant ? 0 : 1e-3 * descent.best[kTime];  // m
  // A shot along the line of sight would seem to arrive, if only it were fast enough to hide its fall.
  const double fall = 0.5 * descent.physics->air.gravity * square(descent.best[kTime]);  // m
  if (fall > 0 && descent.least > std::max(0.1 * fall, descent.tolerance)) return false;
  return descent.least <= jump + 1e5 * aimTolerance(*descent.stance, *descent.target);
}

// Whether the shooter can give this release, and it arrives from the side that counts.
inline bool serves(const Aim& aim, const Stance& stance, const Target& target) {
  return aim.release.speed >= stance.leastSpeed &&
         (target.side == Vec3{} || dot(aim.arrival, target.side) < 0);
}

// Looks everywhere for an aim that serves, and prefers a gentle one. It ignores the limits of elevation.
std::optional<Aim> searchAim(const Physics& physics, const Stance& stance, const Target& target);

}  // namespace carom::ball
