#pragma once

#include <algorithm>
#include <optional>

#include "kinds/kart/motion.hpp"

namespace carom::kart {

// One step of a drive. A kart that turns by the metre and not by the second has a `path`, whose own time is
// the distance covered, and `pace` then only says how far it has come.
struct Leg {
  Motion pace;
  std::optional<Motion> path{};
  double longest = kInfinity;  // s

  const Motion& shape() const { return path ? *path : pace; }

  // From a time (s) to the shape's own, and back within a leg of that duration.
  double along(double t) const { return path ? pace.distanceAt(t) : t; }
  double timeAt(double at, double duration) const {
    return path ? std::min(pace.timeToCover(at), duration) : at;
  }

  Pose poseAt(double t) const { return shape().poseAt(along(t)); }
  double turnRateAt(double t) const {  // rad/s
    return path ? path->turnRate() * std::abs(pace.speedAt(t)) : pace.turnRate();
  }

  // The unit vector along which a positive speed takes the kart in that pose.
  Vec2 courseIn(const Pose& pose) const {
    const Vec2 forward = directionDeg(pose.headingDeg);
    return path ? turned(forward, path->courseAt({pose.position, forward})) : forward;
  }
};

}  // namespace carom::kart
