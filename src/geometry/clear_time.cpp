#include "geometry/clear_time.hpp"

#include <algorithm>

namespace carom {
namespace {

using ScalarPath = PathBound<Vec3>;

// The time to use up `room` (m) by moving against the unit vector `inward`.
CAROM_INLINE double timeWithin(double room, const Vec3& inward, const ScalarPath& path) {
  const double rate = dot(path.velocity, inward);
  const double acceleration = dot(path.acceleration, inward) - path.spread;
  return firstRoot(2 * std::max(room, 0.0), rate, acceleration);
}

}  // namespace

// In the half plane through the axis the wall is convex, and lies behind the line through its nearest point.
// From outside, that gives a plane. From inside, what is left to bound is the distance ρ from the axis: after
// a move s across the axis it is at most ρ + |s|, and at most ρ + outward · s + s² / 2ρ.
double clearTime(const Tube& tube, const ScalarPath& path) {
  const Proximity near = proximity(tube, path.position);
  const double gap = near.distance - path.radius;
  if (near.curveAlong >= 0) return flatClearTime(gap, near.normal, path);
  const Vec3& axis = tube.axes.z;
  const double speed = length(tangentPart(path.velocity, axis));
  const double push = length(tangentPart(path.acceleration, axis));
  const double inward = length(tangentPart(near.normal, axis));
  const double along = dot(near.normal, axis);
  const double byDistance =
      timeToClose(gap, along * dot(path.velocity, axis) - inward * speed,
                  along * dot(path.acceleration, axis) - inward * push - path.spread, 1.0);
  const auto bySquare = [&](double horizon) {
    const double bend = near.curveAlong * square(speed + 0.5 * horizon * (push + path.spread));
    return timeToClose(gap, dot(path.velocity, near.normal),
                       dot(path.acceleration, near.normal) - path.spread + bend, 1.0);
  };
  const double horizon = std::min(path.horizon, bySquare(0));
  return std::max(byDistance, std::min(horizon, bySquare(horizon)));
}

double clearTime(const Solid& solid, const ScalarPath& path) {
  return std::visit([&](const auto& form) { return clearTime(form, path); }, solid);
}

int edgesOf(const Solid& solid, const Vec3& normal, FaceEdge* edges) {
  int count = 0;
  if (const auto* facet = std::get_if<Facet>(&solid)) {
    for (int i = 0; i < facet->count; ++i) {
      const Vec3& inward = facet->inward[i];  // 0 if the edge has no length
      if (inward != Vec3{}) edges[count++] = {inward, dot(facet->corners[i], inward)};
    }
  } else if (const auto* box = std::get_if<SolidBox>(&solid)) {
    const std::array<Vec3, 3> axes{box->axes.x, box->axes.y, box->axes.z};
    for (int i = 0; i < 3 && count < 4; ++i) {
      if (std::abs(dot(axes[i], normal)) > 0.5) continue;
      for (const Vec3& inward : {axes[i], -axes[i]})
        edges[count++] = {inward, dot(box->center, inward) - box->halfSize[i]};
    }
  }
  return count;
}

double timeOnFace(const Solid& solid, const Vec3& normal, const ScalarPath& path) {
  std::array<FaceEdge, 4> edges;
  double time = kInfinity;
  for (const auto& [inward, level] : std::span(edges).first(edgesOf(solid, normal, edges.data())))
    time = std::min(time, timeWithin(dot(path.position, inward) - level + 2 * kFaceMargin, inward, path));
  return time;
}

double timeOffFace(const Solid& solid, const Vec3& normal, const ScalarPath& path) {
  std::array<FaceEdge, 4> edges;
  double time = -1;
  for (const auto& [inward, level] : std::span(edges).first(edgesOf(solid, normal, edges.data()))) {
    if (std::abs(dot(inward, normal)) >= 1e-6) return kInfinity;
    const double way = level + 4 * kFaceMargin - dot(path.position, inward);
    if (way > 5 * kFaceMargin) time = std::max(time, timeWithin(way, -inward, path));
  }
  return time >= 0 ? time : kInfinity;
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
