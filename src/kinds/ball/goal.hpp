#pragma once

#include "geometry/solids.hpp"
#include "model/common.hpp"

namespace carom::anyball {

struct GoalSettings {
  bool present = false;
  Vec3 center;  // m
  Vec3 normal = kUnitZ;
  double radius = 0.25;      // m
  std::optional<Vec2> size;  // m
  std::string obstacle;
  std::vector<std::string> after;

  bool hasOpening() const { return present && obstacle.empty(); }
};

void declareGoal(Fields& fields, GoalSettings& goal);

// A disc or rectangle that the ball's centre must cross against its normal. It is not solid.
class Goal {
 public:
  explicit Goal(const GoalSettings& settings);  // throws BadValue

  const Vec3& center() const { return center_; }
  const Vec3& normal() const { return axes_.z; }
  bool contains(const Vec3& pointInPlane) const;
  // How far a point in its plane is to the left of its centre, and beyond or above it, seen along `bearing`.
  Vec2 missOf(const Vec3& pointInPlane, const Vec2& bearing) const;
  // The point at these shares, from -1 to 1, of its half width and half height.
  Vec3 pointAt(const Vec2& shares) const;
  bool isRound() const { return round_; }
  Bounds bounds() const;
  SharedMesh mesh() const;

 private:
  Vec3 center_;
  LocalAxes axes_;  // x is along its width, which is horizontal
  Vec2 halfSize_;   // m
  bool round_;
};

}  // namespace carom::anyball
