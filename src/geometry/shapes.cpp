#include "geometry/shapes.hpp"

#include "math/trig.hpp"

namespace carom {

Box turnedBox(const Vec3& center, const Vec3& size, const Quat& orientation) {
  return {center,
          size * 0.5,
          {rotate(orientation, kUnitX), rotate(orientation, kUnitY), rotate(orientation, kUnitZ)}};
}

TriangleMesh placedMesh(const TriangleMesh& mesh, bool yIsUp, double scale, double yawDeg,
                        const Vec3& position) {
  const SinCos yaw = sinCosDeg(yawDeg);
  TriangleMesh placed = mesh;
  for (Vec3& vertex : placed.vertices) {
    const Vec3 v = (yIsUp ? Vec3{vertex.x, -vertex.z, vertex.y} : vertex) * scale;
    vertex = position + Vec3{yaw.cos * v.x - yaw.sin * v.y, yaw.sin * v.x + yaw.cos * v.y, v.z};
  }
  return placed;
}

}  // namespace carom
