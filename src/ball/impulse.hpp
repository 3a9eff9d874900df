#pragma once
// What touches do to the ball's velocity and spin in one instant. Impulses are per unit mass, in m/s.

#include <span>

#include "ball/touches.hpp"

namespace carom::ball {

// The templates run on Vec3 or on vector lanes, with the same bits.

// The share of a slip that the impulse which stops it has.
template <class V>
CAROM_INLINE ScalarOf<V> stoppingShare(const PhysicsOf<V>& physics) {
  return physics.inertia / (1.0 + physics.inertia);
}

template <class V>
CAROM_INLINE void applyFriction(const PhysicsOf<V>& physics, const V& normal, const V& impulse, V& velocity,
                                V& spin) {
  velocity = velocity + impulse;
  spin = spin - (1.0 / (physics.inertia * physics.radius)) * cross(normal, impulse);
}

// The wall of the dent that a ball makes in soft ground, after Penner (2002). It tilts against the motion, by
// more the harder and the more obliquely the ball lands. A very fast ball outruns its dent.
template <class V>
struct Dent {
  V normal;
  ScalarOf<V> rise;  // m/s, about what the tilt adds to the parting speed
};

template <class V, class T>
CAROM_INLINE Dent<V> dentOf(const T& softness, const V& normal, const V& velocity) {
  constexpr double kOutrunning = 28;  // m/s, fitted with the courts' softness
  const FlagsOf<T> rigid = softness <= T(0.0);
  if (allOf(rigid)) return {normal, 0.0};
  const T closing = greater(-dot(velocity, normal), T(0.0));
  const V along = tangentPart(velocity, normal);
  const T pace = dot(velocity, velocity) * (1 / (kOutrunning * kOutrunning));
  const T depth = softness * closing;
  // It never tilts as far as the line of flight.
  const T tilt = depth * inverseOf(sizeOf(velocity) * (1.0 + pace * pace * pace) + depth * closing);
  const V wall = normal - tilt * along;
  return {chooseEach(rigid, normal, inverseOf(sizeOf(wall)) * wall), tilt * dot(along, along)};
}

// The friction impulse of a bounce as a share of its slip, within Coulomb's `limit`. It undoes at most that
// `part` of the slip.
template <class V, class T>
CAROM_INLINE T rubbedShare(const PhysicsOf<V>& physics, const T& limit, const V& slip, double part) {
  return lesser(part * (1.0 + physics.grip) * stoppingShare(physics), limit * inverseOf(sizeOf(slip)));
}

// A bounce off one surface with Coulomb friction, or off the `wall` of a dent in it. Neither can add energy.
template <class V, class T>
CAROM_INLINE void bounce(const PhysicsOf<V>& physics, const T& restitution, const T& friction,
                         const V& normal, const V& wall, V& velocity, V& spin) {
  const T impulse = -(1.0 + restitution) * dot(velocity, wall);
  const V slip = slipAt(physics, velocity, spin, wall);
  const T share = rubbedShare(physics, friction * impulse, slip, 1.0);
  velocity = velocity + impulse * wall;
  applyFriction(physics, wall, -share * slip, velocity, spin);
  // Backspin may pull it back down the wall, to the floor of the dent.
  const T sinking = dot(velocity, normal);
  velocity = chooseEach(sinking < T(0.0), velocity - ((1.0 + restitution) * sinking) * normal, velocity);
}

// Brings a friction impulse within Coulomb's limit. Returns whether it was so already.
template <class V, class T>
CAROM_INLINE FlagsOf<T> limitFriction(V& rub, const T& limit) {
  const FlagsOf<T> holds = dot(rub, rub) <= limit * limit;
  if (!allOf(holds)) rub = choose(holds, T(1.0), limit * inverseOf(sizeOf(rub))) * rub;
  return holds;
}

// Rolling resistance cannot hold a ball against a pull that friction could not. Under such a pull, this is
// the most that it can oppose to a unit direction, beside the `rub` that keeps the ball rolling.
template <class V, class T>
CAROM_INLINE T frictionLeft(const PhysicsOf<V>& physics, const V& rub, const V& direction, const T& limit) {
  const T along = dot(rub, direction);
  const T holdable = stoppingShare(physics) * limit;
  return choose(dot(rub, rub) <= holdable * holdable, T(kInfinity),
                along + squareRoot(greater(limit * limit - dot(rub, rub), T(0.0)) + along * along));
}

// What a twirl about the normal loses (rad/s) for each m/s of rolling resistance. The ratio is that of a pool
// ball on cloth.
template <class V>
CAROM_INLINE ScalarOf<V> twirlBraking(const PhysicsOf<V>& physics) {
  return 1.28 / (physics.inertia * physics.radius);
}

// Rolling resistance slows velocity and spin alike, so that it makes no slip. It slows a twirl about `normal`
// apart.
template <class V, class T>
CAROM_INLINE void resist(const PhysicsOf<V>& physics, const T& loss, const V& normal, V& velocity, V& spin) {
  const T kept = greater(1.0 - loss * inverseOf(sizeOf(velocity)), T(0.0));
  const T twirl = dot(spin, normal);
  const T left = withSignOf(greater(magnitude(twirl) - loss * twirlBraking(physics), T(0.0)), twirl);
  velocity = kept * velocity;
  spin = left * normal + kept * (spin - twirl * normal);
}

// One surface in a solve without bounce.
struct Support {
  Vec3 normal;
  double least = 0;  // the least velocity along the normal afterwards
  Vec3 slipNormal;   // the normal at which the slip is to vanish
  double friction = 0;
  double rolling = 0;
  double impulse = 0;  // found by the solve
  Vec3 rub;            // found by the solve: the friction impulse
  Vec3 velocity{};     // m/s, of a moving surface where it touches
};

// The least change to `v` that meets every support's `least`. It sets their impulses.
Vec3 pushClear(const Vec3& v, std::span<Support> supports);

// Applies the normal, friction and rolling impulses of all supports together. Friction between several is
// found to `tolerance`, as a share of the normal impulses.
void press(const Physics& physics, std::span<Support> supports, double tolerance, State& state);

}  // namespace carom::ball
