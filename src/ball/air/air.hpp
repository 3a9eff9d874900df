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
  bool windy = false;
  bool drags = false;
  bool lifts = false;
  bool decays = false;
  bool damps = false;
  bool tabled = false;
  bool constant = true;  // no curve, decay or damping

  bool operator==(const AirForm&) const = default;
  CAROM_INLINE bool isEmpty() const { return !drags && !lifts && !damps; }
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
};

using Air = AirOf<Vec3>;

// Sets the form from the numbers and the curves.
void settleForm(Air& air);

// Of moist air (kg/m³), at an altitude (m) and a relative humidity from 0 to 1.
double airDensity(double altitude, double temperatureC, double humidity);

double airViscosity(double temperatureC);  // Pa s

// The spin's part in the air's force.
template <class V>
struct Magnus {
  V turn;            // in constant air, lift is turn × u (1/s); otherwise it is the spin's axis
  ScalarOf<V> rate;  // rad/s; only where the air is not constant
};

template <class V>
CAROM_INLINE Magnus<V> magnusOf(const AirOf<V>& air, const V& spin) {
  if (air.constant) return {air.lift * spin, 0.0};
  const ScalarOf<V> rate = sizeOf(spin);
  return {inverseOf(rate) * spin, rate};
}

template <class V>
struct Pull {
  V acceleration;        // m/s²
  ScalarOf<V> airSpeed;  // m/s
};

template <class V>
CAROM_INLINE Pull<V> constantPull(const AirOf<V>& air, const V& velocity, const Magnus<V>& magnus) {
  const V u = air.windy ? velocity - air.wind : velocity;
  const ScalarOf<V> speed = sizeOf(u);
  V acceleration = (-air.drag * speed) * u;
  if (air.lifts) acceleration = acceleration + cross(magnus.turn, u);
  acceleration.z = acceleration.z - air.gravity;
  return {acceleration, speed};
}

template <class V>
CAROM_INLINE Pull<V> varyingPull(const AirOf<V>& air, const V& velocity, const Magnus<V>& magnus) {
  using T = ScalarOf<V>;
  const V u = air.windy ? velocity - air.wind : velocity;
  const T speed = sizeOf(u);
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
  return {acceleration, speed};
}

// Out of line, for all but the stages of a flight.
template <class V>
[[gnu::noinline]] Pull<V> pullOn(const AirOf<V>& air, const V& velocity, const V& spin) {
  const Magnus<V> magnus = magnusOf(air, spin);
  return air.constant ? constantPull(air, velocity, magnus) : varyingPull(air, velocity, magnus);
}

inline Vec3 accelerationOf(const Air& air, const Vec3& velocity, const Vec3& spin) {
  return pullOn(air, velocity, spin).acceleration;
}

// The rate (1/s) at which the air is changing the velocity, or the spin, of a ball under that pull.
template <class V>
CAROM_INLINE ScalarOf<V> airRate(const AirOf<V>& air, const V& velocity, const Pull<V>& pull) {
  V byAir = pull.acceleration + air.damping * velocity;
  byAir.z = byAir.z + air.gravity;
  return sizeOf(byAir) / (pull.airSpeed + 1e-9) + air.damping + air.decay * pull.airSpeed;
}

// Whether a ball in free flight, which is not moving against the unit vector `direction`, never will go back
// along it by as much as `gap` (m).
bool neverTurnsBack(const Air& air, const Vec3& velocity, const Vec3& spin, const Vec3& direction,
                    double gap);

}  // namespace carom::ball
