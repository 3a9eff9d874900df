#include "ball/touches.hpp"

#include <algorithm>

namespace carom::ball {
namespace {

constexpr std::size_t kMostTouches = 8;
constexpr std::size_t kMostCandidates = 1024;

// Replaces the last touch, which is near the axis of a ring or tube, by a seat if it is near enough.
void seatLast(const Vec3& center, double radius, double seatRadius, Touches& touches) {
  const Touch touch = touches.back();
  const Ring ring = circleOf(touch.piece->solid);
  if (length(tangentPart(center - ring.center, ring.axes.z)) > seatRadius) return;
  touches.pop_back();
  std::uint64_t id = touch.id;
  for (const Vec3& outward : {kUnitX, -kUnitX, kUnitY, -kUnitY}) {
    Touch& part = touches.emplace_back(touch);
    part.near = sideProximity(touch.piece->solid, center, outward);
    part.gap = std::min(touch.gap, part.near.distance - radius);
    part.id = id;
    part.inSeat = true;
    id += std::uint64_t{1} << 60;
  }
}

// Keeps only the true nearest places: one that lies behind a nearer one's tangent plane is its continuation.
// Of faces that lie flush, the one that overlies the others is kept.
void dropShadowed(const Scene& scene, const Touches& previous, Touches& touches) {
  const auto rank = [&](const Touch& touch) {
    const bool known = std::ranges::find(previous, touch.id, &Touch::id) != previous.end();
    return std::pair(touch.gap - (touch.near.flat ? 0.2 * kTouchGap : 0) - (known ? 0.1 * kTouchGap : 0),
                     touch.id);
  };
  std::ranges::sort(touches, {}, rank);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < touches.size() && kept < kMostCandidates; ++i) {
    const Proximity& near = touches[i].near;
    const auto shadows = [&](const Touch& nearer) {
      return nearer.near.distance - near.distance * dot(near.normal, nearer.normal()) <= kTouchGap;
    };
    Touch* const nearer = std::find_if(touches.data(), touches.data() + kept, shadows);
    if (nearer == touches.data() + kept) {
      touches[kept++] = touches[i];
    } else if (near.flat && nearer->near.flat && touches[i].gap - nearer->gap <= kTouchGap &&
               scene.surface(touches[i].surface).overlies(scene.surface(nearer->surface))) {
      *nearer = touches[i];
    }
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
    std::iter_swap(next, std::ranges::min_element(next, touches.end(), {}, likeness));
  }
  touches.resize(kMostTouches);
}

}  // namespace

void Neighbourhood::forget() {
  reach_ = -1;
  for (Neighbourhood& near : ofMovers_) near.reach_ = -1;
}

void Neighbourhood::cover(const Scene& scene, const Vec3& point, double reach, double spare) {
  const Vec3 moved = point - anchor_;
  if (reach <= reach_ && dot(moved, moved) <= square(reach_ - reach)) return;
  anchor_ = point;
  reach_ = reach + spare;
  scene.collect(point, reach_, pieces_);
}

void Neighbourhood::addFixed(const Scene& scene, const Vec3& center, double radius, double margin,
                             bool inOpening, Touches& touches) {
  cover(scene, center, radius + margin);
  for (const Piece* piece : pieces_) {
    if (!piece->isPresent(inOpening)) continue;
    const auto* facet = std::get_if<Facet>(&piece->solid);
    if (facet != nullptr && isBeyond(*facet, center, radius + margin + kTouchGap)) continue;
    const Proximity near = proximity(piece->solid, center);
    if (near.distance - radius > margin) continue;
    touches.push_back({near, near.distance - radius, piece, piece->id, piece->surface, piece->patch});
    if (std::abs(near.curveAlong) * seatRadius >= 1e-3) seatLast(center, radius, seatRadius, touches);
  }
}

void Neighbourhood::addMoving(const Scene& scene, const Vec3& center, double radius, double margin, double t,
                              Touches& touches) {
  ofMovers_.resize(scene.movers().size());
  for (std::size_t i = 0; i < scene.movers().size(); ++i) {
    const Mover& mover = scene.movers()[i];
    if (!isWithin(mover.swept, center, radius + margin)) continue;
    Neighbourhood& near = ofMovers_[i];
    near.seatRadius = seatRadius;
    const RigidPose& pose = near.pose_ = mover.motion.at(t);
    const std::size_t first = touches.size();
    near.addFixed(*mover.atRest, pose.pointAtRest(center), radius, margin, false, touches);
    for (Touch& touch : std::span(touches).subspan(first)) {
      touch.near.normal = toWorld(pose.axes, touch.near.normal);
      touch.near.axis = toWorld(pose.axes, touch.near.axis);
      touch.id += moverId(i);
      touch.mover = &mover;
      touch.pose = &pose;
      touch.velocity = pose.velocityAt(center - radius * touch.normal());
    }
  }
}

void Neighbourhood::findTouches(const Scene& scene, const Vec3& center, double radius, double margin,
                                bool inOpening, const Touches& previous, Touches& touches, double t) {
  touches.clear();
  addFixed(scene, center, radius, margin, inOpening, touches);
  if (!scene.movers().empty() && t < kInfinity) addMoving(scene, center, radius, margin, t, touches);
  if (touches.size() > 1) dropShadowed(scene, previous, touches);
  if (touches.size() > kMostTouches) keepSpread(touches);
}

}  // namespace carom::ball
