#include "geometry/clear_time.hpp"

#include <algorithm>

namespace carom {
namespace {

using ScalarPath = PathBound<Vec3>;

// The time to use up `room` (m) by moving against the unit vector `inward`.
double timeWithin(double room, const Vec3& inward, const ScalarPath& path) {
  return firstRoot(2 * std::max(room, 0.0), dot(path.velocity, inward),
                   dot(path.acceleration, inward) - path.spread);
}

double timeToPlane(double gap, const Vec3& normal, const ScalarPath& path) {
  return timeToClose(gap, dot(path.velocity, normal), dot(path.acceleration, normal) - path.spread, 1.0);
}

}  // namespace

double clearTime(const Facet& facet, const ScalarPath& path) {
  // The facet lies in its own plane and behind the one through its nearest point, so both bounds hold.
  // The first keeps steps long beside the seams of a flat floor.
  const double height = dot(path.position - facet.corners[0], facet.normal);
  const double planeGap = std::abs(height) - path.radius;
  const double toPlane =
      planeGap < -kTouchGap ? 0 : timeToPlane(planeGap, height < 0 ? -facet.normal : facet.normal, path);
  if (toPlane >= path.horizon) return toPlane;
  const Proximity near = proximity(facet, path.position);
  return std::max(toPlane, timeToPlane(near.distance - path.radius, near.normal, path));
}

double clearTime(const Solid& solid, const ScalarPath& path) {
  return std::visit(
      [&]<class Form>(const Form& form) {
        if constexpr (std::is_same_v<Form, Bore>) {
          return ringClearTime(form.lip, true, path);
        } else {
          return clearTime(form, path);
        }
      },
      solid);
}

double timeOnFace(const Solid& solid, const Vec3& normal, const ScalarPath& path) {
  constexpr double kOverrun = 2 * kFaceMargin;
  double time = kInfinity;
  if (const auto* facet = std::get_if<Facet>(&solid)) {
    for (int i = 0; i < facet->count; ++i) {
      const Vec3& inward = facet->inward[i];
      if (inward == Vec3{}) continue;  // an edge of no length
      time =
          std::min(time, timeWithin(dot(path.position - facet->corners[i], inward) + kOverrun, inward, path));
    }
  } else if (const auto* box = std::get_if<SolidBox>(&solid)) {
    const std::array<Vec3, 3> axes{box->axes.x, box->axes.y, box->axes.z};
    for (int i = 0; i < 3; ++i) {
      if (std::abs(dot(axes[i], normal)) > 0.5) continue;
      const double along = dot(path.position - box->center, axes[i]);
      const double half = box->halfSize[i] + kOverrun;
      time =
          std::min({time, timeWithin(half + along, axes[i], path), timeWithin(half - along, -axes[i], path)});
    }
  }
  return time;
}

double timeInCylinder(const Ring& ring, double radius, bool inside, const ScalarPath& path) {
  const Vec3 offset = tangentPart(path.position - ring.center, ring.axes.z);
  const double radial = length(offset);
  if (!inside) return timeWithin(radial - radius, offset / radial, path);
  const Vec3 velocity = tangentPart(path.velocity, ring.axes.z);
  const double push = length(tangentPart(path.acceleration, ring.axes.z)) + path.spread;
  return firstRoot(std::max((radius - radial) * (radius + radial), 0.0), -dot(offset, velocity),
                   -square(length(velocity) + 0.5 * push * path.horizon) - radial * push);
}

}  // namespace carom
