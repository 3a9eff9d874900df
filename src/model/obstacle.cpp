#include "model/obstacle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "levels/obj.hpp"
#include "model/common.hpp"
#include "support/error.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostObstacles = 200'000;
constexpr std::array<std::string_view, 6> kShapes{"box", "mesh", "plane", "sphere", "capsule", "torus"};
constexpr std::array<std::string_view, 2> kUpAxes{"y", "z"};

void declareShape(Fields& f, Obstacle& o) {
  switch (o.shape) {
    case Obstacle::kBox:
      f.number("center", o.center, kCoordinate, "Its middle.");
      f.number("size", o.size, kLength, "Its sides along its own x, y and z.");
      f.number("yaw_deg", o.yawDeg, kAngle, "Turn about z, applied first.");
      f.number("pitch_deg", o.pitchDeg, kAngle,
               "Turn about its own y, right-handed: positive lowers its +x end.");
      f.number("roll_deg", o.rollDeg, kAngle, "Turn about its own x, applied last.");
      break;
    case Obstacle::kMesh:
      f.value("file", o.file, "A Wavefront OBJ file. Its faces are two-sided and have no thickness.");
      f.word("up", o.up, kUpAxes, "The file's upward axis. With y, its x, y, z become x, -z, y.");
      f.number("scale", o.scale, {"", 1e-6, 1e6}, "Metres for each unit of the file.");
      f.number("position", o.center, kCoordinate, "Where the file's origin goes.");
      f.number("yaw_deg", o.yawDeg, kAngle, "Turn about z.");
      break;
    case Obstacle::kPlane:
      f.number("point", o.center, kCoordinate, "A point on it.");
      f.number("normal", o.axis, kDirection, "Points to the open side; behind it is solid.");
      break;
    case Obstacle::kSphere:
      f.number("center", o.center, kCoordinate, "Its middle.");
      f.number("radius", o.radius, kLength, "Its radius.");
      break;
    case Obstacle::kCapsule:
      f.number("from", o.center, kCoordinate, "One end of its axis.");
      f.number("to", o.to, kCoordinate, "The other end.");
      f.number("radius", o.radius, kLength, "Its radius.");
      break;
    default:
      f.number("center", o.center, kCoordinate, "Its middle.");
      f.number("axis", o.axis, kDirection, "The direction through its hole.");
      f.number("radius", o.radius, kLength, "From its middle to the middle of the tube.");
      f.number("tube_radius", o.tubeRadius, kLength, "The tube's radius.");
  }
}

const InputFile& meshFile(const Obstacle& o, std::size_t index) {
  if (o.file.content) return *o.file.content;
  throw BadValue(fmt::format("obstacles.{}.file", index), "is missing; a mesh needs the name of an OBJ file");
}

MeshPlacement placementOf(const Obstacle& o, std::size_t index, const Bounds& inFile) {
  const double farthest = o.scale * std::max(length(inFile.low), length(inFile.high));
  if (!inFile.empty() && !(farthest <= 10 * kCoordinate.max)) {
    throw BadValue(fmt::format("obstacles.{}.scale", index),
                   fmt::format("makes {} reach {:g} m from its origin; at most {:g} is allowed", o.file.name,
                               farthest, 10 * kCoordinate.max));
  }
  return {o.up == 0, o.scale, sinCosDeg(o.yawDeg), o.center};
}

MeshTree readMeshTree(const InputFile& file) { return MeshTree(readObj(file)); }

}  // namespace

void declareObstacles(Fields& fields, std::vector<Obstacle>& obstacles, ObstacleUse use) {
  fields.list(
      "obstacles", obstacles, kMostObstacles, "Fixed shapes in the way.", [use](Fields& f, Obstacle& o) {
        f.value("name", o.name, "Its name in the events; by default obstacle.INDEX.");
        f.word("shape", o.shape, std::span(kShapes).first(use == ObstacleUse::Kart ? 2 : kShapes.size()),
               "Its form, which decides the other keys.", true);
        declareShape(f, o);
        if (use == ObstacleUse::Kart) return;
        f.number("restitution", o.restitution, kFraction, "Share of the closing speed that a bounce keeps.");
        f.number("friction", o.friction, kFriction, "Coulomb friction coefficient.");
        f.number("rolling", o.rolling, kRolling,
                 "Rolling resistance, as a share of the normal acceleration.");
        if (use == ObstacleUse::Shot) f.value("foul", o.foul, "Whether a touch ends the run as a foul.");
      });
}

std::string obstacleName(const Obstacle& obstacle, std::size_t index) {
  return obstacle.name.empty() ? fmt::format("obstacle.{}", index) : obstacle.name;
}

Shape obstacleShape(const Obstacle& o, std::size_t index) {
  const auto path = [index](std::string_view key) { return fmt::format("obstacles.{}.{}", index, key); };
  switch (o.shape) {
    case Obstacle::kBox:
      return turnedBox(o.center, o.size, yawPitchRollDeg(o.yawDeg, o.pitchDeg, o.rollDeg));
    case Obstacle::kMesh: {
      const auto mesh = meshFile(o, index).parsed(readObj);
      Bounds bounds;
      for (const Vec3& vertex : mesh->vertices) bounds.add(vertex);
      return std::make_shared<const TriangleMesh>(placedMesh(*mesh, placementOf(o, index, bounds)));
    }
    case Obstacle::kPlane:
      return Plane{o.center, requireDirection(o.axis, path("normal"))};
    case Obstacle::kSphere:
      return Sphere{o.center, o.radius};
    case Obstacle::kCapsule:
      return Capsule{o.center, o.to, o.radius};
    default:
      return Torus{o.center, requireDirection(o.axis, path("axis")), o.radius, o.tubeRadius};
  }
}

MeshInstance obstacleMesh(const Obstacle& o, std::size_t index) {
  auto tree = meshFile(o, index).parsed(readMeshTree);
  const MeshPlacement placement = placementOf(o, index, tree->bounds);
  return {std::move(tree), placement};
}

}  // namespace carom
