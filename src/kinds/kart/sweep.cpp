#include "kinds/kart/sweep.hpp"

#include "base/math/trig.hpp"
#include "geometry/oriented_box.hpp"

namespace carom::kart {
namespace {

constexpr double kShortestWindow = 2;   // in outer radii covered by the kart's fastest point
constexpr std::size_t kCrowded = 6;     // a window with more pieces than this is worth halving
constexpr double kSweepPadding = 1e-7;  // m, against rounding
constexpr int kSightHalvings = 40;

Box sweptBox(const Motion& motion, const Hull& hull, double height, Span span) {
  const double halfTime = (span.to - span.from) / 2;
  const Placement middle = motion.placementAt(span.from + halfTime);
  const double path = motion.fastest(span.from, span.to) * halfTime;
  const double angle = std::abs(motion.turnRate()) * halfTime;
  const double radius = hull.outerRadius();
  const double aside = motion.isSidelong() ? 1 : std::min(angle / 2, 1.0);
  const Vec3 halfSize{std::min(hull.half.x + hull.half.y * angle, radius) + path,
                      std::min(hull.half.y + hull.half.x * angle, radius) + path * aside, height / 2};
  return {Vec3{middle.position, height / 2},
          halfSize + kSweepPadding,
          {Vec3{middle.forward, 0}, Vec3{leftOf(middle.forward), 0}, kUnitZ}};
}

}  // namespace

template <class Find, class IsLast>
void Sweeper::forEachWindow(const Motion& motion, const Hull& hull, double duration, Find&& find,
                            IsLast&& isLast) {
  // At a steady speed every lap of a circle is like the first.
  const double spin = std::abs(motion.turnRate());
  if (motion.acceleration() == 0 && spin > 0) duration = std::min(duration, 2 * kPi / spin);

  const double radius = hull.outerRadius();
  const double pace = motion.fastest(0, duration) + spin * radius;
  const double shortest =
      pace * duration > kShortestWindow * radius ? kShortestWindow * radius / pace : duration;

  // Windows grow in open space and shrink among obstacles.
  double window = shortest;
  for (double from = 0;;) {
    effort_.spend(Effort::kStep);
    const Span span{from, std::min(from + window, duration)};
    near_.clear();
    find(sweptBox(motion, hull, scene_.kartHeight, span));
    if (near_.size() > kCrowded && window > shortest) {
      window /= 2;
      continue;
    }
    std::sort(near_.begin(), near_.end());
    if (isLast(span) || span.to == duration) return;
    from = span.to;
    if (near_.empty()) window *= 2;
    if (!near_.empty() && window > shortest) window /= 2;
  }
}

void Sweeper::findPiecesNear(const Box& swept) {
  const double radius = length(swept.halfSize);
  const PairCounts before = counts;
  counts.all += std::ssize(scene_.pieces);
  scene_.tree.search(boundsOnFloor(swept), [&](std::uint32_t index) {
    ++counts.quadtree;
    const Piece& piece = scene_.pieces[index];
    const Vec3 between = piece.box.center - swept.center;
    if (dot(between, between) > square(radius + piece.radius)) return;
    ++counts.spheres;
    if (separatingAxis(swept, piece.box)) return;
    ++counts.boxes;
    near_.push_back(index);
  });
  effort_.spend(counts.quadtree - before.quadtree + 3 * (counts.spheres - before.spheres));
}

std::optional<Touch> Sweeper::firstTouch(const Motion& motion, const Hull& hull, double duration) {
  std::optional<Touch> first;
  if (motion.isStill() || scene_.pieces.empty()) return first;
  const auto search = [&](Span span) {
    for (const std::uint32_t piece : near_) {
      const auto touch = kart::firstTouch(motion, hull, scene_.footprint(piece), span, effort_);
      if (!touch || (first && touch->t >= first->t)) continue;
      first = touch;
      first->piece = piece;
    }
    return first.has_value();
  };
  forEachWindow(
      motion, hull, duration, [&](const Box& swept) { findPiecesNear(swept); }, search);
  if (first) ++counts.touches;
  return first;
}

bool Sweeper::isHidden(const Pickup& pickup, const Vec2& point, double margin) {
  const Vec2 between = point - pickup.center;
  const Placement middle{pickup.center + between / 2.0, unitOr(between, Vec2{1, 0})};
  const Hull beam{{length(between) / 2, margin}};
  bool hidden = false;
  const Vec2 reach{std::abs(between.x) / 2 + margin, std::abs(between.y) / 2 + margin};
  scene_.tree.search(Rect::around(middle.position, reach), [&](std::uint32_t piece) {
    effort_.spend(3);
    if (hidden || separation(middle, beam, scene_.footprint(piece)) > kSweepPadding) return;
    const double apart = signedDistance(scene_.footprint(piece), pickup.center);
    hidden = apart > 2 * kSweepPadding && apart < pickup.radius + kSweepPadding;
  });
  return hidden;
}

std::optional<double> Sweeper::firstReach(const Motion& motion, const Hull& hull, const Pickup& pickup,
                                          Span span, double margin) {
  // The point is taken just inside the kart, which may be flush with a wall.
  const auto isHiddenAt = [&](double t) {
    const Placement at = motion.placementAt(t);
    const Vec2 seen = at.local(pickup.center);
    const Vec2 half = hull.half - 10 * kSweepPadding;
    const Vec2 nearest{std::clamp(seen.x, -half.x, half.x), std::clamp(seen.y, -half.y, half.y)};
    return isHidden(pickup, at.position + turned(at.forward, nearest), margin);
  };
  std::optional<double> hiddenAt;
  while (std::optional<double> t = kart::firstTouch(motion, hull, pickup, span, effort_)) {
    if (!isHiddenAt(*t)) {
      for (int i = 0; hiddenAt && *t == span.from && i < kSightHalvings; ++i) {
        const double middle = (*hiddenAt + *t) / 2;
        if (isHiddenAt(middle)) {
          hiddenAt = middle;
        } else {
          t = span.from = middle;
        }
      }
      return t;
    }
    const double pace = motion.fastest(*t, span.to) + std::abs(motion.turnRate()) * hull.outerRadius();
    if (*t == span.to || pace == 0) break;
    hiddenAt = t;
    span.from = std::min(*t + kSightStep * hull.innerRadius() / pace, span.to);
  }
  return std::nullopt;
}

std::vector<Mark> Sweeper::collect(const Motion& motion, const Hull& hull, double duration,
                                   const Pickups& pickups, std::vector<bool>& taken) {
  std::vector<Mark> collected;
  if (pickups.items.empty()) return collected;
  const auto find = [&](const Box& swept) {
    pickups.tree.search(boundsOnFloor(swept), [&](std::uint32_t pickup) {
      effort_.spend(1);
      if (!taken[pickup]) near_.push_back(pickup);
    });
  };
  const auto search = [&](Span span) {
    for (const std::uint32_t pickup : near_) {
      const auto t = firstReach(motion, hull, pickups.items[pickup], span);
      if (!t) continue;
      taken[pickup] = true;
      collected.push_back({*t, pickup});
    }
    return false;
  };
  forEachWindow(motion, hull, duration, find, search);
  std::ranges::sort(collected, {}, [](const Mark& mark) { return std::pair(mark.t, mark.index); });
  return collected;
}

}  // namespace carom::kart
