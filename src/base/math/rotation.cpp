#include "base/math/rotation.hpp"

#include "base/math/trig.hpp"

namespace carom {

Quat normalized(const Quat& q) {
  const double size = std::sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
  return {q.w / size, q.x / size, q.y / size, q.z / size};
}

Vec3 rotate(const Quat& q, const Vec3& v) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 twice = 2.0 * cross(axis, v);
  return v + q.w * twice + cross(axis, twice);
}

Vec2 turnedDeg(const Vec2& v, double degrees) {
  const SinCos turn = sinCosDeg(degrees);
  return {turn.cos * v.x - turn.sin * v.y, turn.sin * v.x + turn.cos * v.y};
}

double angleBetweenDeg(const Vec2& from, const Vec2& to) {
  return arcTan2Deg(cross(from, to), dot(from, to));
}

Quat turnDeg(const Vec3& unitAxis, double degrees) {
  const SinCos half = sinCosDeg(degrees / 2);
  const Vec3 v = unitAxis * half.sin;
  return {half.cos, v.x, v.y, v.z};
}

Quat turnBy(const Vec3& rotationVector) {
  const double angle = length(rotationVector);
  if (!(angle > 0)) return {};
  const SinCos half = sinCos(angle / 2);
  const Vec3 v = rotationVector * (half.sin / angle);
  return {half.cos, v.x, v.y, v.z};
}

Quat yawPitchRollDeg(double yaw, double pitch, double roll) {
  return turnDeg(kUnitZ, yaw) * turnDeg(kUnitY, pitch) * turnDeg(kUnitX, roll);
}

Quat fromAxes(const Vec3& x, const Vec3& y, const Vec3& z) {
  // Each case is the quaternion times four times one of its parts; the largest part loses least.
  Quat q;
  if (x.x + y.y + z.z > 0) {
    q = {1 + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x};
  } else if (x.x >= y.y && x.x >= z.z) {
    q = {y.z - z.y, 1 + x.x - y.y - z.z, y.x + x.y, z.x + x.z};
  } else if (y.y >= z.z) {
    q = {z.x - x.z, y.x + x.y, 1 - x.x + y.y - z.z, z.y + y.z};
  } else {
    q = {x.y - y.x, z.x + x.z, z.y + y.z, 1 - x.x - y.y + z.z};
  }
  return normalized(q.w < 0 ? Quat{-q.w, -q.x, -q.y, -q.z} : q);
}

}  // namespace carom
