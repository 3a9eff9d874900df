#include "kinds/kart/vehicle.hpp"

namespace carom::kart {

Intent freeLeg(const Handling& handling, const KartState& kart, const SpeedChange& change, double steer) {
  const bool onSpot = handling.steering == Handling::kSpot;
  Leg leg{{kart.pose, kart.speed, change.acceleration, onSpot ? steer * handling.turnRateDeg : 0}};
  if (onSpot || steer == 0 || leg.pace.isStill()) return {leg, change};
  const Curve curve = curveWithinGrip(handling, steer, kart.speed, change);
  leg.path =
      Motion::arc(kart.pose, leg.pace.direction(), curve.curvature, courseOnCurve(handling, curve.curvature));
  leg.longest = curve.duration;
  return {leg, change};
}

}  // namespace carom::kart
