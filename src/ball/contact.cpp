#include "ball/contact.hpp"

#include <algorithm>
#include <utility>

#include "ball/trace.hpp"

namespace carom::ball {
namespace {

using Hold = Touch::Hold;

constexpr double kSlowParting = 0.01;  // m/s, which gravity undoes within 5 µm

}  // namespace

const Touches& Contact::touchesAt(const Vec3& center) {
  near_.forget();
  previous_.clear();
  near_.findTouches(arena_.scene, center, physics_.radius, kHeldGap, arena_.scene.isInOpening(center, false),
                    previous_, touches_);
  return touches_;
}

void Contact::begin(Shot& shot) {
  shot.inOpening = arena_.scene.isInOpening(shot.state.position, false);
  if (touchesAt(shot.state.position).empty()) return;
  for (Touch& touch : touches_) touch.hold = Hold::Released;
  closeGaps(shot.state);
  for (Touch& touch : touches_) {
    touch.hold = Hold::Fresh;
    if (std::abs(dot(shot.state.velocity, touch.normal())) > kPartingSpeed) continue;
    announce(shot, touch, false, true);
    shot.referee->placedOn(shot, touch.surface, touch.normal());
  }
  play(shot);
}

void Contact::meet(Shot& shot) {
  near_.forget();
  previous_.clear();
  near_.findTouches(arena_.scene, shot.state.position, physics_.radius, kFoundGap, shot.inOpening, previous_,
                    touches_);
  const auto isParting = [&](const Touch& touch) {
    return dot(shot.state.velocity, touch.normal()) > kPartingSpeed;
  };
  // The flight was stopped by a piece that a nearer one shadows. The stepper gets past it.
  if (std::all_of(touches_.begin(), touches_.end(), isParting)) {
    touches_.clear();
    step(shot);
  }
  play(shot);
}

// Each turn takes a step, and the arena limits their number.
void Contact::play(Shot& shot) {
  lastPush_ = 0;
  while (shot.ending == Ending::None) {
    resolveImpacts(shot);
    if (shot.ending != Ending::None) return;
    // A slow ball in a pit stays, though it is always leaving one side of it.
    if (touches_.size() < 3 || !isAtRest(shot.state)) dropParted(shot);
    if (touches_.empty()) return;
    announceMoves(shot);
    if (isAtRest(shot.state)) {
      shot.state.velocity = shot.state.spin = {};
      shot.ending = Ending::Rest;
      if (shot.trace != nullptr)
        shot.trace->event("rest", shot.state, arena_.scene.surface(touches_[0].surface).name);
    } else if (!stepOnPlane(shot)) {
      step(shot);
    }
    for (Touch& ended : previous_) release(shot, ended);
    previous_.clear();
  }
}

bool Contact::bounces(const Touch& touch, double closing) const {
  const double e = arena_.scene.surface(touch.surface).restitution;
  if (e * closing < physics_.restSpeed) return false;
  // Euler's error adds this much at every bounce, so that smaller ones would never die out.
  return physics_.integrator != Integrator::Euler || e >= 1 ||
         closing * (1 - e * e) >= 2 * std::abs(physics_.air.gravity) * physics_.flightStep;
}

// Takes the touches one at a time, the fastest first. In a tight corner that can go on for ever, so after
// a while the rest are solved together, without bounce, which leaves none closing.
void Contact::resolveImpacts(Shot& shot) {
  constexpr int kMostInOneInstant = 16;
  State& state = shot.state;
  for (int count = 0; count <= kMostInOneInstant; ++count) {
    Touch* fastest = nullptr;
    double closing = 1e-9;  // m/s
    for (Touch& touch : touches_) {
      const double speed = -dot(state.velocity, touch.normal());
      if (speed <= closing) continue;
      closing = speed;
      fastest = &touch;
    }
    if (fastest == nullptr) return;
    const bool last = count == kMostInOneInstant;
    const bool lasting = last || !bounces(*fastest, closing);
    if ((!lasting || fastest->hold == Hold::Fresh) && announce(shot, *fastest, true, lasting)) return;
    shot.steps += 1;
    lastPush_ = 0;
    if (!lasting) {
      bounce(physics_, arena_.scene.surface(fastest->surface), fastest->normal(), state);
      continue;
    }
    supports_.clear();
    for (const Touch& touch : touches_) {
      if (!last && &touch != fastest && touch.hold == Hold::Fresh && dot(state.velocity, touch.normal()) < 0)
        continue;
      supports_.push_back(supportOf(touch));
      supports_.back().rolling = 0;
    }
    const State before = state;
    press(physics_, supports_, 1e-5, state);
    removeGain(before, {}, state);
  }
}

// Records a bounce or the start of lasting contact. Returns whether the referee ended the shot there.
bool Contact::announce(Shot& shot, Touch& touch, bool isHit, bool lasting) {
  if (lasting) {
    touch.hold = Hold::Held;
    touch.heldSurface = touch.surface;
  }
  if (shot.trace != nullptr) {
    shot.trace->event(lasting ? "contact" : "impact", shot.state, arena_.scene.surface(touch.surface).name,
                      &touch.normal());
  }
  if (touch.patch >= 0) shot.referee->onPatch(shot, touch.patch);
  if (!isHit || !shot.referee->hit(shot, touch.surface, touch.normal())) return false;
  shot.ending = Ending::Called;
  return true;
}

// Rolling smoothly onto another patch or surface is told, but is no hit.
void Contact::announceMoves(Shot& shot) {
  bool told = false;
  for (Touch& touch : touches_) {
    if (touch.hold != Hold::Held) continue;
    if (touch.heldSurface != touch.surface && shot.trace != nullptr &&
        arena_.scene.surface(touch.heldSurface).name != arena_.scene.surface(touch.surface).name) {
      release(shot, touch);
      announce(shot, touch, false, true);
    }
    if (touch.patch >= 0 && !std::exchange(told, true)) shot.referee->onPatch(shot, touch.patch);
  }
}

void Contact::release(const Shot& shot, Touch& touch) const {
  if (touch.hold != Hold::Held) return;
  touch.hold = Hold::Released;
  if (shot.trace == nullptr || shot.ending != Ending::None) return;
  shot.trace->event("leave", shot.state, arena_.scene.surface(touch.heldSurface).name, &touch.normal());
}

// While another surface holds the ball, a slow parting is left for the next step to judge. Otherwise friction
// on each of two surfaces would lift the ball off the other, in turn and without end.
void Contact::dropParted(const Shot& shot) {
  const auto parting = [&](const Touch& touch) { return dot(shot.state.velocity, touch.normal()); };
  const bool isHeld =
      touches_.size() > 1 && std::any_of(touches_.begin(), touches_.end(), [&](const Touch& touch) {
        return touch.hold == Hold::Held && parting(touch) <= kPartingSpeed;
      });
  const double slow = isHeld ? std::min(kSlowParting, 0.5 * physics_.restSpeed) : 0;
  std::erase_if(touches_, [&](Touch& touch) {
    if (parting(touch) <= std::max(kPartingSpeed, touch.hold == Hold::Fresh ? 0 : slow)) return false;
    release(shot, touch);
    return true;
  });
}

Support Contact::supportOf(const Touch& touch) const {
  const Surface& surface = arena_.scene.surface(touch.surface);
  return {touch.normal(), 0, touch.normal(), surface.friction, surface.rolling};
}

bool Contact::isAtRest(const State& state) {
  const auto isSlow = [&](const Vec3& v) { return dot(v, v) < square(physics_.restSpeed); };
  if (!isSlow(state.velocity)) return false;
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

// Finds the touches at the end of a step. Those that continue an earlier one keep its hold, even with a
// gap of up to `margin` (m); the earlier ones that have ended are left in previous_.
void Contact::refreshTouches(State& state, bool inOpening, double margin) {
  constexpr double kSameSurface = 0.99;  // the cosine of more than any one step turns
  std::swap(previous_, touches_);
  near_.findTouches(arena_.scene, state.position, physics_.radius, margin,
                    arena_.scene.isInOpening(state.position, inOpening), previous_, touches_);
  for (Touch& touch : touches_) touch.impulse = -1;  // not yet matched
  for (const bool sameId : {true, false}) {
    std::erase_if(previous_, [&](const Touch& old) {
      for (Touch& touch : touches_) {
        if (touch.impulse >= 0 || (sameId && touch.id != old.id)) continue;
        if (dot(touch.normal(), old.normal()) < kSameSurface) continue;
        touch.hold = old.hold;
        touch.heldSurface = old.heldSurface;
        touch.impulse = old.impulse;
        return true;
      }
      return false;
    });
  }
  std::erase_if(touches_,
                [](const Touch& touch) { return touch.hold != Hold::Held && touch.gap > kFoundGap; });
}

// Moves the ball out of any overlap, and onto the surfaces that hold it.
void Contact::closeGaps(State& state) {
  if (touches_.size() == 1 && touches_[0].hold != Hold::Fresh) {
    state.position -= touches_[0].gap * touches_[0].normal();
    touches_[0].gap = 0;
    return;
  }
  Vec3 shift;
  supports_.clear();
  for (const Touch& touch : touches_) {
    if (touch.hold != Hold::Fresh && touch.gap > 0) shift -= touch.gap * touch.normal();
    supports_.push_back({touch.normal(), -touch.gap});
  }
  shift = pushClear(shift, supports_);
  state.position += shift;
  for (Touch& touch : touches_) touch.gap += dot(shift, touch.normal());
}

}  // namespace carom::ball
