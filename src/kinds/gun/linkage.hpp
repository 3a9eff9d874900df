#pragma once
// The gun's chain of joints, and the wall that it points at.

#include <algorithm>
#include <array>
#include <optional>

#include "base/math/trig.hpp"
#include "model/records.hpp"

namespace carom::gun {

enum Joint { kYaw, kPitch, kBarrel, kRoll, kJoints };

inline constexpr std::array<std::string_view, 3> kLinkNames{"gun.base", "gun.arm", "gun.barrel"};

struct Ray {
  Vec3 origin;  // m
  Vec3 direction;
};

// Straight from the angles, so that a quarter turn gives a ray exactly parallel to the wall.
inline Vec3 headingOf(double yawDeg, double pitchDeg) {
  const SinCos yaw = sinCosDeg(yawDeg);
  const SinCos pitch = sinCosDeg(pitchDeg);
  return {yaw.cos * pitch.cos, yaw.sin * pitch.cos, pitch.sin};
}

struct Linkage {
  Vec3 position;        // m, of the base
  double arm = 0.3;     // m
  double barrel = 0.6;  // m
  std::array<double, kJoints> anglesDeg{};
  std::array<Vec2, kJoints> limitsDeg{{{-45, 45}, {-45, 45}, {-45, 45}, {-45, 45}}};

  // Each joint stops at its limits.
  void turn(const std::array<double, kJoints>& degrees) {
    for (int joint = 0; joint < kJoints; ++joint)
      anglesDeg[joint] =
          std::clamp(anglesDeg[joint] + degrees[joint], limitsDeg[joint].x, limitsDeg[joint].y);
  }

  Vec3 armEnd() const { return position + headingOf(anglesDeg[kYaw], anglesDeg[kPitch]) * arm; }

  Ray muzzle() const {
    const Vec3 direction = headingOf(anglesDeg[kYaw], anglesDeg[kPitch] + anglesDeg[kBarrel]);
    return {armEnd() + direction * barrel, direction};
  }

  // Each link lies along its own +x, from the joint that turns it.
  std::array<Frame, 3> links(double t) const {
    const auto link = [&](int index, const Vec3& joint, double raisedDeg, double rollDeg) {
      const Quat q = yawPitchRollDeg(anglesDeg[kYaw], -raisedDeg, rollDeg);
      // Adding zero turns -0 into 0.
      return Frame{t, kLinkNames[index], joint, {}, {q.w + 0.0, q.x + 0.0, q.y + 0.0, q.z + 0.0}};
    };
    return {link(0, position, 0, 0), link(1, position, anglesDeg[kPitch], 0),
            link(2, armEnd(), anglesDeg[kPitch] + anglesDeg[kBarrel], anglesDeg[kRoll])};
  }
};

struct Wall {
  double distance = 10;  // m
  Vec2 size{6, 6};       // m, along y and z

  // Where the ray meets the wall's plane, from either side.
  std::optional<Vec3> planeCrossing(const Ray& ray) const {
    // Turns that add up to a right angle may miss it by rounding; such a ray is parallel all the same.
    constexpr double kLeastSine = 1e-14;
    if (std::abs(ray.direction.x) < kLeastSine) return std::nullopt;
    const double range = (distance - ray.origin.x) / ray.direction.x;
    if (range < 0) return std::nullopt;
    const Vec3 point = ray.origin + ray.direction * range;
    return Vec3{distance, point.y, point.z};
  }

  bool covers(const Vec3& pointInPlane) const {
    constexpr double kEdge = 0.5 + 1e-14;  // the edge itself counts, whichever way rounding falls
    return std::abs(pointInPlane.y) <= size.x * kEdge && std::abs(pointInPlane.z) <= size.y * kEdge;
  }
};

}  // namespace carom::gun
