#pragma once
// Free flight. These templates run on Vec3 or on vector lanes, with the same bits.

#include "ball/physics.hpp"
#include "geometry/clear_time.hpp"

namespace carom::ball {

// The longest accurate step, and how far the path can stray from a parabola within it.
template <class V>
CAROM_INLINE PathBound<V> flightAhead(const Physics& physics, const V& position, const V& velocity,
                                      const Pull<V>& pull) {
  using T = ScalarOf<V>;
  constexpr double kAirTurnPerStep = 0.025;
  const Air& air = physics.air;
  const double gravity = air.gravity < 0 ? -air.gravity : air.gravity;
  const T speed = pull.airSpeed + T(gravity * physics.flightStep);
  const T rate = stirRate(air, pull, speed);
  // Drag has a kink at no air speed, which a long step would smooth over.
  const auto nearKink = pull.airSpeed < T(air.hasDrag() ? 1.25 * gravity * physics.flightStep : 0);
  T horizon = choose(nearKink, T(physics.flightStep / 3), T(physics.flightStep));
  const auto gentle = rate * horizon <= T(kAirTurnPerStep);
  if (!allOf(gentle)) horizon = choose(gentle, horizon, T(kAirTurnPerStep) / rate);
  // The jerk is at most twice the rate times the acceleration, and moves the ball by jerk t³/6.
  const T spread = T(0.7) * rate * horizon * (T(gravity) + rate * speed);
  return {position, velocity, pull.acceleration, spread, horizon, physics.radius};
}

// One classical Runge-Kutta step of h seconds, from the pull at its start.
template <class V>
CAROM_INLINE void rungeKutta(const Air& air, const Pull<V>& pull, const ScalarOf<V>& h, V& position,
                             V& velocity) {
  using T = ScalarOf<V>;
  const T half = T(0.5) * h;
  const T sixth = T(1.0 / 6) * h;
  const V& k1 = pull.acceleration;
  const V k2 = pullOn(air, velocity + half * k1, pull.magnus).acceleration;
  const V k3 = pullOn(air, velocity + half * k2, pull.magnus).acceleration;
  const V k4 = pullOn(air, velocity + h * k3, pull.magnus).acceleration;
  const V middle = k2 + k3;
  const V early = k1 + middle;
  position = position + h * (velocity + sixth * early);
  velocity = velocity + sixth * (early + middle + k4);
}

// The state, all but its time, after such a step.
CAROM_INLINE State afterFlight(const Air& air, const Pull<Vec3>& pull, State state, double h) {
  rungeKutta(air, pull, h, state.position, state.velocity);
  return state;
}

// The solids that every step is tested against, as plain arrays that lane code can read.
struct FewSolids {
  template <class Form>
  struct Array {
    const Form* items = nullptr;
    int count = 0;
  };
  Array<Plane> planes;
  Array<SolidBox> boxes;
  Array<Capsule> capsules;
  Array<Ring> rings;
};

template <class Visit>
CAROM_INLINE void forEachSolid(const FewSolids& solids, const Visit& visit) {
  for (int i = 0; i < solids.rings.count; ++i) visit(solids.rings.items[i]);
  for (int i = 0; i < solids.boxes.count; ++i) visit(solids.boxes.items[i]);
  for (int i = 0; i < solids.capsules.count; ++i) visit(solids.capsules.items[i]);
  for (int i = 0; i < solids.planes.count; ++i) visit(solids.planes.items[i]);
}

// Which steps the rules of a game need to see. It only saves work: they ignore the others anyway.
struct Watch {
  // Steps that may come within `margin` of either of two parallel planes, within `radius` of the centre (m).
  Vec3 center;
  Vec3 normal = kUnitZ;
  double halfSpacing = 0;
  double margin = -kInfinity;
  double radius = kInfinity;
  double fallingBelow = -kInfinity;  // m: steps that fall, at or below this height
  // With `measures`, steps that pass a highest point, or may come down through this height (m).
  bool measures = false;
  double entryHeight = 0;
};

template <class V>
CAROM_INLINE auto isWatched(const Watch& watch, const V& from, const V& fromVelocity, const V& to,
                            const V& toVelocity, const ScalarOf<V>& h) {
  using T = ScalarOf<V>;
  const T zero(0.0);
  // The path stays within `bulge` of the chord.
  const V change = toVelocity - fromVelocity;
  const T bulge =
      T(0.25) * h * (magnitude(change.x) + magnitude(change.y) + magnitude(change.z)) + T(kTouchGap);
  const V middle = T(0.5) * (from + to) - V(watch.center);
  const V half = T(0.5) * (to - from);
  const V normal(watch.normal);
  const auto atPlane = magnitude(magnitude(dot(middle, normal)) - T(watch.halfSpacing)) <=
                       magnitude(dot(half, normal)) + bulge + T(watch.margin);
  const T range = magnitude(half.x) + magnitude(half.y) + magnitude(half.z) + bulge + T(watch.radius);
  const auto falling = lesser(fromVelocity.z, toVelocity.z) < zero;
  const T lowest = lesser(from.z, to.z) - bulge;
  const auto watched =
      (atPlane && dot(middle, middle) <= range * range) || (falling && lowest <= T(watch.fallingBelow));
  if (!watch.measures) return watched;
  const T entry(watch.entryHeight);
  return watched || (zero < fromVelocity.z && toVelocity.z <= zero) ||
         (falling && lowest <= entry && entry < from.z);
}

}  // namespace carom::ball
