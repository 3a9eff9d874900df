// When a ball in contact is at rest, how it waits for a mover, and when one crushes it.

#include <algorithm>

#include "ball/contact.hpp"
#include "ball/trace.hpp"

namespace carom::ball {
namespace {

constexpr double kStandingSpeed = 1e-4;  // m/s
constexpr double kSpotRadius = 2e-4;     // ball radii
constexpr int kStepsToSettle = 256;      // on one spot

}  // namespace

bool Contact::touchesMover() const {
  return !arena_.scene.movers().empty() &&
         std::any_of(touches_.begin(), touches_.end(), [](const Touch& touch) { return touch.moves(); });
}

bool Contact::isAtRest(const State& state) {
  const auto isSlow = [&](const Vec3& v) { return dot(v, v) < square(physics_.restSpeed); };
  if (!isSlow(state.velocity) || touchesMover()) return false;
  supports_.clear();
  for (const Touch& touch : touches_) {
    if (!isSlow(slipAt(physics_, state, touch.normal()))) return false;
    supports_.push_back(supportOf(touch));
  }
  // It can stay if, let go from stillness, the surfaces take up all of the pull on it.
  const Vec3 pull = accelerationOf(physics_.air, {}, {});
  State trial{0, state.position, pull, {}};
  press(physics_, supports_, 1e-10, trial);
  return length(trial.velocity) <= 1e-9 * length(pull);
}

bool Contact::comesToRest(Shot& shot) {
  const State& state = shot.state;
  Progress& progress = shot.progress;
  const bool carried = touchesMover();
  if (carried) progress.nearSpot.steps = 0;
  if (!carried && rattlesOnTheSpot(shot)) return true;
  if (carried || dot(state.velocity, state.velocity) >= square(physics_.restSpeed)) {
    progress.slowSteps = progress.onSpot.steps = 0;
    return false;
  }
  if (isAtRest(state) || standsSpinning(shot)) return true;
  ++progress.slowSteps;
  return progress.onSpot.count(state, kSpotRadius * physics_.radius) % kStepsToSettle == 0 &&
         settlesNearby(shot, kSpotRadius);
}

// A ball may rattle in a ring, or dither between the faces of a pit, far faster than the eye can follow and
// for as long as the run lasts. After a second of that it counts as resting.
bool Contact::rattlesOnTheSpot(Shot& shot) {
  constexpr double kReach = 0.02;    // ball radii
  constexpr int kLeastSteps = 2048;  // and eight times as many as a plain roll would take
  Stay& stay = shot.progress.nearSpot;
  if (stay.count(shot.state, kReach * physics_.radius) < kLeastSteps) return false;
  const double lasted = shot.state.t - stay.since;
  if (lasted < 1 || stay.steps * std::min(physics_.flightStep, 1.0 / 64) < 8 * lasted) return false;
  settlesNearby(shot, kReach);
  return true;
}

// A ball may stand although it spins: walls hold it, or the lift of its twirl in the wind does. That is rest
// if the spin would outlast the run.
bool Contact::standsSpinning(const Shot& shot) {
  constexpr double kTrial = 1.0 / 64;  // s
  const State& state = shot.state;
  if (length(state.velocity) > kStandingSpeed) return false;
  Vec3 spin = state.spin;
  const bool single = touches_.size() == 1;
  if (single) {
    if (length(slipAt(physics_, state, touches_[0].normal())) > kStandingSpeed) return false;
    spin = dot(spin, touches_[0].normal()) * touches_[0].normal();
  }
  if (spin == Vec3{}) return false;
  supports_.clear();
  for (const Touch& touch : touches_) supports_.push_back(supportOf(touch));
  const Vec3 push = kTrial * accelerationOf(physics_.air, {}, spin);
  State trial{0, state.position, push, spin};
  press(physics_, supports_, 1e-10, trial);
  if (length(trial.velocity) > (single ? 1e-9 : 1e-6) * length(push)) return false;
  const double spare = length(spin) - physics_.restSpeed / physics_.radius;  // rad/s
  return single || spare * kTrial > (length(spin) - length(trial.spin)) * (shot.endTime - state.t);
}

// In the tip of a funnel a ball goes round in ever smaller and quicker circles, and never touches all sides
// at once. So it is lowered as far as it will go, and stays if it can. It has kept within `spot` radii.
bool Contact::settlesNearby(Shot& shot, double spot) {
  const double reach = 4 * spot * physics_.radius;
  const Vec3 down = unitOr(accelerationOf(physics_.air, {}, {}), Vec3{});
  State lowered = shot.state;
  const auto look = [&](double margin) {
    aside_.findTouches(arena_.scene, lowered.position, physics_.radius, margin, shot.inOpening, {}, nearby_,
                       lowered.t);
  };
  aside_.forget();
  for (int turn = 0; turn < 16; ++turn) {
    look(reach);
    supports_.clear();
    for (const Touch& touch : nearby_) supports_.push_back({touch.normal(), -touch.gap});
    lowered.position += pushClear(0.25 * reach * down, supports_);
  }
  look(kHeldGap);
  std::swap(touches_, nearby_);
  const bool stays = !touches_.empty() && touches_[0].gap > -kHeldGap && isAtRest(lowered);
  std::swap(touches_, nearby_);
  if (stays) shot.state = lowered;
  return stays;
}

double Contact::firstWake(Shot& shot) const {
  double first = kInfinity;
  for (const Mover& mover : arena_.scene.movers()) {
    const double end = std::min({first, shot.endTime, shot.state.t + mover.motion.period()});
    for (double t = shot.state.t; t < end && shot.steps <= kMostSteps; ++shot.steps) {
      const double next =
          t + mover.clearTime({shot.state.position, {}, {}, 0, shot.endTime - t, physics_.radius}, t);
      if (next == t) {
        first = t;
        break;
      }
      t = next;
    }
  }
  reviewProgress(shot, physics_.radius);
  return first;
}

// Ends the shot, unless a mover will reach the ball: then it lies still until that instant.
void Contact::rest(Shot& shot) {
  State& state = shot.state;
  const double wake = firstWake(shot);
  if (wake <= state.t) return step(shot);
  shot.progress.nearSpot.steps = 0;
  const bool stops = state.velocity != Vec3{} || state.spin != Vec3{};
  state.velocity = state.spin = {};
  if (shot.trace != nullptr && (stops || wake == kInfinity))
    shot.trace->event("rest", state, arena_.scene.surface(touches_[0].surface).name);
  if (wake == kInfinity) {
    shot.ending = Ending::Rest;
    return;
  }
  arena_.advance(shot, stepTo(shot, state, wake - state.t), 1);
  refreshTouches(state, shot.inOpening, kHeldGap);
}

// Two surfaces that close on a ball lock it if the line between the touches lies within both cones of
// friction (Nguyen 1988, "Constructing force-closure grasps"). More can leave it no way out at all.
bool Contact::isCrushed(const Shot& shot) {
  constexpr double kPinch = 1e-3;  // ball radii: in a smaller gap, bounces would come without end
  constexpr double kLeastFriction =
      0.02;  // a narrower wedge would shoot the ball out at 25 times its own speed
  aside_.forget();
  aside_.findTouches(arena_.scene, shot.state.position, physics_.radius, kPinch * physics_.radius,
                     shot.inOpening, {}, nearby_, shot.state.t);
  supports_.clear();
  for (const Touch& a : nearby_) {
    supports_.push_back(supportOf(a));
    for (const Touch& b : std::span<const Touch>(nearby_.data(), &a)) {
      const Vec3 chord = a.normal() - b.normal();
      const double friction = std::max(
          kLeastFriction, std::min(supports_.back().friction, arena_.scene.surface(b.surface).friction));
      if (dot(a.velocity - b.velocity, chord) > kPartingSpeed &&
          length(a.normal() + b.normal()) < friction * length(chord))
        return true;
    }
  }
  const Vec3 way = pushClear({}, supports_);
  return std::any_of(supports_.begin(), supports_.end(),
                     [&](const Support& s) { return dot(way, s.normal) < s.least - kPartingSpeed; });
}

}  // namespace carom::ball
