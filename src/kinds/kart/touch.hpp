#pragma once
// The first instant at which a moving kart touches one footprint or one pickup.

#include <array>
#include <cstdint>
#include <exception>
#include <optional>

#include "kinds/kart/motion.hpp"
#include "kinds/kart/scene.hpp"

namespace carom::kart {

// A budget of work, counted and not timed so that every machine gives up at the same point. It is the last
// resort of loops whose length depends on the scene. One unit is about one test of a bounding sphere.
class Effort {
 public:
  struct Spent : std::exception {};

  static constexpr std::int64_t kStep = 20;  // placing the kart once, and measuring from there

  explicit Effort(std::int64_t units) : left_(units) {}

  void spend(std::int64_t units) {
    left_ -= units;
    if (left_ < 0) throw Spent();
  }

  void grant(std::int64_t units) { left_ += units; }

 private:
  std::int64_t left_;
};

// The kart's outline on the floor.
struct Hull {
  Vec2 half;  // m; half its length and width

  // The real kart may move out of an overlap that rounding left. A planner's, grown by a margin, may not.
  bool toleratesOverlap = true;

  double outerRadius() const { return length(half); }
  double innerRadius() const { return std::min(half.x, half.y); }
  double reachAlong(const Vec2& unit) const { return half.x * std::abs(unit.x) + half.y * std::abs(unit.y); }
  Hull grownBy(double margin) const { return {half + margin, false}; }
  double signedDistance(const Vec2& localPoint) const;  // m, negative inside
};

// A span of a motion's time.
struct Span {
  double from;  // s
  double to;    // s
};

struct Touch {
  double t = 0;             // s
  Vec2 normal;              // from the obstacle to the kart
  bool drivenInto = false;  // otherwise only the turn presses on it
  std::uint32_t piece = 0;
};

// The widest gap (m) along any edge normal of either outline; negative is the depth of an overlap.
double separation(const Placement& placement, const Hull& hull, Footprint footprint);

// The first instant from which the motion would enter the footprint. Sliding along it is not a touch.
std::optional<Touch> firstTouch(const Motion& motion, const Hull& hull, Footprint footprint, Span span,
                                Effort& effort);

std::optional<double> firstTouch(const Motion& motion, const Hull& hull, const Pickup& pickup, Span span,
                                 Effort& effort);

// The gaps between the kart's outline and a footprint.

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
    const double reach = hull.reachAlong(local);
    visit(Axis{corner.normal, local, dot(corner.normal, at.position) - corner.offset - reach, false});
    seen.include(Rect::around(at.local(corner.point), 0));
  }
  const std::array gaps{-seen.high.x - hull.half.x, seen.low.x - hull.half.x, -seen.high.y - hull.half.y,
                        seen.low.y - hull.half.y};
  for (std::size_t i = 0; i < kSides.size(); ++i) {
    visit(Axis{kSides[i].x * at.forward + kSides[i].y * leftOf(at.forward), kSides[i], gaps[i], true});
  }
}

// Calls `visit(corner, gap)` for each corner of the outline that faces the axis's edge, in the kart's own
// axes.
template <class Visit>
void forEachFacingCorner(const Placement& at, const Hull& hull, Footprint footprint, const Axis& axis,
                         Visit&& visit) {
  const double reach = hull.reachAlong(axis.local);
  if (axis.fixedToKart) {
    for (const Corner& corner : footprint) {
      const Vec2 seen = at.local(corner.point);
      visit(seen, -dot(axis.local, seen) - reach);
    }
    return;
  }
  for (const double x : {-hull.half.x, hull.half.x}) {
    for (const double y : {-hull.half.y, hull.half.y})
      visit(Vec2{x, y}, axis.gap + (reach + dot(axis.local, Vec2{x, y})));
  }
}

}  // namespace carom::kart
