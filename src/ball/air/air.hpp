#pragma once
// What gravity and the air do to a ball. Only this folder knows the laws of drag and lift.
// The templates run on Vec3 or on vector lanes, with the same bits.
//
// With u the velocity through the air, ω the spin and K = ρ π r² / 2m:
//   dv/dt = -K Cd |u| u + K Cl |u| (ω / |ω|) × u - damping v - gravity z
//   dω/dt = -decay |u| ω

#include "ball/air/curve.hpp"

namespace carom::ball {

// Which terms act. Balls that fly side by side in lanes share this, and may differ in every number.
struct AirForm {
  const Curve* dragCurve = nullptr;  // null where Cd is constant
  const Curve* spinDrag = nullptr;   // the share of the way by which spin raises Cd to its curve's most
  const Curve* liftCurve = nullptr;  // null where Cl is a constant times the spin factor
  double fineness = 1;               // how many times shorter the steps are, for the corners of the curves
  bool windy = false;
  bool drags = false;
  bool lifts = false;
  bool decays = false;
  bool damps = false;
  bool constant = true;  // no curve, decay or damping

  bool operator==(const AirForm&) const = default;
  bool isEmpty() const { return !drags && !lifts && !damps; }
};

template <class V>
struct AirOf : AirForm {
  ScalarOf<V> gravity{};   // m/s², less buoyancy
  ScalarOf<V> drag{};      // K Cd in 1/m; with a curve, what multiplies it
  ScalarOf<V> lift{};      // K r Cl / S; with a curve, what multiplies it, in 1/m
  V wind{};                // m/s
  ScalarOf<V> decay{};     // 1/m
  ScalarOf<V> damping{};   // 1/s
  ScalarOf<V> radius{};    // m
  ScalarOf<V> reynolds{};  // s/m: the Reynolds number at 1 m/s

  // Whether a falling ball with no spin can be carried up again.
  bool mayRaise() const { return gravity < 0 || (drags && wind.z > 0); }

