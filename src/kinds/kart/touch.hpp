#pragma once
// The first instant at which a moving kart touches one footprint or one pickup.

#include <optional>

#include "kinds/kart/effort.hpp"
#include "kinds/kart/motion.hpp"
#include "kinds/kart/scene.hpp"

namespace carom::kart {

// The kart's outline on the floor.
struct Hull {
  Vec2 half;  // m; half its length and width

  // The real kart may move out of an overlap that rounding left. A planner's, grown by a margin, may not.
  bool toleratesOverlap = true;

  double outerRadius() const { return length(half); }
  double innerRadius() const { return std::min(half.x, half.y); }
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

}  // namespace carom::kart
