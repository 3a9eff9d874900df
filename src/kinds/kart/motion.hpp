#pragma once
// The kart's motion between two events, in closed form.

#include "base/math/vec.hpp"

namespace carom::kart {

inline Vec2 leftOf(const Vec2& v) { return {-v.y, v.x}; }
inline Vec2 onFloor(const Vec3& v) { return {v.x, v.y}; }
inline Vec2 turned(const Vec2& v, const Vec2& by) { return by.x * v + by.y * leftOf(v); }
inline double signOf(double x) { return x > 0 ? 1 : x < 0 ? -1 : 0; }
Vec2 directionDeg(double headingDeg);
double wrappedDeg(double degrees);  // into (-180, 180]

// A place, and a heading as a unit vector.
struct Placement {
  Vec2 position;  // m
  Vec2 forward;

  Vec2 local(const Vec2& point) const {
    return {dot(forward, point - position), cross(forward, point - position)};
  }
};

struct Pose {
  Vec2 position;  // m
  double headingDeg = 0;

  Pose ahead(double distance) const { return {position + distance * directionDeg(headingDeg), headingDeg}; }
  Placement placement() const { return {position, directionDeg(headingDeg)}; }
  bool operator==(const Pose&) const = default;
};

// Constant acceleration along the heading and a constant rate of turn. It is only used for as long as the
// speed keeps its sign. Times are in seconds from its start.
class Motion {
 public:
  Motion(const Pose& start, double speed, double acceleration, double turnRateDeg);

  // These two go at 1 m/s, so that their time is a distance. The first travels along `course` in the kart's
  // own axes, round a circle, and the second along `course` on the floor however the kart turns.
  static Motion arc(const Pose& start, double direction, double curvature, const Vec2& course);
  static Motion skid(const Pose& start, double direction, double curvature, const Vec2& course);

  Placement placementAt(double t) const;
  Pose poseAt(double t) const;
  double speedAt(double t) const { return speed_ + acceleration_ * t; }       // m/s, signed
  double distanceAt(double t) const { return std::abs(speedAt(t / 2) * t); }  // m, along the path
  double timeToCover(double distance) const;                                  // infinite if it never does
  double fastest(double from, double to) const;                               // m/s, unsigned

  double direction() const { return signOf(speed_ != 0 ? speed_ : acceleration_); }  // 1, -1 or 0
  double acceleration() const { return acceleration_; }                              // m/s²
  double turnRate() const { return turnRate_; }                                      // rad/s
  bool isStill() const { return direction() == 0 && turnRate_ == 0; }

  // The unit vector in the kart's own axes along which a positive speed takes it, when it is placed so.
  Vec2 courseAt(const Placement& at) const {
    return isSkid_ ? Vec2{dot(at.forward, course_), cross(at.forward, course_)} : course_;
  }
  bool isSidelong() const { return isSkid_ || course_.y != 0; }
  bool isSkid() const { return isSkid_; }

 private:
  Placement start_;
  double headingDeg_;
  double speed_;         // m/s
  double acceleration_;  // m/s²
  double turnRateDeg_;   // deg/s
  double turnRate_;      // rad/s
  Vec2 course_{1, 0};
  bool isSkid_ = false;
};

}  // namespace carom::kart
