#include "ball/contact.hpp"

#include <algorithm>
#include <utility>

#include "ball/trace.hpp"

namespace carom::ball {
namespace {

using Hold = Touch::Hold;

constexpr double kLeastClosing = 1e-9;  // m/s
constexpr double kSlowParting = 0.01;   // m/s, which gravity undoes within 5 µm

// The ball's state with its velocity taken against the touched surface.
State seenFrom(const Touch& touch, State state) {
  state.velocity -= touch.velocity;
  return state;
}

}  // namespace

const Touches& Contact::touchesAt(const Vec3& center, double t) {
  near_.forget();
  previous_.clear();
  near_.findTouches(arena_.scene, center, physics_.radius, kHeldGap, arena_.scene.isInOpening(center, false),
                    previous_, touches_, t);
  return touches_;
}

void Contact::begin(Shot& shot) {
  shot.inOpening = arena_.scene.isInOpening(shot.state.position, false);
  shot.footing = {};
  shot.progress.facetsCrossed = shot.progress.slowSteps = shot.progress.onSpot.steps =
      shot.progress.nearSpot.steps = 0;
  if (touchesAt(shot.state.position, shot.state.t).empty()) return;
  for (Touch& touch : touches_) touch.hold = Hold::Released;
  closeGaps(shot.state);
  for (Touch& touch : touches_) {
    touch.hold = Hold::Fresh;
    if (std::abs(touch.parting(shot.state)) > kPartingSpeed) continue;
    announce(shot, touch, false, true);
    shot.referee->placedOn(shot, touch.surface, touch.normal());
  }
  play(shot);
}

void Contact::meet(Shot& shot) {
  near_.forget();
  previous_.clear();
  near_.findTouches(arena_.scene, shot.state.position, physics_.radius, kFoundGap, shot.inOpening, previous_,
                    touches_, shot.state.t);
  const auto isParting = [&](const Touch& touch) { return touch.parting(shot.state) > kPartingSpeed; };
  // The flight was stopped by a piece that a nearer one shadows. The stepper gets past it.
  if (std::all_of(touches_.begin(), touches_.end(), isParting)) {
    touches_.clear();
    step(shot);
  } else if (touches_.size() == 1 && reboundsClear(shot, touches_[0])) {
    return;
  }
  play(shot);
}

// Most flights end in one plain bounce, which is the first turn of play() without its searches. Returns
// whether that is all there is to do.
bool Contact::reboundsClear(Shot& shot, Touch& touch) {
  const double closing = -touch.parting(shot.state);
  if (touch.mover != nullptr || closing <= kLeastClosing || !bounces(touch, closing) ||
      stridesOverFacets(shot))
    return false;
  if (announce(shot, touch, true, false)) return true;
  shot.steps += 1;
  bounce(physics_, arena_.scene.surface(touch.surface), touch.normal(), shot.state);
  return touch.parting(shot.state) > kPartingSpeed;
}

// Each turn takes a step, and the arena limits their number.
void Contact::play(Shot& shot) {
  lastPush_ = 0;
  room_ = {};
  while (shot.ending == Ending::None) {
    resolveImpacts(shot);
    if (shot.ending != Ending::None) return;
    // A slow ball in a pit stays, though it is always leaving one side of it.
    if (touches_.size() < 3 || !isAtRest(shot.state)) dropParted(shot);
    if (touches_.empty()) return;
    if (announceMoves(shot)) return;
    const auto count = static_cast<std::int64_t>(touches_.size());
    shot.progress.effort += static_cast<std::int64_t>(near_.pieces().size()) + count * count * count;
    reviewProgress(shot, physics_.radius);
    if (comesToRest(shot)) {
      rest(shot);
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
    double closing = kLeastClosing;
    for (Touch& touch : touches_) {
      const double speed = -touch.parting(state);
      if (speed <= closing) continue;
      closing = speed;
      fastest = &touch;
    }
    if (fastest == nullptr) return;
    const bool last = count == kMostInOneInstant;
    const bool lasting = last || !bounces(*fastest, closing) ||
                         (stridesOverFacets(shot) && closing <= kFacetSine * length(state.velocity) &&
                          fastest->surface == shot.footing.surface);
    if ((!lasting || fastest->hold == Hold::Fresh) && announce(shot, *fastest, true, lasting)) return;
    if (count % kMostInOneInstant == 0 && touchesMover() && isCrushed(shot)) {
      shot.ending = Ending::Crushed;
      return;
    }
    shot.steps += 1;
    lastPush_ = 0;
    if (!lasting) {
      state.velocity -= fastest->velocity;
      bounce(physics_, arena_.scene.surface(fastest->surface), fastest->normal(), state);
      if (fastest->moves()) state.velocity += fastest->velocity;
      continue;
    }
    supports_.clear();
    for (const Touch& touch : touches_) {
      if (!last && &touch != fastest && touch.hold == Hold::Fresh && touch.parting(state) < 0) continue;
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
  const bool continues = continuesContact(shot, touch, lasting);
  if (lasting) {
    touch.hold = Hold::Held;
    touch.heldSurface = touch.surface;
  }
  if (shot.trace != nullptr) {
    const std::string& name = arena_.scene.surface(touch.surface).name;
    if (!continues) {
      shot.trace->event(lasting ? "contact" : "impact", seenFrom(touch, shot.state), name, &touch.normal());
    } else if (lasting) {
      shot.trace->rejoin(name);
    }
  }
  if (touch.patch >= 0) shot.referee->onPatch(shot, touch.patch);
  if (!isHit || continues || !shot.referee->hit(shot, touch.surface, touch.normal())) return false;
  shot.ending = Ending::Called;
  return true;
}

// Rolling smoothly onto another patch or surface is told, but is no hit. Returns whether that ended the shot.
bool Contact::announceMoves(Shot& shot) {
  bool told = false;
  for (Touch& touch : touches_) {
    if (touch.hold != Hold::Held) continue;
    if (touch.heldSurface != touch.surface) {
      if (shot.trace != nullptr &&
          arena_.scene.surface(touch.heldSurface).name != arena_.scene.surface(touch.surface).name) {
        release(shot, touch);
        touch.hold = Hold::Held;
        shot.trace->event("contact", seenFrom(touch, shot.state), arena_.scene.surface(touch.surface).name,
                          &touch.normal());
      }
      touch.heldSurface = touch.surface;
      if (shot.referee->rolledOnto(shot, touch.surface)) {
        shot.ending = Ending::Called;
        return true;
      }
    }
    if (touch.near.flat && touch.surface == shot.footing.surface) shot.footing.normal = touch.normal();
    if (touch.patch >= 0 && !std::exchange(told, true)) shot.referee->onPatch(shot, touch.patch);
  }
  return false;
}

void Contact::release(Shot& shot, Touch& touch) const {
  if (touch.hold != Hold::Held) return;
  touch.hold = Hold::Released;
  shot.footing.t = shot.state.t;
  if (shot.footing.surface != touch.heldSurface)
    shot.footing = {touch.heldSurface, false, shot.state.t, touch.normal()};
  if (shot.trace == nullptr || shot.ending != Ending::None) return;
  shot.trace->leave(seenFrom(touch, shot.state), arena_.scene.surface(touch.heldSurface).name,
                    touch.normal());
}

// While another surface holds the ball, a slow parting is left for the next step to judge. Otherwise friction
// on each of two surfaces would lift the ball off the other, in turn and without end.
void Contact::dropParted(Shot& shot) {
  const auto parting = [&](const Touch& touch) { return touch.parting(shot.state); };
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
  const double least = touch.moves() ? dot(touch.velocity, touch.normal()) : 0;
  return {touch.normal(), least, touch.normal(), surface.friction, surface.rolling, 0, {}, touch.velocity};
}

// Finds the touches at the end of a step. Those that continue an earlier one keep its hold, even with a
// gap of up to `margin` (m); the earlier ones that have ended are left in previous_.
void Contact::refreshTouches(State& state, bool inOpening, double margin) {
  constexpr double kSameSurface = 0.99;  // the cosine of more than any one step turns
  std::swap(previous_, touches_);
  near_.findTouches(arena_.scene, state.position, physics_.radius, margin,
                    arena_.scene.isInOpening(state.position, inOpening), previous_, touches_, state.t);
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
