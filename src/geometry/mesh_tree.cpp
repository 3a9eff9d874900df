#include "geometry/mesh_tree.hpp"

#include <utility>

namespace carom {

MeshTree::MeshTree(TriangleMesh source) : mesh(std::move(source)) {
  std::vector<Bounds> triangles(mesh.triangles.size());
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    for (const std::uint32_t vertex : mesh.triangles[i]) triangles[i].add(mesh.vertices[vertex]);
    bounds.add(triangles[i]);
  }
  tree = BoundsTree(triangles, 2);
}

bool MeshTree::mayReach(std::uint32_t triangle, const PathBound<Vec3>& path, double time) const {
  const auto corner = [&](int i) { return mesh.vertices[mesh.triangles[triangle][i]]; };
  const Vec3 area = cross(corner(1) - corner(0), corner(2) - corner(0));
  const double height = dot(path.position - corner(0), area);
  return mayReachPlane(std::copysign(1.0, height) * area, length(area), std::abs(height), path, time);
}

Bounds MeshInstance::bounds() const {
  const auto& [low, high] = shared->bounds;
  Bounds world;
  for (int i = 0; i < 8 && !shared->bounds.empty(); ++i) {
    world.add(placement.toWorld({i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z}));
  }
  return world;
}

std::optional<Facet> MeshInstance::facet(std::uint32_t triangle) const {
  const TriangleMesh& mesh = shared->mesh;
  const auto corner = [&](int i) { return placement.toWorld(mesh.vertices[mesh.triangles[triangle][i]]); };
  return makeFacet(std::array{corner(0), corner(1), corner(2)});
}

Vec3 MeshInstance::vectorInFile(const Vec3& v) const {
  const SinCos& yaw = placement.yaw;
  const Vec3 upright =
      Vec3(yaw.cos * v.x + yaw.sin * v.y, yaw.cos * v.y - yaw.sin * v.x, v.z) / placement.scale;
  return placement.yIsUp ? Vec3(upright.x, upright.z, -upright.y) : upright;
}

PathBound<Vec3> MeshInstance::pathInFile(const PathBound<Vec3>& path) const {
  return {pointInFile(path.position),
          vectorInFile(path.velocity),
          vectorInFile(path.acceleration),
          path.spread / placement.scale,
          path.horizon,
          (path.radius + 2 * kTouchGap) / placement.scale};
}

}  // namespace carom
