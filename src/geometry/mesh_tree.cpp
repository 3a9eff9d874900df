#include "geometry/mesh_tree.hpp"

#include <algorithm>
#include <utility>

namespace carom {

MeshTree::MeshTree(TriangleMesh source) : mesh(std::move(source)), groupBounds(mesh.groups.size()) {
  std::vector<Bounds> triangles(mesh.triangles.size());
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    for (const std::uint32_t vertex : mesh.triangles[i]) triangles[i].add(mesh.vertices[vertex]);
    bounds.add(triangles[i]);
    if (!mesh.groups.empty()) groupBounds[groupOf(static_cast<std::uint32_t>(i))].add(triangles[i]);
  }
  tree = BoundsTree(triangles, 2);
  if (triangles.size() > kSmallMesh) return;
  for (std::uint32_t i = 0; i < triangles.size(); ++i) planes_.push_back(planeOf(i));
}

std::size_t MeshTree::groupOf(std::uint32_t triangle) const {
  const auto after = std::partition_point(mesh.groups.begin() + 1, mesh.groups.end(),
                                          [&](const auto& group) { return group.firstTriangle <= triangle; });
  return static_cast<std::size_t>(after - mesh.groups.begin()) - 1;
}

MeshTree::FacePlane MeshTree::planeOf(std::uint32_t triangle) const {
  const auto corner = [&](int i) { return mesh.vertices[mesh.triangles[triangle][i]]; };
  const Vec3 area = cross(corner(1) - corner(0), corner(2) - corner(0));
  return {corner(0), area, length(area)};
}

Bounds MeshInstance::inWorld(const Bounds& inFile) const {
  Bounds world;
  for (int i = 0; i < 8 && !inFile.empty(); ++i) world.add(placement.toWorld(inFile.corner(i)));
  return world;
}

std::optional<Facet> MeshInstance::facet(std::uint32_t triangle) const {
  const TriangleMesh& mesh = shared->mesh;
  const auto corner = [&](int i) { return placement.toWorld(mesh.vertices[mesh.triangles[triangle][i]]); };
  return makeFacet(std::array{corner(0), corner(1), corner(2)});
}

Vec3 MeshInstance::vectorInFile(const Vec3& v) const {
  const SinCos& yaw = placement.yaw;
  Vec3 upright = Vec3(yaw.cos * v.x + yaw.sin * v.y, yaw.cos * v.y - yaw.sin * v.x, v.z);
  if (placement.scale != 1) upright /= placement.scale;
  if (placement.reshaped) upright = rotate(inverse(placement.tilt), upright) / placement.stretch;
  return placement.yIsUp ? Vec3(upright.x, upright.z, -upright.y) : upright;
}

PathBound<Vec3> MeshInstance::pathInFile(const PathBound<Vec3>& path) const {
  return {pointInFile(path.position),
          vectorInFile(path.velocity),
          vectorInFile(path.acceleration),
          path.spread / placement.leastScale(),
          path.horizon,
          (path.radius + 2 * kTouchGap) / placement.leastScale()};
}

}  // namespace carom
