#pragma once
// The ball and the air, reduced to what the equations of motion use.

#include <memory>
#include <string>

#include "ball/air/air.hpp"
#include "ball/tolerances.hpp"

namespace carom::ball {

// Within a revision, the engine's results never change by a bit.
inline constexpr int kRevision = 2;

// The numbers of one ball, or of one in each lane.
template <class V>
struct PhysicsOf {
  AirOf<V> air;
  ScalarOf<V> radius{};       // m
  ScalarOf<V> inertia{};      // k in I = k m r²
  ScalarOf<V> grip{};         // the share of slip that an impact reverses
  ScalarOf<V> restSpeed{};    // m/s
  ScalarOf<V> flightStep{};   // s, the longest arc of flight
  ScalarOf<V> longestStep{};  // s, the longest arc of any kind
};

enum class Integrator { Adaptive, RungeKutta, Euler, SemiImplicit };

struct Physics : PhysicsOf<Vec3> {
  Integrator integrator = Integrator::Adaptive;
  double tolerance = kArcError;                 // m/s
  std::shared_ptr<const CurveTable> dragTable;  // the scenario's own curves, to which the air points
  std::shared_ptr<const CurveTable> liftTable;

  // Whether two balls differ only in numbers, so that they can go side by side in lanes.
  bool hasFormOf(const Physics& other) const {
    const auto isSame = [](const Curve* a, const Curve* b, const auto& tableA, const auto& tableB) {
      return a == b || (a != nullptr && b != nullptr && tableA && tableB && *tableA == *tableB);
    };
    AirForm form = air;
    if (isSame(air.dragCurve, other.air.dragCurve, dragTable, other.dragTable))
      form.dragCurve = other.air.dragCurve;
    if (isSame(air.liftCurve, other.air.liftCurve, liftTable, other.liftTable))
      form.liftCurve = other.air.liftCurve;
    return integrator == other.integrator && tolerance == other.tolerance &&
           form == static_cast<const AirForm&>(other.air);
  }
};

struct Surface {
  std::string name;
  double restitution = 0.5;
  double friction = 0.5;
  double rolling = 0;
  double softness = 0;      // s/m
  bool foul = false;        // for the referee
  double size = kInfinity;  // m, across all of it; the ground has no end
  std::string owner{};      // the name of the obstacle whose material it is
  bool hazard = false;
  bool distinct = false;  // it moves, or the rules tell it from others of its material

  bool isNamed(const std::string& other) const { return name == other || (!owner.empty() && owner == other); }

  // Whether it is the one that a ball feels, where the two lie flush.
  bool overlies(const Surface& other) const {
    return size < other.size &&
           (distinct || other.distinct || restitution != other.restitution || friction != other.friction ||
            rolling != other.rolling || softness != other.softness);
  }
};

// What a ball is to another.
struct Skin {
  double restitution = 0.8;
  double friction = 0.2;
};

struct State {
  double t = 0;   // s
  Vec3 position;  // m
  Vec3 velocity;  // m/s
  Vec3 spin;      // rad/s
};

// Per unit mass, in J/kg.
template <class V>
CAROM_INLINE ScalarOf<V> kineticEnergy(const PhysicsOf<V>& physics, const V& velocity, const V& spin) {
  return 0.5 *
         (dot(velocity, velocity) + physics.inertia * physics.radius * physics.radius * dot(spin, spin));
}

// The velocity of the ball's surface where it touches one with this normal, along that surface.
template <class V>
CAROM_INLINE V slipAt(const PhysicsOf<V>& physics, const V& velocity, const V& spin, const V& normal) {
  return tangentPart(velocity, normal) - physics.radius * cross(spin, normal);
}

}  // namespace carom::ball
