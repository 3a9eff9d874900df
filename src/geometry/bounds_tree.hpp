#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/clear_time.hpp"

namespace carom {

// A bounding-volume tree over numbered items. Its shape depends only on the items, never on the library.
class BoundsTree {
 public:
  BoundsTree() = default;
  BoundsTree(const std::vector<Bounds>& items, std::uint32_t leafSize);

  bool empty() const { return nodes_.empty(); }

  // Calls `visit(item)` for the items of every leaf whose boxes all pass `wanted(bounds)`, the side nearer
  // to `point` first. `wanted` may grow stricter as items are visited.
  template <class Wanted, class Visit>
  void search(const Vec3& point, Wanted&& wanted, Visit&& visit) const {
    if (empty()) return;
    std::array<std::uint32_t, 64> pending;  // halving keeps the depth under 32
    std::size_t count = 0;
    pending[count++] = 0;
    while (count > 0) {
      const std::uint32_t index = pending[--count];
      const Node& node = nodes_[index];
      if (!wanted(node.bounds)) continue;
      for (std::uint32_t i = 0; i < node.count; ++i) visit(items_[node.link + i]);
      if (node.count > 0) continue;
      const bool lowFirst = point[node.axis] < node.split;
      pending[count++] = lowFirst ? node.link : index + 1;
      pending[count++] = lowFirst ? index + 1 : node.link;
    }
  }

 private:
  struct Node {
    Bounds bounds;
    double split = 0;
    std::uint32_t link = 0;  // a leaf's first item, or a branch's high side; its low side is the next node
    std::uint16_t count = 0;
    std::uint16_t axis = 0;
  };
  struct Entry;

  void build(Entry* first, Entry* last, const std::vector<Bounds>& items, std::uint32_t leafSize);

  std::vector<Node> nodes_;
  std::vector<std::uint32_t> items_;
};

// From the box's nearest point to `point`.
inline Vec3 offsetFrom(const Bounds& bounds, const Vec3& point) {
  return point - Vec3(greater(lesser(point.x, bounds.high.x), bounds.low.x),
                      greater(lesser(point.y, bounds.high.y), bounds.low.y),
                      greater(lesser(point.z, bounds.high.z), bounds.low.z));
}

inline bool isWithin(const Bounds& bounds, const Vec3& point, double distance) {
  const Vec3 offset = offsetFrom(bounds, point);
  return dot(offset, offset) <= distance * distance;
}

// False only if the ball is certain to stay clear of the box for `time` (s).
inline bool mayReach(const Bounds& bounds, const PathBound<Vec3>& path, double time) {
  const Vec3 offset = offsetFrom(bounds, path.position);
  const double distance = length(offset);
  const double gap = distance * (distance - path.radius - 2 * kTouchGap);
  const double bend = lesser(dot(offset, path.acceleration) - distance * path.spread, 0.0);
  return gap <= 0 || gap + time * (dot(offset, path.velocity) + 0.5 * time * bend) <= 0;
}

}  // namespace carom
