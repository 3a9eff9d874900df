#include "ball/contact.hpp"

#include <algorithm>
#include <utility>

#include "ball/trace.hpp"

namespace carom::ball {
namespace {

// The ball's state with its velocity taken against the touched surface.
State seenFrom(const Touch& touch, State state) {
  state.velocity -= touch.velocity;
  return state;
}

}  // namespace

void Contact::enter(const Arena& arena) {
  scene_ = arena.scene;
  physics_ = &arena.physics;
  push_ = {};
  near_.forget();
}

const Touches& Contact::touchesAt(const Arena& arena, const Vec3& center, double t) {
  enter(arena);
  previous_.clear();
  near_.findTouches(*scene_, center, physics_->radius, kHeldGap, scene_->isInOpening(center, false),
                    previous_, touches_, t);
  return touches_;
}

void Contact::begin(Shot& shot) {
  shot.inOpening = shot.arena->scene->isInOpening(shot.state.position, false);
  shot.footing = {};
  shot.progress.facetsCrossed = 0;
  shot.progress.spot = {};
  if (touchesAt(*shot.arena, shot.state.position, shot.state.t).empty()) return fly(shot);
  for (Touch& touch : touches_) touch.hold = Touch::Hold::Released;
  closeGaps(shot.state);
  for (Touch& touch : touches_) {
    touch.hold = Touch::Hold::Fresh;
    if (std::abs(touch.parting(shot.state)) > kPartingSpeed) continue;
    announce(shot, touch, false, true);
    shot.referee->placedOn(shot, touch.surface, touch.normal());
  }
  play(shot);
}

void Contact::meet(Shot& shot) {
  enter(*shot.arena);
  previous_.clear();
  near_.findTouches(*scene_, shot.state.position, physics_->radius, kFoundGap, shot.inOpening, previous_,
                    touches_, shot.state.t);
  const auto isParting = [&](const Touch& touch) { return touch.parting(shot.state) > kPartingSpeed; };
  // The flight was stopped by a piece that a nearer one shadows. The stepper gets past it.
  if (std::ranges::all_of(touches_, isParting)) {
    touches_.clear();
    step(shot);
  }
  play(shot);
}

void Contact::rebound(Shot& shot, const Rebound& rebound) {
  const Piece& piece = shot.arena->scene->loosePiece(rebound.solid);
  if (shot.trace == nullptr && shot.footing.surface < 0 && piece.patch < 0) {  // nothing more to tell
    if (shot.referee->hit(shot, piece.surface, rebound.normal)) shot.ending = Ending::Called;
  } else {
    if (stridesOverFacets(shot)) return meet(shot);
    enter(*shot.arena);
    touches_.clear();
    Touch touch{{0, rebound.normal}, 0, &piece, piece.id, piece.surface, piece.patch};
    announce(shot, touch, true, false);
  }
  if (shot.ending != Ending::None) return;
  shot.state.velocity = rebound.velocity;
  shot.state.spin = rebound.spin;
  shot.stride = 0;
  shot.steps += 1;
}

void Contact::resume(Shot& shot, bool stalled) {
  const HeldTouch& held = shot.held();
  enter(*shot.arena);
  push_ = held.push;
  touches_.assign(
      1, {{0, held.normal}, 0, nullptr, held.id, held.surface, held.patch, Touch::Hold::Held, held.surface});
  // Past an edge the gap starts at nothing, and the next step finds whether the ball follows it round.
  refreshTouches(shot.state, shot.inOpening, kHeldGap);
  closeGaps(shot.state);
  play(shot, stalled);
}

void Contact::goOn(Shot& shot, bool jolted) {
  shot.mode = Mode::Placed;
  if (jolted) {
    refreshTouches(shot.state, shot.inOpening, kHeldGap);
    closeGaps(shot.state);
  }
  play(shot);
}

// Each turn takes a step, and the arena limits their number.
void Contact::play(Shot& shot, bool stalled) {
  for (; shot.ending == Ending::None && shot.mode != Mode::Stepping; stalled = false) {
    for (Touch& ended : previous_) release(shot, ended);
    previous_.clear();
    const std::int64_t before = shot.steps;
    resolveImpacts(shot);
    if (shot.ending != Ending::None) return;
    // A slow ball in a pit stays, though it is always leaving one side of it.
    if (touches_.size() < 3 || !isAtRest(shot.state)) dropParted(shot);
    if (touches_.empty()) return fly(shot);
    if (announceMoves(shot)) return;
    const auto count = static_cast<std::int64_t>(touches_.size());
    shot.progress.effort += static_cast<std::int64_t>(near_.pieces().size()) + count * count * count;
    reviewProgress(shot);
    if (comesToRest(shot)) {
      rest(shot);
    } else if ((stalled && shot.steps == before) || !handOver(shot)) {
      step(shot);
    } else {
      return;
    }
  }
}

bool Contact::bounces(const Touch& touch, const State& state) const {
  const Surface& surface = scene_->surface(touch.surface);
  const double e = surface.restitution;
  const double closing = -touch.parting(state);
  if (e * closing + dentOf(surface.softness, touch.normal(), state.velocity - touch.velocity).rise <
      physics_->restSpeed)
    return false;
  // Euler's error adds this much at every bounce, so that smaller ones would never die out.
  return physics_->integrator != Integrator::Euler || e >= 1 ||
         closing * (1 - e * e) >= 2 * std::abs(physics_->air.gravity) * physics_->flightStep;
}

// Takes the touches one at a time, the fastest first. In a tight corner that can go on for ever, so after
// a while the rest are solved together, without bounce, which leaves none closing.
void Contact::resolveImpacts(Shot& shot) {
  State& state = shot.state;
  for (int count = 0; count <= kMostInOneInstant; ++count) {
    Touch* fastest = nullptr;
    double closing = kStill;
    for (Touch& touch : touches_) {
      const double speed = -touch.parting(state);
      if (speed <= closing) continue;
      closing = speed;
      fastest = &touch;
    }
    if (fastest == nullptr) return;
    const bool last = count == kMostInOneInstant;
    const bool lasting = last || !bounces(*fastest, state) ||
                         (stridesOverFacets(shot) && closing <= kFacetSine * length(state.velocity) &&
                          fastest->surface == shot.footing.surface);
    if ((!lasting || fastest->hold == Touch::Hold::Fresh) && announce(shot, *fastest, true, lasting)) return;
    if (count % kMostInOneInstant == 0 && touchesMover() && isCrushed(shot)) {
      shot.ending = Ending::Crushed;
      return;
    }
    shot.steps += 1;
    push_.size = 0;
    if (!lasting) {
      state.velocity -= fastest->velocity;
      const Surface& surface = scene_->surface(fastest->surface);
      bounce(*physics_, surface.restitution, surface.friction, fastest->normal(),
             dentOf(surface.softness, fastest->normal(), state.velocity).normal, state.velocity, state.spin);
      if (fastest->moves()) state.velocity += fastest->velocity;
      continue;
    }
    supports_.clear();
    for (const Touch& touch : touches_) {
      if (!last && &touch != fastest && touch.hold == Touch::Hold::Fresh && touch.parting(state) < 0)
        continue;
      supports_.push_back(supportOf(touch));
      supports_.back().rolling = 0;
    }
    const State before = state;
    press(*physics_, supports_, 1e-5, state);
    guardEnergy(before, {}, state);
  }
}

// Records a bounce or the start of lasting contact. Returns whether the referee ended the shot there.
bool Contact::announce(Shot& shot, Touch& touch, bool isHit, bool lasting) {
  const bool continues = continuesContact(shot, touch, lasting);
  if (lasting) {
    touch.hold = Touch::Hold::Held;
    touch.heldSurface = touch.surface;
  }
  if (shot.trace != nullptr) {
    const std::string& name = scene_->surface(touch.surface).name;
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
    if (touch.hold != Touch::Hold::Held) continue;
    if (touch.heldSurface != touch.surface) {
      if (shot.trace != nullptr &&
          scene_->surface(touch.heldSurface).name != scene_->surface(touch.surface).name) {
        release(shot, touch);
        touch.hold = Touch::Hold::Held;
        shot.trace->event("contact", seenFrom(touch, shot.state), scene_->surface(touch.surface).name,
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
  if (touch.hold != Touch::Hold::Held) return;
  touch.hold = Touch::Hold::Released;
  shot.footing.t = shot.state.t;
  if (shot.footing.surface != touch.heldSurface)
    shot.footing = {touch.heldSurface, false, shot.state.t, touch.normal()};
  if (shot.trace == nullptr || shot.ending != Ending::None) return;
  shot.trace->leave(seenFrom(touch, shot.state), scene_->surface(touch.heldSurface).name, touch.normal());
}

// While another surface holds the ball, a slow parting is left for the next step to judge. Otherwise friction
// on each of two surfaces would lift the ball off the other, in turn and without end.
void Contact::dropParted(Shot& shot) {
  const auto parting = [&](const Touch& touch) { return touch.parting(shot.state); };
  const bool isHeld = touches_.size() > 1 && std::ranges::any_of(touches_, [&](const Touch& touch) {
                        return touch.hold == Touch::Hold::Held && parting(touch) <= kPartingSpeed;
                      });
  const double slow = isHeld ? std::min(kSlowParting, 0.5 * physics_->restSpeed) : 0;
  std::erase_if(touches_, [&](Touch& touch) {
    if (parting(touch) <= std::max(kPartingSpeed, touch.hold == Touch::Hold::Fresh ? 0 : slow)) return false;
    release(shot, touch);
    return true;
  });
}

Support Contact::supportOf(const Touch& touch) const {
  const Surface& surface = scene_->surface(touch.surface);
  const double least = touch.moves() ? dot(touch.velocity, touch.normal()) : 0;
  return {touch.normal(), least, touch.normal(), surface.friction, surface.rolling, 0, {}, touch.velocity};
}

// Finds the touches at the end of a step. Those that continue an earlier one keep its hold, even with a
// gap of up to `margin` (m); the earlier ones that have ended are left in previous_.
void Contact::refreshTouches(State& state, bool inOpening, double margin) {
  std::swap(previous_, touches_);
  near_.findTouches(*scene_, state.position, physics_->radius, margin,
                    scene_->isInOpening(state.position, inOpening), previous_, touches_, state.t);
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
                [](const Touch& touch) { return touch.hold != Touch::Hold::Held && touch.gap > kFoundGap; });
}

// Moves the ball out of any overlap, and onto the surfaces that hold it.
void Contact::closeGaps(State& state) {
  if (touches_.size() == 1 && touches_[0].hold != Touch::Hold::Fresh) {
    state.position -= touches_[0].gap * touches_[0].normal();
    touches_[0].gap = 0;
    return;
  }
  Vec3 shift;
  supports_.clear();
  for (const Touch& touch : touches_) {
    if (touch.hold != Touch::Hold::Fresh && touch.gap > 0) shift -= touch.gap * touch.normal();
    supports_.push_back({touch.normal(), -touch.gap});
  }
  shift = pushClear(shift, supports_);
  state.position += shift;
  for (Touch& touch : touches_) touch.gap += dot(shift, touch.normal());
}

}  // namespace carom::ball
