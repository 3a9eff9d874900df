#include "commands/export/meshed_scene.hpp"

#include <algorithm>
#include <map>

namespace carom {
namespace {

constexpr double kLeastPlaneReach = 10;  // m

// The surfaces come last. The others are hues of the Okabe-Ito palette, which colour-blind readers can tell
// apart. The first is for any other role.
constexpr std::array<Paint, 27> kPaints{{
    {"obstacle", 0x8d99a6},   {"floor", 0xe6d5b4},     {"wall", 0xcfc8c0},    {"rim", 0xd55e00},
    {"board", 0xcfe3ee, 0.7}, {"green", 0x9fd4b4},     {"sand", 0xe8d8a0},    {"water", 0x56b4e9},
    {"cup", 0x2b2b2b},        {"goal", 0x56b4e9, 0.5}, {"pickup", 0xf0e442},  {"gate", 0x009e73},
    {"ball", 0xe69f00},       {"kart", 0xcc79a7},      {"gun", 0x4d5560},     {"player", 0x56b4e9},
    {"mark", 0x0072b2},       {"fairway", 0xc3dfa0},   {"rough", 0x8fb57a},   {"hard_court", 0xa9c4e0},
    {"clay", 0xe2a884},       {"grass", 0xb1d69b},     {"table", 0x7fa6cf},   {"wood", 0xe0be8f},
    {"concrete", 0xc9c9c4},   {"cloth", 0xb5dcc6},     {"cushion", 0x4f8f72},
}};

struct Members {
  Json operator()(const Plane& plane) const {
    return {{"shape", "plane"}, {"point", plane.point}, {"normal", plane.normal}};
  }
  Json operator()(const Box& box) const {
    return {{"shape", "box"}, {"center", box.center}, {"size", box.halfSize * 2.0}, {"axes", box.axes}};
  }
  Json operator()(const Sphere& sphere) const {
    return {{"shape", "sphere"}, {"center", sphere.center}, {"radius", sphere.radius}};
  }
  Json operator()(const Capsule& rod) const {
    return {{"shape", "capsule"}, {"from", rod.from}, {"to", rod.to}, {"radius", rod.radius}};
  }
  Json operator()(const Torus& torus) const {
    return {{"shape", "torus"},
            {"center", torus.center},
            {"axis", torus.axis},
            {"radius", torus.radius},
            {"tube_radius", torus.tubeRadius}};
  }
  Json operator()(const SharedMesh&) const { return {{"shape", "mesh"}}; }
};

// Moves a shape that has a centre to the origin, and gives where it was.
Vec3 takeCenter(Shape& shape) {
  const auto take = [](auto& solid) {
    Vec3 center;
    if constexpr (requires { solid.center; }) std::swap(center, solid.center);
    return center;
  };
  return std::visit(take, shape);
}

bool isPlane(const Scenery::Part& part) { return std::holds_alternative<Plane>(part.shape); }

bool hasNoFaces(const Scenery::Part& part) {
  const auto* mesh = std::get_if<SharedMesh>(&part.shape);
  return mesh != nullptr && (*mesh)->triangles.empty();
}

}  // namespace

MeshedScene meshScenery(const Scenery& scenery, const Bounds& action) {
  MeshedScene scene{.bounds = action};
  std::map<std::string, std::size_t> known;
  const auto meshed = [&](const Scenery::Part& part) {
    Shape shape = part.shape;
    const Vec3 offset = takeCenter(shape);
    if (auto* plane = std::get_if<Plane>(&shape))
      plane->point += tangentPart(middleOf(scene.bounds) - plane->point, plane->normal);
    std::size_t mesh = scene.meshes.size();
    if (!std::holds_alternative<SharedMesh>(shape))
      mesh = known.emplace(part.role + shapeMembers(shape).dump(), mesh).first->second;
    const double planeReach = std::max(kLeastPlaneReach, 1.25 * radiusOf(scene.bounds));
    if (mesh == scene.meshes.size()) scene.meshes.push_back({part.role, tessellate(shape, planeReach)});
    return MeshedScene::Part{part, mesh, offset};
  };
  for (const Scenery::Part& part : scenery.fixed) {
    if (isPlane(part) || hasNoFaces(part)) continue;
    const MeshedScene::Part& added = scene.fixed.emplace_back(meshed(part));
    for (const Vec3& vertex : scene.meshes[added.mesh].surface.mesh.vertices)
      scene.bounds.add(vertex + added.offset);
  }
  for (const Scenery::Part& part : scenery.fixed) {
    if (isPlane(part)) scene.fixed.push_back(meshed(part));
  }
  for (const Scenery::Part& part : scenery.bodies) scene.bodies.push_back(meshed(part));
  return scene;
}

Json shapeMembers(const Shape& shape) { return std::visit(Members(), shape); }

const Paint& paintOf(std::string_view role) {
  const auto paint = std::ranges::find(kPaints, role, &Paint::role);
  return paint == kPaints.end() ? kPaints[0] : *paint;
}

}  // namespace carom
