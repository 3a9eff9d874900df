#include "kinds/kart/footprint.hpp"

#include <algorithm>
#include <array>

#include "kinds/kart/motion.hpp"

namespace carom::kart {
namespace {

constexpr double kFloorRoughness = 1e-5;  // m; OBJ files often keep only six decimals
constexpr double kRounding = 1e-9;        // m
constexpr double kSamePoint = 1e-13;      // m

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
  std::sort(points.begin(), points.end(),
            [](const Vec2& a, const Vec2& b) { return a.x != b.x ? a.x < b.x : a.y < b.y; });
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

}  // namespace

void appendFootprint(std::span<const Vec3> vertices, double height, std::vector<Corner>& corners) {
  const auto onOrUnderFloor = [](const Vec3& v) { return v.z <= kFloorRoughness; };
  const auto overhead = [height](const Vec3& v) { return v.z >= height - kRounding; };
  if (std::all_of(vertices.begin(), vertices.end(), onOrUnderFloor)) return;
  if (std::all_of(vertices.begin(), vertices.end(), overhead)) return;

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

}  // namespace carom::kart