  // With this share, above 0, of its drag, lift and damping.
  AirOf thinned(double share) const {
    return {*this, gravity, share * drag, share * lift, wind, decay, share * damping, radius, reynolds};
  }
};

using Air = AirOf<Vec3>;

// Sets the form from the numbers and the curves.
void settleForm(Air& air);

// The spin's part in the air's force.
template <class V>
struct Magnus {
  V turn;            // in constant air, lift is turn × u (1/s); otherwise it is the spin's axis
  ScalarOf<V> rate;  // its length in constant air (1/s); otherwise the spin's (rad/s)
};

template <class V>
CAROM_INLINE Magnus<V> magnusOf(const AirOf<V>& air, const V& spin) {
  using T = ScalarOf<V>;
  if (!air.constant) {
    const T rate = squareRoot(dot(spin, spin));
    return {(T(1.0) / greater(rate, T(1e-100))) * spin, rate};
  }
  if (!air.lifts) return {V(T(0.0), T(0.0), T(0.0)), T(0.0)};
  const V turn = air.lift * spin;
  return {turn, squareRoot(dot(turn, turn))};
}

template <class V>
struct Pull {
  V acceleration;        // m/s²
  ScalarOf<V> airSpeed;  // m/s
  Magnus<V> magnus;
  ScalarOf<V> rate{};  // 1/s: drag and lift over the air speed. Not set in constant air
};

template <class V>
CAROM_INLINE Pull<V> constantPull(const AirOf<V>& air, const V& velocity, const Magnus<V>& magnus) {
  using T = ScalarOf<V>;
  const V u = air.windy ? velocity - air.wind : velocity;
  const T speed = squareRoot(dot(u, u));
  V acceleration = (-air.drag * speed) * u;
  if (air.lifts) acceleration = acceleration + cross(magnus.turn, u);
  acceleration.z = acceleration.z - air.gravity;
  return {acceleration, speed, magnus};
}

template <class V>
CAROM_INLINE Pull<V> varyingPull(const AirOf<V>& air, const V& velocity, const Magnus<V>& magnus) {
  using T = ScalarOf<V>;
  const V u = air.windy ? velocity - air.wind : velocity;
  const T speed = squareRoot(dot(u, u));
  const T spinFactor = air.radius * magnus.rate / greater(speed, T(1e-100));
  const auto coefficient = [&](const Curve& curve) __attribute__((always_inline)) {
    return valueOf(curve, curve.by == Curve::By::SpinFactor ? spinFactor
                          : curve.by == Curve::By::Speed    ? speed
                          : curve.by == Curve::By::Spin     ? magnus.rate
                                                            : air.reynolds * speed);
  };
  T drag = air.drag * speed;
  if (air.dragCurve != nullptr) {
    T cd = coefficient(*air.dragCurve);
    if (air.spinDrag != nullptr) cd = cd + (T(air.dragCurve->most) - cd) * coefficient(*air.spinDrag);
    drag = drag * cd;
  }
  const T lift = air.lift * (air.liftCurve != nullptr ? speed * coefficient(*air.liftCurve) : magnus.rate);
  V acceleration = lift * cross(magnus.turn, u) - drag * u;
  if (air.damps) acceleration = acceleration - air.damping * velocity;
  acceleration.z = acceleration.z - air.gravity;
  return {acceleration, speed, magnus, drag + magnitude(lift)};
}

// Scalar code shares one copy.
Pull<Vec3> varyingPull(const Air& air, const Vec3& velocity, const Magnus<Vec3>& magnus);

template <class V>
CAROM_INLINE Pull<V> pullOn(const AirOf<V>& air, const V& velocity, const Magnus<V>& magnus) {
  return air.constant ? constantPull(air, velocity, magnus) : varyingPull(air, velocity, magnus);
}

inline Pull<Vec3> pullOn(const Air& air, const Vec3& velocity, const Vec3& spin) {
  return pullOn(air, velocity, magnusOf(air, spin));
}

// The same, where only the acceleration (m/s²) is wanted.
inline Vec3 accelerationOf(const Air& air, const Vec3& velocity, const Vec3& spin) {
  if (!air.constant) return pullOn(air, velocity, spin).acceleration;
  return constantPull(air, velocity, Magnus<Vec3>{air.lift * spin, 0}).acceleration;
}

// A bound on the rate (1/s) at which the air changes the velocity, at air speeds up to `speed`.
template <class V>
CAROM_INLINE ScalarOf<V> stirRate(const AirOf<V>& air, const Pull<V>& pull, const ScalarOf<V>& speed) {
  using T = ScalarOf<V>;
  if (air.constant) return air.drag * speed + pull.magnus.rate;
  const Curve* lift = air.liftCurve;
  return air.drag * T(air.dragCurve != nullptr ? air.dragCurve->most : 1.0) * speed + air.damping +
         air.lift * (lift != nullptr ? T(lift->most > -lift->least ? lift->most : -lift->least) * speed
                                     : pull.magnus.rate);
}

// By how much (1/m) K Cd and K Cl can change together, over the whole of their curves.
template <class V>
CAROM_INLINE ScalarOf<V> curveSwing(const AirOf<V>& air) {
  using T = ScalarOf<V>;
  return air.drag * T(air.dragCurve != nullptr ? air.dragCurve->most - air.dragCurve->least : 0.0) +
         air.lift * T(air.liftCurve != nullptr ? air.liftCurve->most - air.liftCurve->least : 0.0);
}

// A bound (m/s²) on the change in the pull, while the velocity, and the speed of the ball's surface about its
// centre, change by about `change` (m/s).
double pullChange(const Air& air, const Pull<Vec3>& pull, double change, double radius);

// Whether a ball in free flight, which is not moving against the unit vector `direction`, never will go back
// along it by as much as `gap` (m).
bool neverTurnsBack(const Air& air, const Vec3& velocity, const Vec3& spin, const Vec3& direction,
                    double gap);

}  // namespace carom::ball
