#pragma once
// What gravity and the air do to a ball. Only this folder knows the laws of drag and lift.
// The templates run on Vec3 or on vector lanes, with the same bits.

#include "math/lanewise.hpp"
#include "math/vec.hpp"

namespace carom::ball {

struct Air {
  double gravity = 0;  // m/s², less buoyancy
  double drag = 0;     // 1/m: K Cd, with K = ρ π r² / 2m
  double lift = 0;     // K Cl r
  Vec3 wind;           // m/s
  bool windy = false;

  bool isEmpty() const { return drag == 0 && lift == 0; }
  bool hasDrag() const { return drag > 0; }
  // Whether a falling ball with no spin can be carried up again.
  bool mayRaise() const { return gravity < 0 || (hasDrag() && wind.z > 0); }
  // With this share of its drag and lift.
  Air thinned(double share) const { return {gravity, share * drag, share * lift, wind, windy}; }
};

// The spin's part in the air's force.
template <class V>
struct Magnus {
  V turn;            // 1/s: lift is turn × u
  ScalarOf<V> rate;  // 1/s: its length
};

inline Magnus<Vec3> magnusOf(const Air& air, const Vec3& spin) {
  if (air.lift == 0) return {{}, 0};
  const Vec3 turn = air.lift * spin;
  return {turn, length(turn)};
}

template <class V>
struct Pull {
  V acceleration;        // m/s²
  ScalarOf<V> airSpeed;  // m/s
  Magnus<V> magnus;
};

template <class V>
CAROM_INLINE Pull<V> pullOn(const Air& air, const V& velocity, const Magnus<V>& magnus) {
  using T = ScalarOf<V>;
  const V u = air.windy ? velocity - V(air.wind) : velocity;
  const T speed = squareRoot(dot(u, u));
  V acceleration = (T(-air.drag) * speed) * u;
  if (air.lift != 0) acceleration = acceleration + cross(magnus.turn, u);
  acceleration.z = acceleration.z - T(air.gravity);
  return {acceleration, speed, magnus};
}

inline Pull<Vec3> pullOn(const Air& air, const Vec3& velocity, const Vec3& spin) {
  return pullOn(air, velocity, magnusOf(air, spin));
}

// The same, where only the acceleration (m/s²) is wanted.
inline Vec3 accelerationOf(const Air& air, const Vec3& velocity, const Vec3& spin) {
  return pullOn(air, velocity, Magnus<Vec3>{air.lift * spin, 0}).acceleration;
}

// The rate (1/s) at which the air changes the velocity, at air speeds up to `speed`.
template <class V>
CAROM_INLINE ScalarOf<V> stirRate(const Air& air, const Pull<V>& pull, const ScalarOf<V>& speed) {
  return ScalarOf<V>(air.drag) * speed + pull.magnus.rate;
}

// A bound (m/s²) on the change in the pull, while the velocity, and the speed of the ball's surface about its
// centre, change by about `change` (m/s).
inline double pullChange(const Air& air, const Pull<Vec3>& pull, double change, double radius) {
  const double speed = pull.airSpeed + change;
  return 2 * change * (2 * air.drag * speed + pull.magnus.rate + air.lift * speed / radius);
}

// Whether a ball in free flight, which is not moving against the unit vector `direction`, never will.
inline bool neverTurnsBack(const Air& air, const Vec3& velocity, const Vec3& spin, const Vec3& direction) {
  // To turn back it must pass through no speed along `direction`; this bounds its acceleration there.
  const double backward =
      air.drag * greater(-dot(air.wind, direction), 0.0) + air.lift * length(cross(direction, spin));
  const double forward = -air.gravity * direction.z;
  if (backward == 0) return forward >= 0;
  const double terminalSpeed = air.gravity == 0 ? 0 : std::sqrt(std::abs(air.gravity) / air.drag);
  return forward >= backward * greater(length(velocity - air.wind), terminalSpeed);
}

}  // namespace carom::ball
