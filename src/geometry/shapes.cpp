#include "geometry/shapes.hpp"

namespace carom {

Box turnedBox(const Vec3& center, const Vec3& size, const Quat& orientation) {
  return {center,
          size * 0.5,
          {rotate(orientation, kUnitX), rotate(orientation, kUnitY), rotate(orientation, kUnitZ)}};
}

TriangleMesh placedMesh(TriangleMesh mesh, const MeshPlacement& placement) {
  for (Vec3& vertex : mesh.vertices) vertex = placement.toWorld(vertex);
  return mesh;
}

}  // namespace carom
