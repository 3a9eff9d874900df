#pragma once
// Shapes as plain data. Lengths are in metres; normals and axes are unit vectors.

#include <array>
#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "math/rotation.hpp"

namespace carom {

struct Plane {  // solid behind its normal
  Vec3 point;
  Vec3 normal = kUnitZ;
};

struct Box {
  Vec3 center;
  Vec3 halfSize;
  std::array<Vec3, 3> axes{kUnitX, kUnitY, kUnitZ};
};

struct Sphere {
  Vec3 center;
  double radius = 0;
};

struct Capsule {
  Vec3 from;
  Vec3 to;
  double radius = 0;
};

struct Torus {
  Vec3 center;
  Vec3 axis = kUnitZ;
  double radius = 0;  // to the middle of the tube
  double tubeRadius = 0;
};

struct TriangleMesh {  // two-sided faces with no thickness
  std::vector<Vec3> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};
using SharedMesh = std::shared_ptr<const TriangleMesh>;

using Shape = std::variant<Plane, Box, Sphere, Capsule, Torus, SharedMesh>;

Box turnedBox(const Vec3& center, const Vec3& size, const Quat& orientation);

// A mesh in a file's own axes and units, brought into the world: z made up, scaled, turned about z, then
// moved.
TriangleMesh placedMesh(const TriangleMesh& mesh, bool yIsUp, double scale, double yawDeg,
                        const Vec3& position);

}  // namespace carom
