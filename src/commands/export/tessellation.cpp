#include "commands/export/meshed_scene.hpp"

namespace carom {
namespace {

constexpr std::uint32_t kAroundBall = 32;
constexpr std::uint32_t kPoleToEquator = 8;
constexpr std::uint32_t kAroundRing = 64;
constexpr std::uint32_t kAroundTube = 12;

// One point of an outline in a half-plane through the axis: x is away from the axis, y along it.
struct OutlinePoint {
  Vec2 place;  // m
  Vec2 normal;
};

Vec2 towardDeg(double degrees) {
  const SinCos angle = sinCosDeg(degrees);
  return {angle.cos, angle.sin};
}

// Spins an anticlockwise outline about an axis. A point on the axis stays one vertex.
Tessellation revolve(const std::vector<OutlinePoint>& outline, bool closed, const Vec3& origin,
                     const Vec3& axis, std::uint32_t steps) {
  const Vec3 u = perpendicular(axis);
  const Vec3 v = cross(axis, u);
  Tessellation result;
  std::vector<std::uint32_t> starts;
  for (const OutlinePoint& point : outline) {
    starts.push_back(static_cast<std::uint32_t>(result.normals.size()));
    for (std::uint32_t i = 0; i < (point.place.x == 0 ? 1 : steps); ++i) {
      const Vec2 turn = towardDeg(360.0 * i / steps);
      const Vec3 outward = turn.x * u + turn.y * v;
      result.mesh.vertices.push_back(origin + point.place.x * outward + point.place.y * axis);
      result.normals.push_back(point.normal.x * outward + point.normal.y * axis);
    }
  }
  const auto vertex = [&](std::size_t ring, std::uint32_t i) {
    ring %= outline.size();
    return starts[ring] + (outline[ring].place.x == 0 ? 0 : i % steps);
  };
  for (std::size_t ring = 0; ring < outline.size() - (closed ? 0 : 1); ++ring) {
    for (std::uint32_t i = 0; i < steps; ++i) {
      const std::array quad{vertex(ring, i), vertex(ring, i + 1), vertex(ring + 1, i + 1),
                            vertex(ring + 1, i)};
      if (quad[0] != quad[1]) result.mesh.triangles.push_back({quad[0], quad[1], quad[2]});
      if (quad[2] != quad[3]) result.mesh.triangles.push_back({quad[0], quad[2], quad[3]});
    }
  }
  return result;
}

struct Tessellator {
  double planeReach;

  Tessellation operator()(const Plane& plane) const {
    const Vec3 u = perpendicular(plane.normal) * planeReach;
    const Vec3 v = cross(plane.normal, u);
    const Vec3& p = plane.point;
    return {{{p - u - v, p + u - v, p + u + v, p - u + v}, {{0, 1, 2}, {0, 2, 3}}}};
  }

  // Bit i of a corner's number is its side along axis i.
  Tessellation operator()(const Box& box) const {
    Tessellation result;
    for (int corner = 0; corner < 8; ++corner) {
      Vec3 place = box.center;
      for (int i = 0; i < 3; ++i)
        place += box.axes[i] * ((corner >> i) % 2 ? box.halfSize[i] : -box.halfSize[i]);
      result.mesh.vertices.push_back(place);
    }
    result.mesh.triangles = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                             {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
    return result;
  }

  Tessellation operator()(const Sphere& sphere) const {
    return (*this)(Capsule{sphere.center, sphere.center, sphere.radius});
  }

  Tessellation operator()(const Capsule& capsule) const {
    const double height = length(capsule.to - capsule.from);
    std::vector<OutlinePoint> outline;
    for (std::uint32_t i = 0; i <= 2 * kPoleToEquator; ++i) {
      const Vec2 normal = towardDeg(90.0 * i / kPoleToEquator - 90);
      if (i <= kPoleToEquator) outline.push_back({normal * capsule.radius, normal});
      if (i > kPoleToEquator || (i == kPoleToEquator && height > 0))
        outline.push_back({normal * capsule.radius + Vec2(0, height), normal});
    }
    return revolve(outline, false, capsule.from, unitOr(capsule.to - capsule.from, kUnitZ), kAroundBall);
  }

  Tessellation operator()(const Torus& torus) const {
    std::vector<OutlinePoint> outline;
    for (std::uint32_t i = 0; i < kAroundTube; ++i) {
      const Vec2 normal = towardDeg(360.0 * i / kAroundTube);
      outline.push_back({Vec2(torus.radius, 0) + normal * torus.tubeRadius, normal});
    }
    return revolve(outline, true, torus.center, torus.axis, kAroundRing);
  }

  Tessellation operator()(const SharedMesh& mesh) const { return {*mesh}; }
};

}  // namespace

Tessellation tessellate(const Shape& shape, double planeReach) {
  return std::visit(Tessellator{planeReach}, shape);
}

}  // namespace carom
