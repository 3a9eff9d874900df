// From the `obstacles` list to the ball engine's scene, and to pictures.

#include <fmt/core.h>

#include <map>
#include <set>
#include <string>
#include <utility>

#include "ball/shot/ball_setup.hpp"
#include "base/error.hpp"

namespace carom {
namespace {

// Gives each moving obstacle a name of its own in the frames.
class BodyNames {
 public:
  std::string next(const std::string& name) {
    std::string body = name;
    while (!taken_.insert(body).second) body = fmt::format("{}.{}", name, ++repeats_[name]);
    return body;
  }

 private:
  std::set<std::string> taken_{"ball", "camera"};
  std::map<std::string, int> repeats_;
};

double sizeOf(const Bounds& bounds) { return length(bounds.high - bounds.low); }

ball::Surface withMaterial(ball::Surface surface, const Material& material, double size) {
  surface.owner = std::exchange(surface.name, material.name);
  surface.restitution = material.restitution.value_or(surface.restitution);
  surface.friction = material.friction.value_or(surface.friction);
  surface.rolling = material.rolling.value_or(surface.rolling);
  surface.softness = material.softness.value_or(material.restitution ? 0 : surface.softness);
  surface.hazard = material.hazard.value_or(surface.hazard);
  surface.distinct = surface.distinct || surface.hazard;
  surface.size = size;
  return surface;
}

// Adds a surface for each material, and returns that of each of the mesh's groups.
std::vector<int> addMaterials(const Obstacle& obstacle, std::size_t index, const MeshInstance& mesh, int own,
                              ball::Scene& scene) {
  std::vector<int> ofGroup = materialsOfGroups(obstacle, index, mesh.shared->mesh);
  std::vector<Bounds> bounds(obstacle.materials.size());
  for (std::size_t group = 0; group < ofGroup.size(); ++group) {
    if (ofGroup[group] >= 0) bounds[ofGroup[group]].add(mesh.shared->groupBounds[group]);
    ofGroup[group] += own + 1;
  }
  for (std::size_t i = 0; i < bounds.size(); ++i)
    scene.addSurface(
        withMaterial(scene.surface(own), obstacle.materials[i], sizeOf(mesh.inWorld(bounds[i]))));
  return ofGroup;
}

void checkSpeed(const RigidMotion& motion, const Bounds& bounds, std::size_t index) {
  constexpr double kFastest = 1000;  // m/s
  const double speed = bounds.empty() ? 0 : motion.greatestSpeed(bounds);
  if (speed <= kFastest) return;
  throw BadValue(fmt::format("obstacles.{}.motion", index),
                 fmt::format("moves the shape at up to {:.4g} m/s; at most {} is allowed", speed, kFastest));
}

Shape shifted(Shape shape, const Vec3& shift) {
  std::visit(
      [&]<class Form>(Form& form) {
        if constexpr (std::is_same_v<Form, SharedMesh>) {
          form = std::make_shared<const TriangleMesh>(placedMesh(*form, {false, 1, {0, 1}, shift}));
        } else if constexpr (std::is_same_v<Form, Capsule>) {
          form = {form.from + shift, form.to + shift, form.radius};
        } else if constexpr (!std::is_same_v<Form, Plane>) {
          form.center += shift;
        }
      },
      shape);
  return shape;
}

Scenery::Part partOf(const std::string& name, bool hazard, std::string_view surface, Shape shape) {
  const std::string_view role = hazard || name.starts_with("water") ? "water"
                                : name.starts_with("sand")          ? "sand"
                                : surface.empty()                   ? "obstacle"
                                                                    : surface;
  return {name, std::string(role), std::move(shape)};
}

// A net or a post that names no surface bounces like the usual ground, but should not look like it.
bool isGround(const Shape& shape) {
  const Box* box = std::get_if<Box>(&shape);
  return std::holds_alternative<Plane>(shape) ||
         (box && box->halfSize.z < std::min(box->halfSize.x, box->halfSize.y));
}

// A part for each material, and one for the other faces.
void addByMaterial(const Obstacle& obstacle, std::size_t index, const TriangleMesh& whole, Scenery& scenery) {
  const std::vector<int> ofGroup = materialsOfGroups(obstacle, index, whole);
  std::vector<TriangleMesh> parts(obstacle.materials.size() + 1);
  for (std::size_t group = 0; group < ofGroup.size(); ++group) {
    const std::size_t end =
        group + 1 < ofGroup.size() ? whole.groups[group + 1].firstTriangle : whole.triangles.size();
    for (std::size_t i = whole.groups[group].firstTriangle; i < end; ++i) {
      const auto& [a, b, c] = whole.triangles[i];
      addPolygon(parts[ofGroup[group] + 1],
                 std::array{whole.vertices[a], whole.vertices[b], whole.vertices[c]});
    }
  }
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].triangles.empty()) continue;
    const Material material =
        i == 0 ? Material{{}, obstacleName(obstacle, index)} : obstacle.materials[i - 1];
    scenery.fixed.push_back(partOf(material.name, material.hazard.value_or(obstacle.hazard),
                                   material.looksLike.empty() ? obstacle.looksLike : material.looksLike,
                                   std::make_shared<const TriangleMesh>(std::move(parts[i]))));
  }
}

}  // namespace

