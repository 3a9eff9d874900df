#include "ball/air/air.hpp"

#include <algorithm>
#include <cmath>

namespace carom::ball {
namespace {

double largestOf(const Curve& curve) { return std::max(curve.most, -curve.least); }

}  // namespace

void settleForm(Air& air) {
  constexpr double kMostFineness = 32;
  constexpr double kLawFineness = 0.5;
  air.windy = air.wind != Vec3{};
  air.drags = air.drag > 0;
  air.lifts = air.lift != 0;
  air.decays = air.decay > 0;
  air.damps = air.damping > 0;
  if (!air.drags) air.dragCurve = air.spinDrag = nullptr;
  if (!air.lifts) air.liftCurve = nullptr;
  air.constant = air.dragCurve == nullptr && air.liftCurve == nullptr && !air.decays && !air.damps;
  // A step across a corner is only of second order, with an error that grows with the corner's sharpness.
  // A preset's law has none to speak of, and is only good to a few percent, so its steps may be longer.
  air.fineness = air.dragCurve == nullptr && air.liftCurve == nullptr ? 1 : kLawFineness;
  for (const Curve* curve : {air.dragCurve, air.liftCurve}) {
    if (curve != nullptr && curve->piecesPerX == 0)
      air.fineness = std::max(air.fineness, std::clamp(2 * curve->sharpness, 1.0, kMostFineness));
  }
}

Pull<Vec3> varyingPull(const Air& air, const Vec3& velocity, const Magnus<Vec3>& magnus) {
  return varyingPull<Vec3>(air, velocity, magnus);
}

double pullChange(const Air& air, const Pull<Vec3>& pull, double change, double radius) {
  const double speed = pull.airSpeed + change;
  if (air.constant) return 2 * change * (2 * air.drag * speed + pull.magnus.rate + air.lift * speed / radius);
  // A curve's lift may turn right round with a small change of spin.
  const double bySpin = air.liftCurve != nullptr ? largestOf(*air.liftCurve) * speed : change / radius;
  return 4 * change * stirRate(air, pull, speed) + (2 * air.lift * bySpin + curveSwing(air) * speed) * speed;
}

bool neverTurnsBack(const Air& air, const Vec3& velocity, const Vec3& spin, const Vec3& direction,
                    double gap) {
  const Vec3 u = velocity - air.wind;
  // Lift does no work in the air's own frame, so a ball climbs no higher than its speed would take it.
  const bool losesEnergy = air.wind.z <= 0 && !(air.damps && air.windy);
  if (!air.constant && direction == -kUnitZ && losesEnergy && dot(u, u) < 2 * air.gravity * gap) return true;

  const Curve* drag = air.dragCurve;
  const double leastDrag = air.drag * (drag != nullptr ? drag->least : 1);
  const double terminalSpeed = air.gravity == 0 ? 0 : std::sqrt(std::abs(air.gravity) / leastDrag);
  const double speed = std::max({length(u), terminalSpeed, air.damps ? length(air.wind) : 0});
  // To turn back it must pass through no speed along `direction`; this bounds its acceleration there.
  double lift = air.lift * length(cross(direction, spin));
  if (air.liftCurve != nullptr && lift > 0) lift *= largestOf(*air.liftCurve) * speed / length(spin);
  const double backward =
      air.drag * (drag != nullptr ? drag->most : 1) * greater(-dot(air.wind, direction), 0.0) + lift;
  const double forward = -air.gravity * direction.z;
  return backward == 0 ? forward >= 0 : forward >= backward * speed;
}

}  // namespace carom::ball
