#pragma once
// What the throttle and the steering do to a kart that touches nothing.

#include "kinds/kart/motion.hpp"
#include "kinds/kart/parameters.hpp"

namespace carom::kart {

// How the speed changes, until it reaches zero or a limit.
struct SpeedChange {
  double acceleration = 0;      // m/s²
  double duration = kInfinity;  // s
  double finalSpeed = 0;        // m/s
};

SpeedChange speedChange(const Handling& handling, double speed, double throttle);

// The kinematic bicycle (Rajamani, Vehicle Dynamics and Control, section 2.2). Speeds and curvatures (1/m,
// positive to the left) are those of the path of the kart's middle.
double curvatureAtSteer(const Handling& handling, double steer);
double steerForCurvature(const Handling& handling, double curvature);
Vec2 courseOnCurve(const Handling& handling, double curvature);  // in the kart's own axes

// The curve that the grip allows, and for how long it may be taken for a circle.
struct Curve {
  double curvature = 0;         // 1/m
  double duration = kInfinity;  // s
};

Curve curveWithinGrip(const Handling& handling, double steer, double speed, const SpeedChange& change);

}  // namespace carom::kart
