#pragma once

#include <memory>

#include "geometry/bounds_tree.hpp"

namespace carom {

// With no more triangles than this, it pays to keep what follows from their corners.
inline constexpr std::size_t kSmallMesh = 512;

// A mesh and its tree, in the file's own coordinates, so that every thread and every placement shares one.
// A face is a triangle by its place in the tree.
struct MeshTree {
  explicit MeshTree(TriangleMesh source);

  // False only if the ball is certain to stay clear of the face's plane. It is far quicker than a facet.
  bool mayReach(std::uint32_t face, const PathBound<Vec3>& path, double time) const {
    const FacePlane plane = planes_.empty() ? planeOf(face) : planes_[face];
    const double height = dot(path.position - corners[face][0], plane.area);
    return mayReachPlane(std::copysign(1.0, height) * plane.area, plane.size, std::abs(height), path, time);
  }

  // True only if the face is farther than `distance` from the point. This too is quicker than making a facet.
  bool isBeyond(std::uint32_t face, const Vec3& point, double distance) const {
    const auto& [a, b, c] = corners[face];
    const Vec3 area = cross(b - a, c - a);
    const double left = 1.001 * square(distance) * dot(area, area) - square(dot(point - a, area));
    const auto isPast = [&](const Vec3& from, const Vec3& edge) {
      const double depth = lesser(dot(point - from, cross(area, edge)), 0.0);
      return square(depth) > left * dot(edge, edge);
    };
    return isPast(a, b - a) || isPast(b, c - b) || isPast(c, a - c);
  }

  std::size_t groupOf(std::uint32_t triangle) const;  // in a mesh that has groups

  TriangleMesh mesh;
  BoundsTree tree;
  std::vector<std::array<Vec3, 3>> corners;  // of each face; in a large mesh, its vertices are slow to gather
  Bounds bounds;
  std::vector<Bounds> groupBounds;

 private:
  struct FacePlane {
    Vec3 area;    // along the normal
    double size;  // its length
  };
  FacePlane planeOf(std::uint32_t face) const {
    const auto& [a, b, c] = corners[face];
    const Vec3 area = cross(b - a, c - a);
    return {area, length(area)};
  }

  std::vector<FacePlane> planes_;  // of a small mesh
};

struct MeshInstance {
  std::shared_ptr<const MeshTree> shared;
  MeshPlacement placement;

  Bounds bounds() const { return inWorld(shared->bounds); }
  Bounds inWorld(const Bounds& inFile) const;
  std::optional<Facet> facet(std::uint32_t face) const;  // in the world
  Vec3 pointInFile(const Vec3& point) const { return vectorInFile(point - placement.position); }

  Vec3 vectorInFile(const Vec3& v) const {
    const SinCos& yaw = placement.yaw;
    Vec3 upright = Vec3(yaw.cos * v.x + yaw.sin * v.y, yaw.cos * v.y - yaw.sin * v.x, v.z);
    if (placement.scale != 1) upright /= placement.scale;
    if (placement.reshaped) upright = rotate(inverse(placement.tilt), upright) / placement.stretch;
    return placement.yIsUp ? Vec3(upright.x, upright.z, -upright.y) : upright;
  }

  PathBound<Vec3> pathInFile(const PathBound<Vec3>& path) const {
    return {pointInFile(path.position),
            vectorInFile(path.velocity),
            vectorInFile(path.acceleration),
            path.spread / placement.leastScale(),
            path.horizon,
            (path.radius + 2 * kTouchGap) / placement.leastScale()};
  }
};

}  // namespace carom
