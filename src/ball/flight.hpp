#pragma once
// Free flight. These templates run on Vec3 or on vector lanes, with the same bits.

#include "ball/physics.hpp"
#include "geometry/clear_time.hpp"

namespace carom::ball {

inline constexpr double kAirTurnPerStep = 0.025;  // the share by which the air may change the velocity

// The longest accurate step (s), for air that changes the velocity at this rate (1/s).
template <class V, class T>
CAROM_INLINE T horizonOf(const AirOf<V>& air, const Pull<V>& pull, const T& longest, const T& rate) {
  // Drag has a kink at no air speed, which a long step would smooth over.
  const auto nearKink = pull.airSpeed < (air.drags ? T(1.25) * magnitude(air.gravity) * longest : T(0.0));
  const T horizon = allOf(!nearKink) ? longest : choose(nearKink, longest / T(3.0), longest);
  const auto gentle = rate * horizon <= T(kAirTurnPerStep);
  return allOf(gentle) ? horizon : choose(gentle, horizon, T(kAirTurnPerStep) / rate);
}

// The longest accurate step, and how far the path can stray from a parabola within it.
template <class V>
CAROM_INLINE PathBound<V> flightAhead(const FlightOf<V>& flight, const V& position, const V& velocity,
                                      const Pull<V>& pull) {
  using T = ScalarOf<V>;
  const auto& air = flight.air;
  const T gravity = magnitude(air.gravity);
  if (air.constant) {
    const T speed = pull.airSpeed + gravity * flight.flightStep;
    const T rate = stirRate(air, pull, speed);
    const T horizon = horizonOf(air, pull, flight.flightStep, rate);
    // The jerk is at most twice the rate times the acceleration, and moves the ball by jerk t³/6.
    const T spread = T(0.7) * rate * horizon * (gravity + rate * speed);
    return {position, velocity, pull.acceleration, spread, horizon, flight.radius};
  }
  // No stage of the step passes `speed`, as the air's greatest rate times the step is held to 1/8.
  const T steady =
      gravity + air.damping * (magnitude(velocity.x) + magnitude(velocity.y) + magnitude(velocity.z));
  const T speed = T(1.2) * (pull.airSpeed + steady * flight.flightStep);
  const T most = stirRate(air, pull, speed);
  const T fading = air.decay * speed;
  const T rate =
      greater(T(air.fineness) * (pull.rate + air.damping + T(2.0) * fading), T(8 * kAirTurnPerStep) * most);
  const T horizon =
      horizonOf(air, pull, T(air.fineness > 1 ? 1 / air.fineness : 1.0) * flight.flightStep, rate);
  // The pull changes with the velocity, with the fading spin, and by at most the whole swing of its curves.
  const T change = horizon * (steady + most * speed);
  const T spread = most * (T(2.0) * change + fading * horizon * speed) + curveSwing(air) * speed * speed;
  return {position, velocity, pull.acceleration, spread, horizon, flight.radius};
}

// One classical Runge-Kutta step of h seconds, from the pull at its start. Returns the share of the spin that
// is left.
template <class V>
CAROM_INLINE ScalarOf<V> rungeKutta(const AirOf<V>& air, const Pull<V>& pull, const ScalarOf<V>& h,
                                    V& position, V& velocity) {
  using T = ScalarOf<V>;
  const T half = T(0.5) * h;
  const T sixth = T(1.0 / 6) * h;
  const bool decays = !air.constant && air.decays;
  T fading = air.decay * pull.airSpeed;  // 1/s, at the last stage
  T faded = fading;                      // its weighted sum
  const auto stage = [&](const T& time, const V& slope, double weight) __attribute__((always_inline)) {
    if (!decays) return pullOn(air, velocity + time * slope, pull.magnus).acceleration;
    const T left = T(1.0) - time * fading;
    const Pull<V> there =
        pullOn(air, velocity + time * slope, Magnus<V>{pull.magnus.turn, left * pull.magnus.rate});
    fading = air.decay * there.airSpeed * left;
    faded = faded + T(weight) * fading;
    return there.acceleration;
  };
  const V& k1 = pull.acceleration;
  const V k2 = stage(half, k1, 2);
  const V k3 = stage(half, k2, 2);
  const V k4 = stage(h, k3, 1);
  const V middle = k2 + k3;
  const V early = k1 + middle;
  position = position + h * (velocity + sixth * early);
  velocity = velocity + sixth * (early + middle + k4);
  return decays ? T(1.0) - sixth * faded : T(1.0);
}

// The state, all but its time, after such a step.
CAROM_INLINE State afterFlight(const Air& air, const Pull<Vec3>& pull, State state, double h) {
  const double left = rungeKutta(air, pull, h, state.position, state.velocity);
  if (air.decays) state.spin *= left;
  return state;
}

// The rate (1/s) at which the spin of a ball in flight is dying away.
inline double fadingOf(const Air& air, const State& state) {
  return air.decays ? air.decay * length(state.velocity - air.wind) : 0;
}

// The solids that every step is tested against.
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

template <class AnyWatch, class V>
CAROM_INLINE auto isWatched(const AnyWatch& watch, const V& from, const V& fromVelocity, const V& to,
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
