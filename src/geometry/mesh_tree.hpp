#pragma once

#include <memory>

#include "geometry/bounds_tree.hpp"

namespace carom {

// A mesh and its tree, in the file's own coordinates, so that every thread and every placement shares one.
struct MeshTree {
  explicit MeshTree(TriangleMesh source);

  // False only if the ball is certain to stay clear of the triangle's plane. It is far quicker than a facet.
  bool mayReach(std::uint32_t triangle, const PathBound<Vec3>& path, double time) const;

  std::size_t groupOf(std::uint32_t triangle) const;  // in a mesh that has groups

  TriangleMesh mesh;
  BoundsTree tree;
  Bounds bounds;
  std::vector<Bounds> groupBounds;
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
