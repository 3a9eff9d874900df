#include "geometry/shapes.hpp"

namespace carom {

Box turnedBox(const Vec3& center, const Vec3& size, const Quat& orientation) {
  return {center,
          size * 0.5,
          {rotate(orientation, kUnitX), rotate(orientation, kUnitY), rotate(orientation, kUnitZ)}};
}

void addPolygon(TriangleMesh& mesh, std::span<const Vec3> corners) {
  const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), corners.begin(), corners.end());
  for (std::uint32_t i = 2; i < corners.size(); ++i)
    mesh.triangles.push_back({first, first + i - 1, first + i});
}

std::vector<Vec3> circlePoints(const Vec3& center, const Vec3& x, const Vec3& y) {
  constexpr int kSides = 48;
  std::vector<Vec3> points(kSides);
  for (int i = 0; i < kSides; ++i) {
    const SinCos angle = sinCosDeg(360.0 * i / kSides);
    points[i] = center + angle.cos * x + angle.sin * y;
  }
  return points;
}

TriangleMesh placedMesh(TriangleMesh mesh, const MeshPlacement& placement) {
  for (Vec3& vertex : mesh.vertices) vertex = placement.toWorld(vertex);
  return mesh;
}

}  // namespace carom
