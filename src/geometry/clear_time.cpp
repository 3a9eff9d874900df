#include "geometry/clear_time.hpp"

#include <algorithm>

namespace carom {
namespace {

using ScalarPath = PathBound<Vec3>;

// Whether a gap, with this rate and this bound on its acceleration, is certain to outlast `time` (s). Most
// do, and the next step can then start without waiting for a square root.
bool outlasts(double gap, double rate, double acceleration, double time) {
  return gap + 1.01 * time * (lesser(rate, 0.0) + 0.5 * time * lesser(acceleration, 0.0)) > kTouchGap;
}

// The time to use up `room` (m) by moving against the unit vector `inward`; past the horizon, perhaps
// infinity.
CAROM_INLINE double timeWithin(double room, const Vec3& inward, const ScalarPath& path) {
  const double rate = dot(path.velocity, inward);
  const double acceleration = dot(path.acceleration, inward) - path.spread;
  if (outlasts(room, rate, acceleration, path.horizon)) return kInfinity;
  return firstRoot(2 * std::max(room, 0.0), rate, acceleration);
}

// It may be infinite where it is past `limit` (s).
double timeToPlane(double gap, const Vec3& normal, const ScalarPath& path, double limit) {
  const double rate = dot(path.velocity, normal);
  const double acceleration = dot(path.acceleration, normal) - path.spread;
  return outlasts(gap, rate, acceleration, limit) ? kInfinity : timeToClose(gap, rate, acceleration, 1.0);
}

// Calls `visit(depth, inward)` for each edge of the flat face with this normal: how far (m) the point is
// within that edge, with `extra` added, and the direction in which that grows.
template <class Visit>
void forEachEdge(const Solid& solid, const Vec3& normal, const Vec3& point, double extra,
                 const Visit& visit) {
  if (const auto* facet = std::get_if<Facet>(&solid)) {
    for (int i = 0; i < facet->count; ++i) {
      const Vec3& inward = facet->inward[i];
      if (inward != Vec3{}) visit(dot(point - facet->corners[i], inward) + extra, inward);  // else no length
    }
  } else if (const auto* box = std::get_if<SolidBox>(&solid)) {
    const std::array<Vec3, 3> axes{box->axes.x, box->axes.y, box->axes.z};
    for (int i = 0; i < 3; ++i) {
      if (std::abs(dot(axes[i], normal)) > 0.5) continue;
      const double along = dot(point - box->center, axes[i]);
      const double half = box->halfSize[i] + extra;
      visit(half + along, axes[i]);
      visit(half - along, -axes[i]);
    }
  }
}

}  // namespace

[[gnu::flatten]] double clearTime(const Facet& facet, const ScalarPath& path, double limit) {
  // The facet lies in its own plane and behind the one through its nearest point, so both bounds hold.
  // The first keeps steps long beside the seams of a flat floor.
  const double height = dot(path.position - facet.corners[0], facet.normal);
  const double planeGap = std::abs(height) - path.radius;
  const bool cutsPlane = planeGap < -kTouchGap;
  const double toPlane =
      cutsPlane ? 0 : timeToPlane(planeGap, height < 0 ? -facet.normal : facet.normal, path, limit);
  if (toPlane >= limit) return toPlane;
  const Proximity near = proximity(facet, path.position);
  if (near.flat && !cutsPlane) return toPlane;
  return std::max(toPlane, timeToPlane(near.distance - path.radius, near.normal, path, limit));
}

// In the half plane through the axis the wall is convex, and lies behind the line through its nearest point.
// From outside, that gives a plane. From inside, what is left to bound is the distance ρ from the axis: after
// a move s across the axis it is at most ρ + |s|, and at most ρ + outward · s + s² / 2ρ.
double clearTime(const Tube& tube, const ScalarPath& path) {
  const Proximity near = proximity(tube, path.position);
  const double gap = near.distance - path.radius;
  if (near.curveAlong >= 0) return timeToPlane(gap, near.normal, path, path.horizon);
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
  return std::visit(
      [&]<class Form>(const Form& form) {
        if constexpr (std::is_same_v<Form, Bore>) {
          return ringClearTime(form.lip, true, path);
        } else if constexpr (std::is_same_v<Form, Facet>) {
          return clearTime(form, path, path.horizon);
        } else {
          return clearTime(form, path);
        }
      },
      solid);
}

double timeOnFace(const Solid& solid, const Vec3& normal, const ScalarPath& path) {
  double time = kInfinity;
  forEachEdge(solid, normal, path.position, 2 * kFaceMargin, [&](double depth, const Vec3& inward) {
    time = std::min(time, timeWithin(depth, inward, path));
  });
  return time;
}

double timeOffFace(const Solid& solid, const Vec3& normal, const ScalarPath& path) {
  double time = -1;
  bool inPlane = true;
  forEachEdge(solid, normal, path.position, -4 * kFaceMargin, [&](double depth, const Vec3& inward) {
    inPlane = inPlane && std::abs(dot(inward, normal)) < 1e-6;
    if (depth < -5 * kFaceMargin) time = std::max(time, timeWithin(-depth, -inward, path));
  });
  return inPlane && time >= 0 ? time : kInfinity;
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
