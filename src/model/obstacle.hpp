#pragma once
// The `obstacles` list, which the ball kinds and the kart share.

#include <string>
#include <vector>

#include "geometry/mesh_tree.hpp"
#include "model/fields.hpp"

namespace carom {

struct Obstacle {
  enum Form { kBox, kMesh, kPlane, kSphere, kCapsule, kTorus };
  std::string name;
  int shape = kBox;
  double restitution = 0.5;
  double friction = 0.5;
  double rolling = 0;
  bool foul = false;
  Vec3 center;               // m; a plane's point, a capsule's start, a mesh's position
  Vec3 to{0, 0, 1};          // m
  Vec3 axis = kUnitZ;        // a plane's normal, a torus's axis
  Vec3 size{1, 1, 1};        // m
  double radius = 0.5;       // m
  double tubeRadius = 0.01;  // m
  double yawDeg = 0;
  double pitchDeg = 0;
  double rollDeg = 0;
  FileName file;
  int up = 0;  // 0 is y, 1 is z
  double scale = 1;
};

// Only a single shot can end in a foul. A kart meets only boxes and meshes, and has no use for a surface.
enum class ObstacleUse { Shot, Ball, Kart };

void declareObstacles(Fields& fields, std::vector<Obstacle>& obstacles, ObstacleUse use);

// Its `name`, or else `obstacle.INDEX`.
std::string obstacleName(const Obstacle& obstacle, std::size_t index);

// Its shape in the world. Throws BadValue, or InputError for a bad mesh file.
Shape obstacleShape(const Obstacle& obstacle, std::size_t index);

// A mesh obstacle with its tree, which is built once for each file.
MeshInstance obstacleMesh(const Obstacle& obstacle, std::size_t index);

}  // namespace carom
