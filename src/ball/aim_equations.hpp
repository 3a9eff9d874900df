#pragma once
// What an aim must solve: the miss of a free flight, as a function of its release and its duration.

#include <array>
#include <cstdint>

#include "ball/aim.hpp"

namespace carom::ball {

// The unknowns (m/s, deg, s, deg), and likewise the misses: x, y, z (m) and the entry angle (rad).
enum Unknown { kSpeed, kAzimuth, kTime, kElevation };
using Four = std::array<double, 4>;
using Jacobian = std::array<Four, 4>;  // one column for each unknown

inline double dotOf(const Four& a, const Four& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}
inline double sizeOf(const Four& x) { return std::sqrt(dotOf(x, x)); }
inline Release releaseOf(const Four& x) { return {x[kSpeed], x[kElevation], x[kAzimuth]}; }

inline constexpr double kLeastAimSteps = 2e5;  // that the flights of one aim may take together

inline bool canBeFlown(const Four& x) {
  return x[kSpeed] >= 0 && x[kSpeed] <= kFastestShot && x[kTime] > 0 && x[kTime] < 1e4 &&
         std::abs(x[kElevation]) <= 90 && std::abs(x[kAzimuth]) < 720;
}

Four missAt(const Target& target, const State& end);

inline double aimTolerance(const Stance& stance, const Target& target) {
  return 1e-11 * (1 + length(target.point) + length(stance.position));
}

// By how much an unknown is moved to find the slope along it.
inline double nudgeOf(const Four& x, int unknown) {
  if (unknown == kSpeed && x[kSpeed] < 1e-3) return 1e-7;
  return unknown == kSpeed || unknown == kTime ? -1e-6 * x[unknown] : -std::copysign(1e-5, x[unknown]);
}

// The last two columns, which need no flight while the elevation is fixed.
inline Jacobian knownSlopes(const Vec3& arrival) {
  return {Four{}, Four{}, Four{arrival.x, arrival.y, arrival.z, 0}, Four{0, 0, 0, 1}};
}

// Gaussian elimination. None if the columns are not independent.
std::optional<Four> solveLinear(Jacobian columns, Four right);

// All its flights share one allowance of steps.
struct AimEquations {
  Physics physics;
  const Stance& stance;
  const Target& target;
  std::int64_t stepsLeft;
  Vec3 arrival{};  // m/s, at the end of the last flight

  // None if x is out of range, or the steps have run out.
  std::optional<Four> missOf(const Four& x);
  // `miss` and `arrival` must be those of x.
  std::optional<Jacobian> slopesAt(const Four& x, const Four& miss);
  double tolerance() const { return aimTolerance(stance, target); }
};

// Whether the shooter can give this release, and it arrives from the side that counts.
inline bool serves(const Aim& aim, const Stance& stance, const Target& target) {
  return aim.release.speed >= stance.leastSpeed &&
         (target.side == Vec3{} || dot(aim.arrival, target.side) < 0);
}

// Looks everywhere for an aim that serves, and prefers a gentle one. It ignores the limits of elevation.
std::optional<Aim> searchAim(const Physics& physics, const Stance& stance, const Target& target);

}  // namespace carom::ball
