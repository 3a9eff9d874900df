#pragma once
// The gaps between the kart's outline and a footprint.

#include <array>

#include "kinds/kart/touch.hpp"

namespace carom::kart {

inline constexpr std::array<Vec2, 4> kSides{Vec2{1, 0}, Vec2{-1, 0}, Vec2{0, 1}, Vec2{0, -1}};

// Gaps up to this (m) are touches. It is a few dozen roundings of the coordinates.
inline double touchingGap(const Vec2& position, double extent) {
  return 2e-15 * (std::abs(position.x) + std::abs(position.y) + extent);
}

// How long a gap stays open that changes at `rate` now, a rate which falls no faster than `bound`.
inline double timeOpen(double gap, double rate, double bound) {
  const double root = std::sqrt(rate * rate + 2 * bound * gap);
  if (rate < 0) return 2 * gap / (root - rate);
  return bound > 0 ? (rate + root) / bound : kInfinity;
}

// An edge normal of either outline.
struct Axis {
  Vec2 normal;       // from the footprint to the kart
  Vec2 local;        // the same in the kart's own axes
  double gap;        // m
  bool fixedToKart;  // otherwise it is the footprint's
};

template <class Visit>
void forEachAxis(const Placement& at, const Hull& hull, Footprint footprint, Visit&& visit) {
  Rect seen;
  for (const Corner& corner : footprint) {
    const Vec2 local{dot(at.forward, corner.normal), cross(at.forward, corner.normal)};
    const double reach = hull.half.x * std::abs(local.x) + hull.half.y * std::abs(local.y);
    visit(Axis{corner.normal, local, dot(corner.normal, at.position) - corner.offset - reach, false});
    seen.include(Rect::around(at.local(corner.point), 0));
  }
  const std::array gaps{-seen.high.x - hull.half.x, seen.low.x - hull.half.x, -seen.high.y - hull.half.y,
                        seen.low.y - hull.half.y};
  for (std::size_t i = 0; i < kSides.size(); ++i) {
    visit(Axis{kSides[i].x * at.forward + kSides[i].y * leftOf(at.forward), kSides[i], gaps[i], true});
  }
}

}  // namespace carom::kart
