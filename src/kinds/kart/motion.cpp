#include "kinds/kart/motion.hpp"

#include <algorithm>

#include "base/math/trig.hpp"

namespace carom::kart {
namespace {

// Slower turns would not show in the longest run, and their squares would underflow.
constexpr double kSlowestTurnDeg = 1e-20;  // deg/s

// (sin x - x cos x) / x², by its series where the difference would lose its digits.
double sidewaysShare(double x, SinCos of) {
  const double xx = x * x;
  if (xx > 0.01) return (of.sin - x * of.cos) / xx;
  return x * (1.0 / 3 - xx * (1.0 / 30 - xx * (1.0 / 840 - xx * (1.0 / 45360 - xx / 3991680))));
}

}  // namespace

Vec2 directionDeg(double headingDeg) {
  const SinCos heading = sinCosDeg(headingDeg);
  return {heading.cos, heading.sin};
}

double wrappedDeg(double degrees) {
  const double rest = std::fmod(degrees, 360);
  return rest > 180 ? rest - 360 : rest <= -180 ? rest + 360 : rest + 0.0;
}

Motion::Motion(const Pose& start, double speed, double acceleration, double turnRateDeg)
    : start_(start.placement()),
      headingDeg_(start.headingDeg),
      speed_(speed),
      acceleration_(acceleration),
      turnRateDeg_(std::abs(turnRateDeg) < kSlowestTurnDeg ? 0 : turnRateDeg),
      turnRate_(turnRateDeg_ * kRadiansPerDegree) {}

Motion Motion::arc(const Pose& start, double direction, double curvature, const Vec2& course) {
  Motion motion(start, direction, 0, direction * curvature / kRadiansPerDegree);
  motion.course_ = course;
  return motion;
}

Motion Motion::skid(const Pose& start, double direction, double curvature, const Vec2& course) {
  Motion motion = arc(start, direction, curvature, course);
  motion.isSkid_ = true;
  return motion;
}

Placement Motion::placementAt(double t) const {
  const double path = speedAt(t / 2) * t;
  const double x = turnRate_ * t / 2;
  const auto travel = [&](const Vec2& forward) {
    return isSkid_ ? course_ : course_.y != 0 ? turned(forward, course_) : forward;
  };
  if (x == 0) return {start_.position + path * travel(start_.forward), start_.forward};

  const SinCos half = sinCos(x);
  const Vec2 middle = turned(start_.forward, {half.cos, half.sin});
  const Vec2 forward = turned(middle, {half.cos, half.sin});
  if (isSkid_) return {start_.position + path * course_, forward};

  // The velocity's integral, taken along and across the heading at half time.
  const double along = path * (half.sin / x);
  const double across = acceleration_ * t * t / 2 * sidewaysShare(x, half);
  return {start_.position + along * travel(middle) + across * leftOf(middle), forward};
}

Pose Motion::poseAt(double t) const {
  return {placementAt(t).position, wrappedDeg(headingDeg_ + turnRateDeg_ * t)};
}

double Motion::timeToCover(double distance) const {
  const double squared = square(speed_) + 2 * acceleration_ * direction() * distance;
  if (direction() == 0 || distance == kInfinity || squared < 0) return kInfinity;
  return distance > 0 ? 2 * distance / (std::abs(speed_) + std::sqrt(squared)) : 0;
}

double Motion::fastest(double from, double to) const {
  return std::max(std::abs(speedAt(from)), std::abs(speedAt(to)));
}

}  // namespace carom::kart
