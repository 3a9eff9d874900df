#include "ball/touches.hpp"

#include <algorithm>

namespace carom::ball {
namespace {

constexpr std::size_t kMostTouches = 8;
constexpr std::size_t kMostCandidates = 1024;

// Replaces the last touch, which is near the axis of a ring, by a seat if it is near enough.
void seatLast(const Vec3& center, double radius, Touches& touches) {
  const Touch touch = touches.back();
  const auto* bore = std::get_if<Bore>(&touch.piece->solid);
  const Ring& ring = bore != nullptr ? bore->lip : std::get<Ring>(touch.piece->solid);
  if (length(tangentPart(center - ring.center, ring.axes.z)) > kSeatRadius) return;
  touches.pop_back();
  std::uint64_t id = touch.id;
  for (const Vec3& outward : {kUnitX, -kUnitX, kUnitY, -kUnitY}) {
    Touch& part = touches.emplace_back(touch);
    part.near = ringProximity(ring, center, outward);
    part.gap = std::min(touch.gap, part.near.distance - radius);
    part.id = id;
    part.inSeat = true;
    id += std::uint64_t{1} << 60;
  }
}

// Keeps only the true nearest places: one that lies behind a nearer one's tangent plane is its continuation.
void dropShadowed(const Touches& previous, Touches& touches) {
  const auto rank = [&](const Touch& touch) {
    const bool known =
        std::any_of(previous.begin(), previous.end(), [&](const Touch& t) { return t.id == touch.id; });
    return std::pair(touch.gap - (touch.near.flat ? 0.2 * kTouchGap : 0) - (known ? 0.1 * kTouchGap : 0),
                     touch.id);
  };
  std::sort(touches.begin(), touches.end(),
            [&](const Touch& a, const Touch& b) { return rank(a) < rank(b); });
  std::size_t kept = 0;
  for (std::size_t i = 0; i < touches.size() && kept < kMostCandidates; ++i) {
    const Proximity& near = touches[i].near;
    const auto shadows = [&](const Touch& nearer) {
      return nearer.near.distance - near.distance * dot(near.normal, nearer.normal()) <= kTouchGap;
    };
    if (std::none_of(touches.data(), touches.data() + kept, shadows)) touches[kept++] = touches[i];
  }
  touches.resize(kept);
}

// In the tip of a funnel a ball touches more faces than can be solved for. Only a choice from all sides can
// hold it, so of those that truly touch, the one least like the chosen ones is taken next.
void keepSpread(Touches& touches) {
  for (auto next = touches.begin() + 1; next != touches.begin() + kMostTouches; ++next) {
    const auto likeness = [&](const Touch& touch) {
      if (touch.gap > kFoundGap) return 1 + touch.gap;
      double greatest = -1;
      for (auto chosen = touches.begin(); chosen != next; ++chosen)
        greatest = std::max(greatest, dot(touch.normal(), chosen->normal()));
      return greatest;
    };
    std::iter_swap(next, std::min_element(next, touches.end(), [&](const Touch& a, const Touch& b) {
                     return likeness(a) < likeness(b);
                   }));
  }
  touches.resize(kMostTouches);
}

}  // namespace

void Neighbourhood::cover(const Scene& scene, const Vec3& point, double reach, double spare) {
  const Vec3 moved = point - anchor_;
  if (reach <= reach_ && dot(moved, moved) <= square(reach_ - reach)) return;
  anchor_ = point;
  reach_ = reach + spare;
  scene.collect(point, reach_, pieces_, store_);
}

void Neighbourhood::findTouches(const Scene& scene, const Vec3& center, double radius, double margin,
                                bool inOpening, const Touches& previous, Touches& touches) {
  cover(scene, center, radius + margin);
  touches.clear();
  for (const Piece* piece : pieces_) {
    if (!piece->isPresent(inOpening)) continue;
    const Proximity near = proximity(piece->solid, center);
    if (near.distance - radius > margin) continue;
    touches.push_back({near, near.distance - radius, piece, piece->id, piece->surface, piece->patch});
    if (std::abs(near.curveAlong) * kSeatRadius >= 1e-3) seatLast(center, radius, touches);
  }
  if (touches.size() > 1) dropShadowed(previous, touches);
  if (touches.size() > kMostTouches) keepSpread(touches);
}

}  // namespace carom::ball
