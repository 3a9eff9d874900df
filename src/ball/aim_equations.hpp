#pragma once
// What an aim must solve: the miss of a free flight, as a function of its release and its duration.

#include <cstdint>

#include "ball/aim.hpp"

namespace carom::ball {

// The unknowns (m/s, deg, s, deg), and likewise the misses: x, y, z (m) and the entry angle (rad).
enum Unknown { kSpeed, kAzimuth, kTime, kElevation };
template <class T>
struct FourOf {  // not std::array, whose functions a kernel might share with other code
  T part[4];

  CAROM_INLINE T& operator[](int i) { return part[i]; }
  CAROM_INLINE const T& operator[](int i) const { return part[i]; }
};
template <class T>
using JacobianOf = FourOf<FourOf<T>>;  // one column for each unknown
using Four = FourOf<double>;
using Jacobian = JacobianOf<double>;

template <class T>
T dotOf(const FourOf<T>& a, const FourOf<T>& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}
template <class T>
T sizeOf(const FourOf<T>& x) {
  return squareRoot(dotOf(x, x));
}
template <class T>
void take(const FlagsOf<T>& where, const FourOf<T>& from, FourOf<T>& to) {
  for (int i = 0; i < 4; ++i) to[i] = choose(where, from[i], to[i]);
}
inline Release releaseOf(const Four& x) { return {x[kSpeed], x[kElevation], x[kAzimuth]}; }

inline constexpr double kLeastAimSteps = 2e5;  // that the flights of one aim may take together

template <class T>
FlagsOf<T> canBeFlown(const FourOf<T>& x) {
  return T(0.0) <= x[kSpeed] && x[kSpeed] <= T(kFastestShot) && T(0.0) < x[kTime] && x[kTime] < T(1e4) &&
         magnitude(x[kElevation]) <= T(90.0) && magnitude(x[kAzimuth]) < T(720.0);
}

// Of a flight that ends with this position and velocity. The entry angle may be null.
template <class V, class T>
FourOf<T> missAt(const V& point, const T* entryAngleDeg, const V& position, const V& velocity) {
  const V miss = position - point;
  if (entryAngleDeg == nullptr) return {miss.x, miss.y, miss.z, T(0.0)};
  const T entry = arcTan2(-velocity.z, squareRoot(velocity.x * velocity.x + velocity.y * velocity.y));
  return {miss.x, miss.y, miss.z, entry - *entryAngleDeg * T(kRadiansPerDegree)};
}

inline double aimTolerance(const Stance& stance, const Target& target) {
  return 1e-11 * (1 + length(target.point) + length(stance.position));
}

// The release, and the time of flight, that would meet the target in a vacuum.
Four vacuumGuess(const Stance& stance, const Target& target, double gravity);

// All its flights share one allowance of steps.
struct AimEquations {
  Physics physics;
  const Stance& stance;
  const Target& target;
  std::int64_t stepsLeft;
  Vec3 arrival{};  // m/s, at the end of the last flight
  bool freesElevation = target.entryAngleDeg.has_value();

  // None if x is out of range, or the steps have run out.
  std::optional<Four> missOf(const Four& x);
  bool fly(const Four& x, bool wanted, Four& miss);  // as aim_newton.hpp asks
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
