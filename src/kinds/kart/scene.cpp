#include "kinds/kart/scene.hpp"

#include <array>

#include "kinds/kart/motion.hpp"

namespace carom::kart {
namespace {

// Bounds are this much too large, so that rounding never hides a pair from a later, finer test.
constexpr double kPadding = 1e-6;  // m

std::array<Vec3, 8> verticesOf(const Box& box) {
  std::array<Vec3, 8> vertices;
  for (int i = 0; i < 8; ++i) {
    vertices[i] = box.center;
    for (int axis = 0; axis < 3; ++axis) {
      vertices[i] += box.axes[axis] * (((i >> axis) & 1) != 0 ? box.halfSize[axis] : -box.halfSize[axis]);
    }
  }
  return vertices;
}

Box boxAround(const std::array<Vec3, 3>& face) {
  Vec3 longest;
  for (int i = 0; i < 3; ++i) {
    const Vec3 edge = face[(i + 1) % 3] - face[i];
    if (dot(edge, edge) > dot(longest, longest)) longest = edge;
  }
  // Made from the angle about the longest edge, the axes are orthonormal even for a face with no area.
  const Vec3 along = unitOr(longest, kUnitX);
  const Vec3 level = perpendicular(along);
  const Vec3 rising = cross(along, level);
  const Vec3 normal = cross(face[1] - face[0], face[2] - face[0]);
  const Vec2 angle = unitOr(Vec2{dot(normal, level), dot(normal, rising)}, Vec2{1, 0});
  const Vec3 facing = angle.x * level + angle.y * rising;

  Box box{face[0], {}, {along, cross(facing, along), facing}};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] =
        std::minmax({0.0, dot(face[1] - face[0], box.axes[axis]), dot(face[2] - face[0], box.axes[axis])});
    box.center += box.axes[axis] * ((low + high) / 2);
    box.halfSize[axis] = (high - low) / 2;
  }
  return box;
}

}  // namespace

Rect boundsOnFloor(const Box& box) {
  Vec2 reach{kPadding, kPadding};
  for (int axis = 0; axis < 3; ++axis) {
    reach += Vec2{std::abs(box.axes[axis].x), std::abs(box.axes[axis].y)} * box.halfSize[axis];
  }
  return Rect::around(onFloor(box.center), reach);
}

void Scene::add(const std::string& name, const Shape& boxOrMesh) {
  if (names_.empty() || names_.back() != name) names_.push_back(name);
  if (const Box* box = std::get_if<Box>(&boxOrMesh)) {
    addPiece(*box, verticesOf(*box));
    return;
  }
  const TriangleMesh& mesh = *std::get<SharedMesh>(boxOrMesh);
  for (const auto& triangle : mesh.triangles) {
    const std::array face{mesh.vertices[triangle[0]], mesh.vertices[triangle[1]], mesh.vertices[triangle[2]]};
    addPiece(boxAround(face), face);
  }
}

void Scene::addPiece(const Box& box, std::span<const Vec3> vertices) {
  const auto first = static_cast<std::uint32_t>(corners_.size());
  appendFootprint(vertices, kartHeight_, corners_);
  const auto count = static_cast<std::uint32_t>(corners_.size()) - first;
  if (count == 0) return;
  pieces_.push_back({box, length(box.halfSize), first, count, static_cast<std::uint32_t>(names_.size() - 1)});
}

void Scene::finish() {
  std::vector<Rect> rects;
  rects.reserve(pieces_.size());
  for (const Piece& piece : pieces_) rects.push_back(boundsOnFloor(piece.box));
  tree_ = Quadtree(rects);
}

Pickups Pickups::ofSpheres(const std::vector<Sphere>& spheres, double kartHeight) {
  std::vector<Pickup> items;
  for (const Sphere& sphere : spheres) {
    const double apart = std::max({0.0, -sphere.center.z, sphere.center.z - kartHeight});
    const double radius = apart > sphere.radius ? -1 : std::sqrt(square(sphere.radius) - square(apart));
    items.push_back({onFloor(sphere.center), radius});
  }
  return Pickups(std::move(items));
}

Pickups::Pickups(std::vector<Pickup> items) : items_(std::move(items)) {
  std::vector<Rect> rects;
  rects.reserve(items_.size());
  for (const Pickup& pickup : items_)
    rects.push_back(Rect::around(pickup.center, std::max(pickup.radius, 0.0)));
  tree_ = Quadtree(rects);
}

}  // namespace carom::kart
