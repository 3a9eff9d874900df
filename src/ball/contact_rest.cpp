// When a ball in contact is at rest, how it waits for a mover, and when one crushes it.

#include <algorithm>

#include "ball/contact.hpp"
#include "ball/trace.hpp"

namespace carom::ball {
namespace {

// The least that friction takes from a ball that leaves along a unit direction between supports that push
// with their impulses, for each metre, whatever its spin. It is found by reweighted least squares (Weiszfeld
// 1937).
double leastRubbing(std::span<const Support> supports, const Vec3& direction) {
  Vec3 spin;
  double rubbing = 0;
  for (int turn = 0; turn < 24; ++turn) {
    std::array<Vec3, 3> rows{1e-9 * kUnitX, 1e-9 * kUnitY, 1e-9 * kUnitZ};
    Vec3 right;
    rubbing = 0;
    for (const Support& support : supports) {
      const Vec3& n = support.normal;
      const double slip = length(tangentPart(direction, n) - cross(spin, n));
      const double force = std::max(support.friction, kLeastGrip) * support.impulse;
      const double weight = force / std::max(slip, 1e-3);
      rubbing += force * slip;
      rows[0] += weight * tangentPart(kUnitX, n);
      rows[1] += weight * tangentPart(kUnitY, n);
      rows[2] += weight * tangentPart(kUnitZ, n);
      right += weight * cross(n, direction);
    }
    spin = Vec3(dot(right, cross(rows[1], rows[2])), dot(right, cross(rows[2], rows[0])),
                dot(right, cross(rows[0], rows[1]))) /
           dot(rows[0], cross(rows[1], rows[2]));
  }
  return rubbing;
}

}  // namespace

bool Contact::touchesMover() const {
  return !scene_->movers().empty() && std::ranges::any_of(touches_, [](const Touch& t) { return t.moves(); });
}

// Whether the surfaces take up all of the pull on a ball that is let go from stillness.
bool Contact::canStay(const Touches& touches) {
  supports_.clear();
  for (const Touch& touch : touches) supports_.push_back(supportOf(touch));
  const Vec3 pull = accelerationOf(physics_->air, {}, {});
  State trial{0, {}, pull, {}};
  press(*physics_, supports_, 1e-10, trial);
  return length(trial.velocity) <= 1e-9 * length(pull);
}

bool Contact::isAtRest(const State& state) {
  const auto isSlow = [&](const Vec3& v) { return dot(v, v) < square(physics_->restSpeed); };
  const auto holds = [&](const Touch& touch) {
    return isSlow(slipAt(*physics_, state.velocity, state.spin, touch.normal()));
  };
  return isSlow(state.velocity) && !touchesMover() && std::ranges::all_of(touches_, holds) &&
         canStay(touches_);
}

// The one rule of rest: the ball is going nowhere, and the surfaces can hold it. It is going nowhere if it is
// slower than the rest speed, or has kept to one spot, as it does when it spins in a corner, rattles in a
// ring or circles the tip of a funnel.
bool Contact::comesToRest(Shot& shot) {
  const State& state = shot.state;
  if (isAtRest(state)) return true;
  Progress::Mark& spot = shot.progress.spot;
  const double reach = kSpot * physics_->radius;
  const Vec3 moved = state.position - spot.place;
  // One that is too fast for gravity to keep it there is only passing by again.
  const bool passes = dot(state.velocity, state.velocity) >
                      square(physics_->restSpeed) + 20 * std::abs(physics_->air.gravity) * reach;
  const bool stays = spot.steps >= 0 && !passes && dot(moved, moved) <= square(reach) && !touchesMover();
  if (stays && state.t - spot.t < kTimeOnSpot && shot.steps - spot.steps < kStepsOnSpot) return false;
  spot = {state.position, state.t, passes ? -1 : shot.steps};
  return stays && (canStay(touches_) || settlesNearby(shot));
}

// A ball that circles never touches all sides at once. So it is lowered as far as it will go, and stays if it
// can.
bool Contact::settlesNearby(Shot& shot) {
  const double reach = 4 * kSpot * physics_->radius;
  const Vec3 down = unitOr(accelerationOf(physics_->air, {}, {}), Vec3{});
  Vec3 lowered = shot.state.position;
  const auto look = [&](double margin) {
    aside_.findTouches(*scene_, lowered, physics_->radius, margin, shot.inOpening, {}, nearby_, shot.state.t);
  };
  aside_.forget();
  aside_.seatRadius = reach;
  for (int turn = 0; turn < 16; ++turn) {
    look(reach);
    supports_.clear();
    for (const Touch& touch : nearby_)
      supports_.push_back({touch.normal(), physics_->radius - touch.near.distance});
    lowered += pushClear(0.25 * reach * down, supports_);
  }
  aside_.seatRadius = kSeatRadius;
  look(kHeldGap);
  if (nearby_.empty() || nearby_[0].gap <= -kHeldGap || !canStay(nearby_)) return false;
  shot.state.position = lowered;
  return true;
}

double Contact::firstWake(Shot& shot) {
  double first = kInfinity;
  for (const Mover& mover : shot.arena->scene->movers()) {
    const double end = std::min({first, shot.endTime, shot.state.t + mover.motion.period()});
    for (double t = shot.state.t; t < end && shot.steps <= kMostSteps; ++shot.steps) {
      const double next =
          t + mover.clearTime({shot.state.position, {}, {}, 0, shot.endTime - t, shot.physics->radius}, t);
      if (next == t) {
        first = t;
        break;
      }
      t = next;
    }
  }
  reviewProgress(shot);
  return first;
}

// Lets a ball that has stopped twirl on the spot, while its one surface slows that. Returns whether it was
// cut short.
bool Contact::twirls(Shot& shot, double until) {
  State& state = shot.state;
  const Vec3 normal = touches_[0].normal();
  const double twirl = dot(state.spin, normal);
  const double braking = -dot(accelerationOf(physics_->air, {}, {}), normal) *
                         scene_->surface(touches_[0].surface).rolling * twirlBraking(*physics_);
  if (touches_.size() > 1 || !(braking > 0) || std::abs(twirl) * physics_->radius < physics_->restSpeed)
    return false;
  const double lasts = std::abs(twirl) / braking;
  const double h = std::min({lasts, until - state.t, shot.endTime - state.t});
  state.velocity = {};
  state.spin = twirl * normal;
  shot.arena->advance(shot, {0, state.position, {}, (1 - h / lasts) * state.spin}, h, 1);
  if (h == lasts && shot.ending == Ending::None && shot.mode != Mode::Stepping) return false;
  refreshTouches(state, shot.inOpening, kHeldGap);
  return true;
}

// Ends the shot, unless a mover will reach the ball: then it lies still until that instant.
void Contact::rest(Shot& shot) {
  State& state = shot.state;
  const double wake = firstWake(shot);
  if (wake <= state.t) return step(shot);
  shot.progress.spot = {};
  const bool stops = state.velocity != Vec3{} || state.spin != Vec3{};
  if (twirls(shot, wake)) return;
  state.velocity = state.spin = {};
  if (shot.trace != nullptr && (stops || wake == kInfinity))
    shot.trace->event("rest", state, scene_->surface(touches_[0].surface).name);
  if (wake == kInfinity) {
    shot.ending = Ending::Rest;
    return;
  }
  shot.arena->advance(shot, state, wake - state.t, 1);
  refreshTouches(state, shot.inOpening, kHeldGap);
}

// Surfaces that close on a ball crush it if they leave it no way out, or if friction on that way would take
// more than they give. For two, that is when the line between the touches lies within both cones of friction
// (Nguyen 1988, "Constructing force-closure grasps").
bool Contact::isCrushed(const Shot& shot) {
  const double pinch = kPinch * physics_->radius;
  aside_.forget();
  aside_.seatRadius = pinch;
  aside_.findTouches(*scene_, shot.state.position, physics_->radius, pinch, shot.inOpening, {}, nearby_,
                     shot.state.t);
  aside_.seatRadius = kSeatRadius;
  if (nearby_.size() < 2) return false;
  if (nearby_[0].gap < -pinch) return true;
  // Seen from the slowest of them, since surfaces that only carry the ball do not press it.
  const Vec3 carried =
      std::ranges::min(nearby_, {}, [](const Touch& t) { return dot(t.velocity, t.velocity); }).velocity;
  supports_.clear();
  for (const Touch& touch : nearby_) {
    supports_.push_back(supportOf(touch));
    supports_.back().least = dot(touch.velocity - carried, touch.normal());
  }
  const Vec3 way = pushClear({}, supports_);
  if (std::ranges::any_of(supports_,
                          [&](const Support& s) { return dot(way, s.normal) < s.least - kPartingSpeed; }))
    return true;
  std::erase_if(supports_, [](const Support& support) { return support.impulse <= 0; });
  const double speed = length(way);
  return supports_.size() > 1 && speed > kPartingSpeed && leastRubbing(supports_, way / speed) > speed;
}

}  // namespace carom::ball
