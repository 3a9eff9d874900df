#include <cmath>
#include <numbers>

#include "catch.hpp"
#include "commands/export/meshed_scene.hpp"

namespace carom {
namespace {

// By the divergence theorem. It is right only for a closed surface whose faces all turn outwards.
double volumeOf(const Shape& shape) {
  const TriangleMesh mesh = tessellate(shape, 1).mesh;
  double volume = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    volume += dot(mesh.vertices[a], cross(mesh.vertices[b], mesh.vertices[c])) / 6;
  return volume;
}

TEST_CASE("a solid's triangles enclose its volume, less what the chords cut off") {
  constexpr double kPi = std::numbers::pi;
  const Vec3 center{3, -2, 5};
  CHECK(volumeOf(turnedBox(center, {1, 2, 3}, turnDeg(kUnitX, 30))) == Approx(6));
  for (const double share : {volumeOf(Sphere{center, 2}) / (32 * kPi / 3),
                             volumeOf(Capsule{center, center + Vec3(0, 3, 4), 1}) / (5 * kPi + 4 * kPi / 3),
                             volumeOf(Torus{center, kUnitX, 2, 0.5}) / (kPi * kPi)}) {
    CHECK(share > 0.95);
    CHECK(share < 1);
  }
}

TEST_CASE("a sphere's vertices lie on it, and their normals point from its centre") {
  const Sphere sphere{{1, 2, 3}, 0.5};
  const Tessellation surface = tessellate(sphere, 1);
  REQUIRE(surface.normals.size() == surface.mesh.vertices.size());
  for (std::size_t i = 0; i < surface.normals.size(); ++i)
    CHECK(length(surface.mesh.vertices[i] - sphere.center - 0.5 * surface.normals[i]) < 1e-12);
}

TEST_CASE("a plane becomes a square that faces along its normal") {
  const Vec3 normal{0.6, 0, 0.8};
  const TriangleMesh mesh = tessellate(Plane{{1, 1, 1}, normal}, 3).mesh;
  Vec3 area;
  for (const auto& [a, b, c] : mesh.triangles)
    area = area + cross(mesh.vertices[b] - mesh.vertices[a], mesh.vertices[c] - mesh.vertices[a]) / 2.0;
  CHECK(length(area - 36.0 * normal) < 1e-12);
}

}  // namespace
}  // namespace carom