void addObstacles(const std::vector<Obstacle>& obstacles, ball::Scene& scene, double rolling) {
  std::optional<BodyNames> bodies;
  for (std::size_t i = 0; i < obstacles.size(); ++i) {
    const Obstacle& obstacle = obstacles[i];
    const std::optional<RigidMotion> motion =
        obstacle.shape != Obstacle::kPlane ? obstacleMotion(obstacle, i) : std::nullopt;
    const bool isMesh = obstacle.hasFaces();
    const MeshInstance mesh = isMesh ? obstacleMesh(obstacle, i) : MeshInstance{};
    const Solid solid = isMesh ? Solid{} : obstacleSolid(obstacle, i);
    const Bounds bounds = isMesh ? mesh.bounds() : boundsOf(solid);
    const int surface = scene.addSurface(
        {.name = obstacleName(obstacle, i),
         .restitution = obstacle.restitution.value_or(0),
         .friction = obstacle.friction.value_or(0),
         .rolling = obstacle.rolling.value_or(rolling),
         .softness = obstacle.softness.value_or(0),
         .foul = obstacle.foul,
         .size = sizeOf(bounds),
         .hazard = obstacle.hazard,
         .distinct = obstacle.hazard || obstacle.foul || obstacle.inGoal || motion.has_value()});
    ball::Scene* holder = &scene;
    if (motion) {
      checkSpeed(*motion, bounds, i);
      if (!bodies) bodies.emplace();
      holder = &scene.addMover(bodies->next(obstacleName(obstacle, i)), *motion, obstacleAnchor(obstacle));
    }
    if (isMesh) {
      holder->addMesh(mesh, surface, addMaterials(obstacle, i, mesh, surface, scene));
    } else {
      holder->add(solid, surface);
    }
  }
}

void addObstacles(const std::vector<Obstacle>& obstacles, Scenery& scenery) {
  BodyNames bodies;
  for (std::size_t i = 0; i < obstacles.size(); ++i) {
    const Obstacle& obstacle = obstacles[i];
    const std::string name = obstacleName(obstacle, i);
    const Shape shape = obstacleShape(obstacle, i);
    if (obstacle.shape != Obstacle::kPlane && obstacleMotion(obstacle, i)) {
      scenery.bodies.push_back({bodies.next(name), "obstacle", shifted(shape, -obstacleAnchor(obstacle))});
    } else if (obstacle.shape == Obstacle::kMesh && !obstacle.materials.empty()) {
      addByMaterial(obstacle, i, *std::get<SharedMesh>(shape), scenery);
    } else {
      scenery.fixed.push_back(partOf(
          name, obstacle.hazard, obstacle.surface >= 0 || isGround(shape) ? obstacle.looksLike : "", shape));
    }
  }
}

}  // namespace carom
