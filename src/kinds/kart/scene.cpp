#include "kinds/kart/scene.hpp"

#include <algorithm>
#include <array>

#include "kinds/kart/motion.hpp"

namespace carom::kart {
namespace {

constexpr double kFloorRoughness = 1e-5;  // m; OBJ files often keep only six decimals
constexpr double kRounding = 1e-9;        // m
constexpr double kSamePoint = 1e-13;      // m

// Bounds are this much too large, so that rounding never hides a pair from a later, finer test.
constexpr double kPadding = 1e-6;  // m

// Eight vertices, and the lines between them that cross the two levels.
struct Points {
  std::array<Vec2, 8 + 2 * 16> items;
  std::size_t count = 0;

  void add(const Vec2& point) {
    const auto same = [&](const Vec2& other) {
      return dot(other - point, other - point) < square(kSamePoint);
    };
    if (std::none_of(items.begin(), items.begin() + count, same)) items[count++] = point;
  }
};

Points levelPart(std::span<const Vec3> vertices, double height) {
  Points points;
  for (const Vec3& a : vertices) {
    if (a.z >= 0 && a.z <= height) points.add(onFloor(a));
    for (const Vec3& b : vertices) {
      for (const double z : {0.0, height}) {
        if (a.z < z && b.z > z) points.add(onFloor(a + (b - a) * ((z - a.z) / (b.z - a.z))));
      }
    }
  }
  return points;
}

// Andrew's monotone chain.
void appendHull(std::span<Vec2> points, std::vector<Corner>& corners) {
  std::ranges::sort(points, {}, [](const Vec2& point) { return std::pair(point.x, point.y); });
  for (int chain = 0; chain < 2; ++chain) {
    const std::size_t first = corners.size();
    for (const Vec2& point : points) {
      while (corners.size() >= first + 2) {
        const Vec2 before = corners[corners.size() - 2].point;
        if (cross(corners.back().point - before, point - before) > 0) break;
        corners.pop_back();
      }
      corners.push_back({point, {}, 0});
    }
    if (points.size() == 1) return;
    corners.pop_back();
    std::reverse(points.begin(), points.end());
  }
}

// Appends the footprint of the convex hull of `vertices` (at most eight) for a kart of that height (m).
// Nothing is added for a solid that lies in or under the floor, or overhead.
void appendFootprint(std::span<const Vec3> vertices, double height, std::vector<Corner>& corners) {
  const auto onOrUnderFloor = [](const Vec3& v) { return v.z <= kFloorRoughness; };
  const auto overhead = [height](const Vec3& v) { return v.z >= height - kRounding; };
  if (std::ranges::all_of(vertices, onOrUnderFloor) || std::ranges::all_of(vertices, overhead)) return;

  const std::size_t first = corners.size();
  Points points = levelPart(vertices, height);
  appendHull(std::span(points.items).first(points.count), corners);

  // Offsets come from every corner, so that even the noisy normal of a tiny edge bounds the footprint.
  const std::span<Corner> added = std::span(corners).subspan(first);
  for (std::size_t i = 0; i < added.size(); ++i) {
    Corner& corner = added[i];
    corner.normal = unitOr(leftOf(corner.point - added[(i + 1) % added.size()].point), Vec2{1, 0});
    corner.offset = -kInfinity;
    for (const Corner& other : added)
      corner.offset = std::max(corner.offset, dot(corner.normal, other.point));
  }
}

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

Vec2 nearestOnOutline(Footprint footprint, const Vec2& point) {
  Vec2 nearest;
  double least = kInfinity;
  Vec2 from = footprint.back().point;
  for (const Corner& corner : footprint) {
    const Vec2 edge = corner.point - from;
    const double along = dot(point - from, edge);
    const double whole = dot(edge, edge);
    const Vec2 foot = along <= 0 ? from : along >= whole ? corner.point : from + edge * (along / whole);
    const double squared = dot(point - foot, point - foot);
    if (squared < least) {
      least = squared;
      nearest = foot;
    }
    from = corner.point;
  }
  return nearest;
}

double signedDistance(Footprint footprint, const Vec2& point) {
  double outside = -kInfinity;
  for (const Corner& corner : footprint)
    outside = std::max(outside, dot(corner.normal, point) - corner.offset);
  if (footprint.size() > 2 && outside < -kRounding) return outside;
  return length(point - nearestOnOutline(footprint, point));
}

Rect boundsOnFloor(const Box& box) {
  Vec2 reach{kPadding, kPadding};
  for (int axis = 0; axis < 3; ++axis) {
    reach += Vec2{std::abs(box.axes[axis].x), std::abs(box.axes[axis].y)} * box.halfSize[axis];
  }
  return Rect::around(onFloor(box.center), reach);
}

void Scene::add(const std::string& name, const Shape& boxOrMesh) {
  if (names_.empty() || names_.back() != name) names_.push_back(name);
  if (const Box* box = std::get_if<Box>(&boxOrMesh)) return addPiece(*box, verticesOf(*box));
  const TriangleMesh& mesh = *std::get<SharedMesh>(boxOrMesh);
  for (const auto& triangle : mesh.triangles) {
    const std::array face{mesh.vertices[triangle[0]], mesh.vertices[triangle[1]], mesh.vertices[triangle[2]]};
    addPiece(boxAround(face), face);
  }
}

void Scene::addPiece(const Box& box, std::span<const Vec3> vertices) {
  const auto first = static_cast<std::uint32_t>(corners_.size());
  appendFootprint(vertices, kartHeight, corners_);
  const auto count = static_cast<std::uint32_t>(corners_.size()) - first;
  if (count == 0) return;
  pieces.push_back({box, length(box.halfSize), first, count, static_cast<std::uint32_t>(names_.size() - 1)});
}

void Scene::finish() {
  std::vector<Rect> rects;
  rects.reserve(pieces.size());
  for (const Piece& piece : pieces) rects.push_back(boundsOnFloor(piece.box));
  tree = Quadtree(rects);
}

Pickups Pickups::ofSpheres(const std::vector<Sphere>& spheres, double kartHeight) {
  std::vector<Pickup> pickups;
  for (const Sphere& sphere : spheres) {
    const double apart = std::max({0.0, -sphere.center.z, sphere.center.z - kartHeight});
    const double radius = apart > sphere.radius ? -1 : std::sqrt(square(sphere.radius) - square(apart));
    pickups.push_back({onFloor(sphere.center), radius});
  }
  return Pickups(std::move(pickups));
}

Pickups::Pickups(std::vector<Pickup> pickups) : items(std::move(pickups)) {
  std::vector<Rect> rects;
  rects.reserve(items.size());
  for (const Pickup& pickup : items)
    rects.push_back(Rect::around(pickup.center, std::max(pickup.radius, 0.0)));
  tree = Quadtree(rects);
}

}  // namespace carom::kart
