#include "kinds/ball/goal.hpp"

namespace carom::anyball {

void declareGoal(Fields& fields, GoalSettings& goal) {
  fields.optionalGroup(
      "goal", goal.present, "The ball's centre crossing it against its normal makes the shot.",
      [&](Fields& f) {
        f.number("center", goal.center, kCoordinate, "Its middle.");
        f.number("normal", goal.normal, kDirection, "Points to the side that the ball must come from.");
        const bool size = f.number("size", goal.size, kLength,
                                   "Width and height of a rectangular goal. Its width is horizontal.");
        if (f.offers(!goal.size) && f.number("radius", goal.radius, kLength, "Radius of a round goal.") &&
            size) {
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
