#pragma once

#include <memory>

#include "geometry/bounds_tree.hpp"

namespace carom {

// With no more triangles than this, it pays to keep what follows from their corners.
inline constexpr std::size_t kSmallMesh = 512;

// A mesh and its tree, in the file's own coordinates, so that every thread and every placement shares one.
struct MeshTree {
  explicit MeshTree(TriangleMesh source);

  // False only if the ball is certain to stay clear of the triangle's plane. It is far quicker than a facet.
  bool mayReach(std::uint32_t triangle, const PathBound<Vec3>& path, double time) const {
    const FacePlane plane = planes_.empty() ? planeOf(triangle) : planes_[triangle];
    const double height = dot(path.position - plane.corner, plane.area);
    return mayReachPlane(std::copysign(1.0, height) * plane.area, plane.size, std::abs(height), path, time);
  }

  std::size_t groupOf(std::uint32_t triangle) const;  // in a mesh that has groups

  TriangleMesh mesh;
  BoundsTree tree;
  Bounds bounds;
  std::vector<Bounds> groupBounds;

 private:
  struct FacePlane {
    Vec3 corner;
    Vec3 area;    // along the normal
    double size;  // its length
  };
  FacePlane planeOf(std::uint32_t triangle) const;

  std::vector<FacePlane> planes_;  // of a small mesh
};

struct MeshInstance {
  std::shared_ptr<const MeshTree> shared;
  MeshPlacement placement;

  Bounds bounds() const { return inWorld(shared->bounds); }
  Bounds inWorld(const Bounds& inFile) const;
  std::optional<Facet> facet(std::uint32_t triangle) const;  // in the world
  Vec3 pointInFile(const Vec3& point) const { return vectorInFile(point - placement.position); }
  Vec3 vectorInFile(const Vec3& v) const;
  PathBound<Vec3> pathInFile(const PathBound<Vec3>& path) const;
};

}  // namespace carom
