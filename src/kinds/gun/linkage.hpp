#pragma once
// The gun's chain of joints, and the wall that it points at.

#include <array>
#include <optional>

#include "model/records.hpp"

namespace carom::gun {

enum Joint { kYaw, kPitch, kBarrel, kRoll, kJoints };

inline constexpr std::array<std::string_view, 3> kLinkNames{"gun.base", "gun.arm", "gun.barrel"};

struct Ray {
  Vec3 origin;  // m
  Vec3 direction;
};

struct Linkage {
  Vec3 position;        // m, of the base
  double arm = 0.3;     // m
  double barrel = 0.6;  // m
  std::array<double, kJoints> anglesDeg{};
  std::array<Vec2, kJoints> limitsDeg{{{-45, 45}, {-45, 45}, {-45, 45}, {-45, 45}}};

  void turn(int joint, double degrees);  // stops at the limit

  Ray muzzle() const;

  // Each link lies along its own +x, from the joint that turns it.
  std::array<Frame, 3> links(double t) const;
};

struct Wall {
  double distance = 10;  // m
  Vec2 size{6, 6};       // m, along y and z

  // Where the ray meets the wall's plane, from either side.
  std::optional<Vec3> planeCrossing(const Ray& ray) const;

  bool covers(const Vec3& pointInPlane) const;
};

}  // namespace carom::gun
