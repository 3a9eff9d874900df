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
};

void declareGoal(Fields& fields, GoalSettings& goal);

// A disc or rectangle that the ball's centre must cross against its normal. It is not solid.
class Goal {
 public:
  explicit Goal(const GoalSettings& settings);  // throws BadValue

  const Vec3& center() const { return center_; }
  const Vec3& normal() const { return axes_.z; }
  bool contains(const Vec3& pointInPlane) const;
  Bounds bounds() const;
  SharedMesh mesh() const;

 private:
  Vec3 center_;
  LocalAxes axes_;  // x is along its width, which is horizontal
  Vec2 halfSize_;   // m
  bool round_;
};

}  // namespace carom::anyball
