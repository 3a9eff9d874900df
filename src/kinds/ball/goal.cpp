#include "kinds/ball/goal.hpp"

namespace carom::anyball {

void declareGoal(Fields& fields, GoalSettings& goal) {
  fields.optionalGroup(
      "goal", goal.present, "The ball's centre crossing it against its normal makes the shot.",
      [&](Fields& f) {
        f.value("obstacle", goal.obstacle,
                "A touch of the obstacle with this name makes the shot, in place of a disc.");
        f.names("after", {&goal.after, 1000},
                "Obstacles that the ball must have touched first, in this order.");
        if (!f.offers(goal.obstacle.empty(), "goal.obstacle overrides it")) return;
        f.number("center", goal.center, kCoordinate, "Its middle.");
        f.number("normal", goal.normal, kDirection, "Points to the side that the ball must come from.");
        const bool size = f.number("size", goal.size, kLength,
                                   "Width and height of a rectangular goal. Its width is horizontal.");
        if (f.offers(!goal.size,
                     goal.obstacle.empty() ? "goal.size overrides it" : "goal.obstacle overrides it") &&
            f.number("radius", goal.radius, kLength, "Radius of a round goal.") && size) {
          refuseBoth(f, "radius", "size");
        }
      });
}

Goal::Goal(const GoalSettings& settings)
    : center_(settings.center),
      axes_(axesAbout(requireDirection(settings.normal, "goal.normal"))),
      halfSize_(settings.size ? 0.5 * *settings.size : Vec2(settings.radius)),
      round_(!settings.size) {}

bool Goal::contains(const Vec3& pointInPlane) const {
  const Vec3 local = toLocal(axes_, pointInPlane - center_);
  if (round_) return square(local.x) + square(local.y) <= square(halfSize_.x);
  return std::abs(local.x) <= halfSize_.x && std::abs(local.y) <= halfSize_.y;
}

Vec2 Goal::missOf(const Vec3& pointInPlane, const Vec2& bearing) const {
  const Vec3 across = tangentPart(Vec3(-bearing.y, bearing.x, 0), normal());
  const Vec3 left = length(across) > 1e-9 ? across / length(across) : -axes_.x;  // else it is seen edge on
  const Vec3 along = cross(left, normal());
  const Vec3 offset = pointInPlane - center_;
  return {dot(offset, left), dot(offset, dot(along, Vec3(bearing, 1)) < 0 ? -along : along)};
}

Vec3 Goal::pointAt(const Vec2& shares) const {
  return center_ + shares.x * halfSize_.x * axes_.x + shares.y * halfSize_.y * axes_.y;
}

Bounds Goal::bounds() const { return boundsOf(SolidBox{center_, {halfSize_.x, halfSize_.y, 0}, axes_}); }

SharedMesh Goal::mesh() const {
  const Vec3 across = halfSize_.x * axes_.x;
  const Vec3 up = halfSize_.y * axes_.y;
  auto mesh = std::make_shared<TriangleMesh>();
  if (round_) {
    addPolygon(*mesh, circlePoints(center_, across, up));
  } else {
    addPolygon(*mesh, std::array{center_ - across - up, center_ + across - up, center_ + across + up,
                                 center_ - across + up});
  }
  return mesh;
}

}  // namespace carom::anyball
