#include "geometry/solids.hpp"

#include <algorithm>

namespace carom {
namespace {

// Near a corner (no `edge`), or an edge along the unit vector `edge`.
Proximity roundProximity(const Vec3& offset, const Vec3& edge, double thickness) {
  const double distance = length(offset);
  if (distance == 0) return {-thickness, perpendicular(edge)};
  return {distance - thickness, offset / distance, false, edge, 0, 1 / distance};
}

Proximity segmentProximity(const Vec3& from, const Vec3& to, const Vec3& point, double thickness) {
  const Vec3 span = to - from;
  const double along = dot(point - from, span);
  const double spanSquared = dot(span, span);
  if (along <= 0) return roundProximity(point - from, {}, thickness);
  if (along >= spanSquared) return roundProximity(point - to, {}, thickness);
  return roundProximity(point - from - span * (along / spanSquared), span / std::sqrt(spanSquared),
                        thickness);
}

Proximity proximity(const Plane& plane, const Vec3& point) {
  return {dot(point - plane.point, plane.normal), plane.normal, true};
}

Proximity proximity(const Capsule& capsule, const Vec3& point) {
  return segmentProximity(capsule.from, capsule.to, point, capsule.radius);
}

Proximity proximity(const SolidBox& box, const Vec3& point) {
  const Vec3 local = toLocal(box.axes, point - box.center);
  Vec3 beyond;
  int farthest = 0;
  for (int i = 0; i < 3; ++i) {
    beyond[i] = std::abs(local[i]) - box.halfSize[i];
    if (beyond[i] > beyond[farthest]) farthest = i;
  }
  Vec3 offset;
  Vec3 edge;
  int outside = 0;
  for (int i = 0; i < 3; ++i) {
    if (beyond[i] > kFaceMargin) {
      offset[i] = std::copysign(beyond[i], local[i]);
      ++outside;
    } else {
      edge[i] = 1;
    }
  }
  if (outside > 1) return roundProximity(toWorld(box.axes, offset), toWorld(box.axes, edge), 0);
  Vec3 normal;
  normal[farthest] = local[farthest] < 0 ? -1 : 1;
  return {beyond[farthest], toWorld(box.axes, normal), true};
}

// `local` is the point in the ring's axes, and `radial` its distance from the axis along `outward`.
Proximity torusProximity(const Ring& ring, const Vec3& local, const Vec3& outward, double radial) {
  const double across = radial - ring.radius;
  const double distance = std::sqrt(across * across + local.z * local.z);
  if (distance == 0) return {-ring.tubeRadius, ring.axes.z};
  const double inverse = 1 / distance;
  const double outwardPart = across * inverse;
  return {distance - ring.tubeRadius,
          toWorld(ring.axes, Vec3{outward.x * outwardPart, outward.y * outwardPart, local.z * inverse}),
          false,
          toWorld(ring.axes, Vec3{-outward.y, outward.x, 0}),
          outwardPart / std::max(radial, 1e-12),
          inverse};
}

Proximity nearestTorusProximity(const Ring& ring, const Vec3& local) {
  const double radial = std::sqrt(local.x * local.x + local.y * local.y);
  const Vec3 outward = radial > 0 ? Vec3(local.x / radial, local.y / radial, 0) : kUnitX;
  return torusProximity(ring, local, outward, radial);
}

Proximity proximity(const Ring& ring, const Vec3& point) {
  return nearestTorusProximity(ring, toLocal(ring.axes, point - ring.center));
}

Proximity proximity(const Bore& bore, const Vec3& point) {
  const Vec3 local = toLocal(bore.lip.axes, point - bore.lip.center);
  if (local.z > 0) return nearestTorusProximity(bore.lip, local);
  Proximity side = nearestTorusProximity(bore.lip, {local.x, local.y, 0});
  side.curveAcross = 0;
  return side;
}

// In the half plane through the axis, the wall is a segment. The arguments are those of torusProximity.
Proximity wallProximity(const Tube& tube, const Vec3& local, const Vec3& outward, double radial) {
  const Vec2 wall(tube.toRadius - tube.radius, tube.length);
  const Vec2 start(radial - tube.radius, local.z);
  const double share = dot(start, wall) / dot(wall, wall);
  const bool atRim = share < 0 || share > 1;
  const Vec2 side = Vec2(wall.y, -wall.x) / length(wall);
  const Vec2 offset = share > 1 ? start - wall : start;
  const double distance = atRim ? length(offset) : std::abs(dot(start, side));
  const Vec2 normal = atRim ? offset / distance : dot(start, side) < 0 ? -side : side;
  return {distance,
          toWorld(tube.axes, Vec3{outward.x * normal.x, outward.y * normal.x, normal.y}),
          false,
          toWorld(tube.axes, Vec3{-outward.y, outward.x, 0}),
          normal.x / std::max(radial, 1e-12),
          atRim ? 1 / distance : 0};
}

double extentOf(const Plane& plane, const Vec3& direction) {
  const Vec3 tilt = direction - plane.normal;
  return dot(tilt, tilt) < 1e-24 ? dot(plane.point, direction) : kInfinity;
}

double extentOf(const SolidBox& box, const Vec3& direction) {
  const Vec3 local = toLocal(box.axes, direction);
  return dot(box.center, direction) +
         dot({std::abs(local.x), std::abs(local.y), std::abs(local.z)}, box.halfSize);
}

double extentOf(const Capsule& capsule, const Vec3& direction) {
  return std::max(dot(capsule.from, direction), dot(capsule.to, direction)) + capsule.radius;
}

double extentOf(const Ring& ring, const Vec3& direction) {
  return dot(ring.center, direction) + ring.radius * length(tangentPart(direction, ring.axes.z)) +
         ring.tubeRadius;
}

double extentOf(const Bore& bore, const Vec3& direction) {
  return dot(direction, bore.lip.axes.z) < 0 ? kInfinity : extentOf(bore.lip, direction);
}

double extentOf(const Tube& tube, const Vec3& direction) {
  return std::max(extentOf(tube.rim(false), direction), extentOf(tube.rim(true), direction));
}

double extentOf(const Facet& facet, const Vec3& direction) {
  double most = -kInfinity;
  for (int i = 0; i < facet.count; ++i) most = std::max(most, dot(facet.corners[i], direction));
  return most;
}

template <class Form>
Bounds boundsOfForm(const Form& form) {
  return {{-extentOf(form, -kUnitX), -extentOf(form, -kUnitY), -extentOf(form, -kUnitZ)},
          {extentOf(form, kUnitX), extentOf(form, kUnitY), extentOf(form, kUnitZ)}};
}

// Noise on a scene has these found for every run.
Bounds boundsOfForm(const SolidBox& box) {
  if (!box.axes.aligned) return boundsOfForm<SolidBox>(box);
  return {box.center - box.halfSize, box.center + box.halfSize};
}
Bounds boundsOfForm(const Ring& ring) {
  if (!ring.axes.aligned) return boundsOfForm<Ring>(ring);
  const Vec3 reach(ring.radius, ring.radius, 0);
  return {ring.center - reach - ring.tubeRadius, ring.center + reach + ring.tubeRadius};
}

}  // namespace

LocalAxes axesAbout(const Vec3& unitZ) {
  const Vec3 x = perpendicular(unitZ);
  return {x, cross(unitZ, x), unitZ, unitZ == kUnitZ};
}

Solid solidOf(const Shape& shape) {
  if (const auto* box = std::get_if<Box>(&shape)) {
    const auto& [x, y, z] = box->axes;
    return SolidBox{box->center, box->halfSize, {x, y, z, x == kUnitX && y == kUnitY && z == kUnitZ}};
  }
  if (const auto* sphere = std::get_if<Sphere>(&shape))
    return Capsule{sphere->center, sphere->center, sphere->radius};
  if (const auto* torus = std::get_if<Torus>(&shape))
    return Ring{torus->center, torus->radius, torus->tubeRadius, axesAbout(torus->axis)};
  if (const auto* capsule = std::get_if<Capsule>(&shape)) return *capsule;
  return std::get<Plane>(shape);
}

std::optional<Facet> makeFacet(std::span<const Vec3> corners) {
  // Twice the area is the cross product of the diagonals; a triangle's last corner serves for both.
  const Vec3 first = corners[2] - corners[0];
  const Vec3 second = corners.back() - corners[1];
  const Vec3 area = cross(first, second);
  const double size = length(area);
  if (!(size > 1e-12 * (dot(first, first) + dot(second, second)))) return std::nullopt;
  const Vec3 normal = area / size;
  const auto inward = [&](int from, int to) {
    return unitOr(cross(normal, corners[to] - corners[from]), Vec3{});
  };
  const bool four = corners.size() == 4;
  return Facet{four ? 4 : 3,
               {corners[0], corners[1], corners[2], four ? corners[3] : Vec3{}},
               {inward(0, 1), inward(1, 2), inward(2, four ? 3 : 0), four ? inward(3, 0) : Vec3{}},
               normal};
}

[[gnu::flatten]] Proximity proximity(const Facet& facet, const Vec3& point) {
  Proximity nearest{kInfinity};
  for (int i = 0; i < facet.count; ++i) {
    if (dot(point - facet.corners[i], facet.inward[i]) >= -kFaceMargin) continue;
    const Proximity edge =
        segmentProximity(facet.corners[i], facet.corners[i + 1 == facet.count ? 0 : i + 1], point, 0);
    if (edge.distance < nearest.distance) nearest = edge;
  }
  if (nearest.distance < kInfinity) return nearest;
  const double height = dot(point - facet.corners[0], facet.normal);
  return {std::abs(height), height < 0 ? -facet.normal : facet.normal, true};
}

Proximity proximity(const Solid& solid, const Vec3& point) {
  return std::visit([&](const auto& form) { return proximity(form, point); }, solid);
}

Proximity proximity(const Tube& tube, const Vec3& point) {
  const Vec3 local = toLocal(tube.axes, point - tube.from);
  const Vec3 across(local.x, local.y, 0);
  return wallProximity(tube, local, unitOr(across, kUnitX), length(across));
}

Ring circleOf(const Solid& solid) {
  if (const auto* tube = std::get_if<Tube>(&solid)) return tube->rim(false);
  const auto* bore = std::get_if<Bore>(&solid);
  return bore != nullptr ? bore->lip : std::get<Ring>(solid);
}

Proximity sideProximity(const Solid& solid, const Vec3& point, const Vec3& outward) {
  const Ring ring = circleOf(solid);
  const Vec3 local = toLocal(ring.axes, point - ring.center);
  const auto* tube = std::get_if<Tube>(&solid);
  Proximity part = tube != nullptr ? wallProximity(*tube, local, outward, dot(local, outward))
                                   : torusProximity(ring, local, outward, dot(local, outward));
  part.curveAlong = 0;
  return part;
}

double extent(const Solid& solid, const Vec3& direction) {
  return std::visit([&](const auto& form) { return extentOf(form, direction); }, solid);
}

Bounds boundsOf(const Solid& solid) {
  return std::visit([](const auto& form) { return boundsOfForm(form); }, solid);
}

TriangleMesh meshOf(const Tube& tube) {
  TriangleMesh mesh;
  for (const Ring& rim : {tube.rim(false), tube.rim(true)}) {
    const std::vector<Vec3> circle =
        circlePoints(rim.center, rim.radius * rim.axes.x, rim.radius * rim.axes.y);
    mesh.vertices.insert(mesh.vertices.end(), circle.begin(), circle.end());
  }
  const auto sides = static_cast<std::uint32_t>(mesh.vertices.size() / 2);
  for (std::uint32_t i = 0; i < sides; ++i) {
    const std::uint32_t next = (i + 1) % sides;
    if (tube.radius > 0) mesh.triangles.push_back({i, next, sides + next});
    if (tube.toRadius > 0) mesh.triangles.push_back({i, sides + next, sides + i});
  }
  return mesh;
}

}  // namespace carom
