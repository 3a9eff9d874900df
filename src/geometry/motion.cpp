#include "geometry/motion.hpp"

#include <algorithm>
#include <cmath>

namespace carom {

RigidPose RigidMotion::at(double t) const {
  const SinCos wave = sinCosDeg(360 * (frequency * t + swingPhase));
  const double angular = 2 * kPi * frequency;
  const double degrees = startDeg + rateDeg * t;
  const Quat turn = turnDeg(axis, degrees);
  return {pivot,
          pivot + wave.sin * swing,
          turn,
          {rotate(turn, kUnitX), rotate(turn, kUnitY), rotate(turn, kUnitZ), degrees == 0},
          (angular * wave.cos) * swing,
          (-angular * angular * wave.sin) * swing,
          (rateDeg * kRadiansPerDegree) * axis};
}

double RigidMotion::pace() const {
  return std::max(std::abs(rateDeg) * kRadiansPerDegree, 2 * kPi * frequency);
}

double RigidMotion::period() const {
  if (isStill()) return 0;
  return rateDeg != 0 && frequency != 0 ? kInfinity : 2 * kPi / pace();
}

bool RigidMotion::keepsLevel(const Vec3& normal) const {
  return std::abs(dot(swing, normal)) <= 1e-12 * length(swing) &&
         (rateDeg == 0 || length(cross(axis, normal)) <= 1e-12);
}

Bounds RigidMotion::sweep(const Bounds& atRest) const {
  Bounds turned = atRest;
  if (rateDeg != 0 || startDeg != 0) {
    for (int i = 0; i < 8; ++i) {
      const Vec3 arm = tangentPart(atRest.corner(i) - pivot, axis);
      turned.add(boundsOf(Ring{atRest.corner(i) - arm, length(arm), 0, axesAbout(axis)}));
    }
  }
  const Vec3 reach(std::abs(swing.x), std::abs(swing.y), std::abs(swing.z));
  return {turned.low - reach, turned.high + reach};
}

double RigidMotion::greatestSpeed(const Bounds& atRest) const {
  double arm = 0;
  for (int i = 0; i < 8; ++i) arm = std::max(arm, length(tangentPart(atRest.corner(i) - pivot, axis)));
  return std::abs(rateDeg) * kRadiansPerDegree * arm + 2 * kPi * frequency * length(swing);
}

// With d the ball's offset from the pivot, the frame sees the rates d' - ω × d and
// d'' - 2 ω × d' + ω × (ω × d). The next is at most |d'''| + 3 ω |d''| + 3 ω² |d'| + ω³ |d|, and a jerk J
// moves the ball by J t³ / 6.
PathBound<Vec3> RigidMotion::pathAtRest(const RigidPose& pose, const PathBound<Vec3>& path) const {
  constexpr double kMostTurn = 0.25;  // rad
  const double horizon = std::min(path.horizon, kMostTurn / pace());
  const Vec3 offset = path.position - pose.origin;
  const Vec3 velocity = path.velocity - pose.velocity;
  const Vec3 acceleration = path.acceleration - pose.acceleration;

  const double angular = 2 * kPi * frequency;
  const double swingJerk = length(swing) * angular * angular * angular;
  const double mostAcceleration = length(acceleration) + swingJerk * horizon;
  const double mostSpeed = length(velocity) + mostAcceleration * horizon;
  const double mostArm = length(tangentPart(offset, axis)) + mostSpeed * horizon;
  const double w = std::abs(rateDeg) * kRadiansPerDegree;
  const double jerk = swingJerk + w * (3 * mostAcceleration + w * (3 * mostSpeed + w * mostArm));

  const Vec3 carried = cross(pose.spin, offset);
  return {pose.pointAtRest(path.position),
          toLocal(pose.axes, velocity - carried),
          toLocal(pose.axes, acceleration + cross(pose.spin, carried - 2.0 * velocity)),
          path.spread + jerk * horizon / 3,
          horizon,
          path.radius};
}

}  // namespace carom
