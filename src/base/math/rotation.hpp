#pragma once

#include "base/math/vec.hpp"

namespace carom {

// A unit quaternion. GLM's own builds rotations with libm, whose bits differ by CPU.
struct Quat {
  double w = 1;
  double x = 0;
  double y = 0;
  double z = 0;
};

// b first, then a
inline Quat operator*(const Quat& a, const Quat& b) {
  return {a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z, a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
          a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x, a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}
Quat normalized(const Quat& q);
inline Quat inverse(const Quat& q) { return {q.w, -q.x, -q.y, -q.z}; }
Vec3 rotate(const Quat& q, const Vec3& v);

Vec2 turnedDeg(const Vec2& v, double degrees);             // anticlockwise
double angleBetweenDeg(const Vec2& from, const Vec2& to);  // likewise

Quat turnDeg(const Vec3& unitAxis, double degrees);
Quat turnBy(const Vec3& rotationVector);  // about its direction, by its length in radians

// Yaw about z, then pitch about the new y (right-handed, so positive lowers +x), then roll about the new x.
Quat yawPitchRollDeg(double yaw, double pitch, double roll);

// The rotation that takes the world's axes to these orthonormal ones, with w >= 0.
Quat fromAxes(const Vec3& x, const Vec3& y, const Vec3& z);

}  // namespace carom
