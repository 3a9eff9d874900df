// Conservative advancement. Two convex outlines are apart for as long as any one edge of either has the whole
// other outline outside it, so each step is the longest that some edge can vouch for. The steps are exact on
// a straight, and converge quadratically in a turn.
#include "kinds/kart/touch.hpp"

namespace carom::kart {
namespace {

constexpr double kParallel = 1e-12;  // rad; a heading this near to an edge runs along it

// The kart at one instant, with bounds that hold until the end of the span.
class Instant {
 public:
  Instant(const Motion& motion, double t, double end)
      : placement(motion.placementAt(t)),
        speed(motion.speedAt(t)),
        turnRate(motion.turnRate()),
        course(motion.courseAt(placement)),
        coriolis_(motion.isSkid() ? 2 : 1),
        push_(std::abs(motion.acceleration())),
        fastest_(motion.fastest(t, end)),
        left_(end - t) {}

  // How a point of the floor moves as the kart sees it.
  Vec2 apparentVelocity(const Vec2& local) const {
    return {turnRate * local.y - speed * course.x, -turnRate * local.x - speed * course.y};
  }

  // A bound on its apparent acceleration along a direction fixed to the kart.
  double apparentBound(const Vec2& local, const Vec2& direction) const {
    const double spin = std::abs(turnRate);
    return push_ * std::abs(direction.x) +
           spin * (coriolis_ * fastest_ + spin * (length(local) + fastest_ * left_));
  }

  // A bound on a corner's acceleration along a direction fixed to the floor.
  double cornerBound(double radius, double headingAlong) const {
    const double spin = std::abs(turnRate);
    return push_ * std::min(1.0, std::abs(headingAlong) + spin * left_) + spin * (fastest_ + spin * radius);
  }

  const Placement placement;
  const double speed;     // m/s
  const double turnRate;  // rad/s
  const Vec2 course;

 private:
  double coriolis_;  // a velocity that turns with the kart takes away half of that term
  double push_;      // m/s²
  double fastest_;   // m/s
  double left_;      // s
};

class Approach {
 public:
  Approach(const Motion& motion, const Hull& hull, Footprint footprint, double t, double end)
      : motion_(motion), hull_(hull), footprint_(footprint), t_(t), now_(motion, t, end) {
    double extent = radius_;
    for (const Corner& corner : footprint) {
      extent = std::max(extent, std::abs(corner.point.x) + std::abs(corner.point.y));
    }
    touching_ = touchingGap(now_.placement.position, extent + radius_);
  }

  // The latest instant up to which the outlines surely stay apart; the present one if they press together.
  double safeUntil() {
    double until = longestAmongAxes(-2 * kGive * touching_);
    if (until >= 0) return until;
    if (hull_.toleratesOverlap) until = longestAmongAxes(separation(now_.placement, hull_, footprint_));
    return std::max(until, t_);
  }

  Touch touch() const { return {t_, normal_, opening_ < -kParallel}; }

 private:
  // A touching corner that is not closing may sink this many touching gaps, or its steps would be zero.
  static constexpr double kGive = 4;

  // Negative if no axis has a gap of at least `leastGap`.
  double longestAmongAxes(double leastGap) {
    double longest = -1;
    forEachAxis(now_.placement, hull_, footprint_, [&](const Axis& axis) {
      if (axis.gap < leastGap) return;
      const double opening = dot(axis.local, now_.course) * motion_.direction();
      if (opening > opening_) {
        opening_ = opening;
        normal_ = axis.normal;
      }
      longest = std::max(longest, now_.turnRate == 0 ? straightUntil(axis, opening) : t_ + turningFor(axis));
    });
    return longest;
  }

  double straightUntil(const Axis& axis, double opening) const {
    if (opening >= -kParallel) return kInfinity;
    if (axis.gap <= touching_) return t_;
    return std::max(t_, motion_.timeToCover(motion_.distanceAt(t_) + axis.gap / -opening));
  }

  double turningFor(const Axis& axis) const {
    const Vec2 n = axis.local;
    double shortest = kInfinity;
    forEachFacingCorner(now_.placement, hull_, footprint_, axis, [&](const Vec2& corner, double gap) {
      const double bound = axis.fixedToKart ? now_.apparentBound(corner, n) : now_.cornerBound(radius_, n.x);
      shortest = std::min(shortest, cornerFor(gap, -dot(n, now_.apparentVelocity(corner)), bound));
    });
    return shortest;
  }

  double cornerFor(double gap, double rate, double bound) const {
    if (gap > touching_) return timeOpen(gap, rate, bound);
    if (rate < -kParallel * (std::abs(now_.speed) + std::abs(now_.turnRate) * radius_)) return 0;
    return timeOpen(std::max(gap + kGive * touching_, 0.0), rate, bound);
  }

  const Motion& motion_;
  const Hull& hull_;
  Footprint footprint_;
  double t_;  // s
  Instant now_;
  double radius_ = hull_.outerRadius();  // m
  double touching_;                      // m

  // The parting axis that driving closes least, and the gap that it gains for each metre driven. Where a
  // corner meets a corner, that is the axis which lets the kart slip by.
  Vec2 normal_;
  double opening_ = -kInfinity;
};

Vec2 beyondOutline(const Hull& hull, const Vec2& local) {
  return {local.x - std::clamp(local.x, -hull.half.x, hull.half.x),
          local.y - std::clamp(local.y, -hull.half.y, hull.half.y)};
}

}  // namespace

double Hull::signedDistance(const Vec2& localPoint) const {
  const double outside = std::max(std::abs(localPoint.x) - half.x, std::abs(localPoint.y) - half.y);
  return outside <= 0 ? outside : length(beyondOutline(*this, localPoint));
}

double separation(const Placement& placement, const Hull& hull, Footprint footprint) {
  double widest = -kInfinity;
  forEachAxis(placement, hull, footprint, [&](const Axis& axis) { widest = std::max(widest, axis.gap); });
  return widest;
}

std::optional<Touch> firstTouch(const Motion& motion, const Hull& hull, Footprint footprint, Span span,
                                Effort& effort) {
  for (double t = span.from; t <= span.to;) {
    effort.spend(Effort::kStep);
    Approach approach(motion, hull, footprint, t, span.to);
    const double until = approach.safeUntil();
    if (until <= t) return approach.touch();
    t = until;
  }
  return std::nullopt;
}

std::optional<double> firstTouch(const Motion& motion, const Hull& hull, const Pickup& pickup, Span span,
                                 Effort& effort) {
  if (pickup.radius < 0) return std::nullopt;
  for (double t = span.from; t <= span.to;) {
    effort.spend(Effort::kStep);
    const Instant now(motion, t, span.to);
    const Vec2 seen = now.placement.local(pickup.center);
    const Vec2 beyond = beyondOutline(hull, seen);
    const double gap = length(beyond) - pickup.radius;
    if (gap <= touchingGap(pickup.center, hull.outerRadius() + pickup.radius)) return t;

    // The distance from a convex outline is convex, so it never falls below its tangent plane.
    const Vec2 away = beyond / length(beyond);
    const double until =
        t + timeOpen(gap, dot(away, now.apparentVelocity(seen)), now.apparentBound(seen, away));
    if (until <= t) return t;
    t = until;
  }
  return std::nullopt;
}

}  // namespace carom::kart
