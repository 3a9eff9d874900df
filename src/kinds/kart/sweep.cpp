#include "kinds/kart/sweep.hpp"

#include "geometry/oriented_box.hpp"
#include "math/trig.hpp"

namespace carom::kart {
namespace {

constexpr double kShortestWindow = 2;   // in outer radii covered by the kart's fastest point
constexpr std::size_t kCrowded = 6;     // a window with more pieces than this is worth halving
constexpr double kSweepPadding = 1e-7;  // m, against rounding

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
    find(sweptBox(motion, hull, scene_.kartHeight(), span));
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
  const std::vector<Piece>& pieces = scene_.pieces();
  const double radius = length(swept.halfSize);
  const PairCounts before = counts_;
  const auto sift = [&](std::uint32_t index) {
    ++counts_.quadtree;
    const Piece& piece = pieces[index];
    const Vec3 between = piece.box.center - swept.center;
    if (dot(between, between) > square(radius + piece.radius)) return;
    ++counts_.spheres;
    if (separatingAxis(swept, piece.box)) return;
    ++counts_.boxes;
    near_.push_back(index);
  };
  counts_.all += static_cast<std::int64_t>(pieces.size());
  if (broadPhase_ == BroadPhase::Quadtree) {
    scene_.tree().search(boundsOnFloor(swept), sift);
  } else {
    for (std::uint32_t index = 0; index < pieces.size(); ++index) sift(index);
  }
  effort_.spend(counts_.quadtree - before.quadtree + 3 * (counts_.spheres - before.spheres));
}

std::optional<Touch> Sweeper::firstTouch(const Motion& motion, const Hull& hull, double duration) {
  std::optional<Touch> first;
  if (motion.isStill() || scene_.pieces().empty()) return first;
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
  if (first) ++counts_.touches;
  return first;
}

const std::vector<Collection>& Sweeper::collect(const Motion& motion, const Hull& hull, double duration,
                                                const Pickups& pickups, std::vector<bool>& taken) {
  collected_.clear();
  if (pickups.items().empty()) return collected_;
  const auto find = [&](const Box& swept) {
    pickups.tree().search(boundsOnFloor(swept), [&](std::uint32_t pickup) {
      effort_.spend(1);
      if (!taken[pickup]) near_.push_back(pickup);
    });
  };
  const auto search = [&](Span span) {
    for (const std::uint32_t pickup : near_) {
      const auto t = kart::firstTouch(motion, hull, pickups.items()[pickup], span, effort_);
      if (!t) continue;
      taken[pickup] = true;
      collected_.push_back({*t, pickup});
    }
    return false;
  };
  forEachWindow(motion, hull, duration, find, search);
  std::sort(collected_.begin(), collected_.end(), [](const Collection& a, const Collection& b) {
    return a.t != b.t ? a.t < b.t : a.pickup < b.pickup;
  });
  return collected_;
}

}  // namespace carom::kart
