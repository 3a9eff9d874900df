// The motion of a ball in lasting contact. One flat face has the closed forms of PlanarContact. Curved
// surfaces, and several at once, use second-order impulse stepping (RATTLE): half a kick, a drift, half a
// kick.

#include <algorithm>

#include "ball/contact.hpp"
#include "ball/planar_contact.hpp"

namespace carom::ball {
namespace {

using Hold = Touch::Hold;

constexpr double kLongestStep = 1.0 / 64;  // s
constexpr double kLeastStep = 1.0 / 4096;  // s, below which only a true approach shortens a step
constexpr double kTurnPerStep = 0.07;      // rad, of any normal
constexpr double kTravelPerStep = 0.25;    // ball radii
constexpr double kMovingStep = 1.0 / 256;  // s, the longest on a moving surface
constexpr double kMovingTurn = 0.02;       // rad, of its motion in one step
constexpr double kStride = 1.0 / 128;      // s, the longest step across facets
constexpr int kLongestCrawl = 2048;  // steps below the rest speed, after which a flat face is stepped too
constexpr int kStepCost = 4;         // in steps of flight
constexpr int kStepsInRoom = 8;      // for which room is sought at once

Plane tangentPlane(const Touch& touch, const Vec3& center, double radius) {
  return {center - (radius + touch.gap) * touch.normal(), touch.normal()};
}

// Sets a support for the middle of a step on a moving surface. In the surface's frame the gap changes as it
// does on a fixed one, under the further pulls of that frame: its own acceleration, and Coriolis's.
void aimAtMover(const Touch& touch, const State& state, double half, Support& support) {
  const RigidPose& pose = *touch.pose;
  const Vec3 across = state.velocity - pose.velocityAt(state.position);
  const Vec3 turning = half * touch.near.normalRate(across);
  const Vec3 framePull = pose.accelerationAt(state.position) + 2.0 * cross(pose.spin, across);
  support.least += half * dot(framePull, touch.normal()) - dot(across, turning);
  support.slipNormal += turning + half * cross(pose.spin, touch.normal());
  support.velocity += half * (pose.acceleration + cross(pose.spin, state.velocity - pose.velocity));
}

}  // namespace

bool Contact::stepOnPlane(Shot& shot) {
  if (touches_.size() != 1 || !touches_[0].near.flat || touches_[0].hold != Hold::Held) return false;
  const Touch& touch = touches_[0];
  if (touch.mover != nullptr || shot.progress.slowSteps > kLongestCrawl || stridesOverFacets(shot))
    return false;
  const PlanarContact planar(physics_, arena_.scene.surface(touch.surface), touch.normal(), shot.state);
  if (!planar.isPressed()) return false;
  PathBound<Vec3> path = planar.path();
  path.horizon = std::min(
      {path.horizon, shot.endTime - shot.state.t, timeOnFace(touch.piece->solid, touch.normal(), path)});
  const double travel = travelOf(path);
  const bool alone = room_.id == touch.id && !shot.inOpening && room_.holds(path.position, travel);
  const Ground ground{tangentPlane(touch, shot.state.position, physics_.radius), touch.surface,
                      alone ? touch.piece : nullptr};
  const double h = arena_.scene.clearTimeAt(shot.state.t, path, shot.inOpening, &ground);
  if (!(h > 0)) return false;

  arena_.advance(shot, stepTo(shot, planar.after(h), h), kStepCost);
  if (shot.ending != Ending::None) return true;
  // A step that nothing cut short is likely to be followed by more like it.
  if (h < planar.path().horizon || !keepsOnlyFace(shot, kStepsInRoom * travel)) {
    // Past an edge the gap starts at nothing, and the next step finds whether the ball follows it round.
    refreshTouches(shot.state, shot.inOpening, kHeldGap);
  }
  closeGaps(shot.state);
  lastPush_ = 0;
  return true;
}

// Does what refreshTouches() would, without its search, if the ball is still on its face and has room there.
// A new room is at most `widest` (m).
bool Contact::keepsOnlyFace(const Shot& shot, double widest) {
  if (shot.inOpening || !arena_.scene.movers().empty()) return false;
  Touch& touch = touches_[0];
  const Vec3& center = shot.state.position;
  if (room_.id != touch.id || !room_.holds(center, 0))
    room_ = arena_.scene.roomAt(center, physics_.radius, touch.id, widest);
  const Proximity near = proximity(touch.piece->solid, center);
  const double gap = near.distance - physics_.radius;
  if (room_.radius < 0 || !near.flat || near.normal != touch.normal() || gap > 0.5 * kHeldGap) return false;
  touch.near.distance = near.distance;
  touch.gap = gap;
  previous_.clear();
  if (!near_.covers(center, physics_.radius + kHeldGap)) near_.forget();
  return true;
}

void Contact::step(Shot& shot) {
  const State& from = shot.state;
  const Air& air = physics_.air;
  const Pull<Vec3> pull = pullOn(air, from.velocity, from.spin);
  const double h = stepLength(shot, pull);

  if (touchesMover() && isCrushed(shot)) {
    shot.ending = Ending::Crushed;
    return;
  }
  State to = from;
  const bool carried = touchesMover();  // then the surface does work
  const bool pressed = kick(to, pull.acceleration, 0.5 * h, true);
  for (Touch& touch : touches_) {
    if (touch.impulse == 0) {
      release(shot, touch);
    } else if (touch.hold != Hold::Held && announce(shot, touch, touch.hold == Hold::Fresh, true)) {
      return;
    }
  }
  if (!pressed) {
    to = afterFlight(air, pull, from, h);
    to.t += h;
    refreshTouches(to, shot.inOpening, kHeldGap);
    closeGaps(to);
    if (!carried) removeGain(from, pull.acceleration, to);
    return arena_.advance(shot, stepTo(shot, to, h), kStepCost);
  }

  to.t += h;
  to.position += h * to.velocity;
  const Vec3 endPull = accelerationOf(air, 2.0 * to.velocity - from.velocity, 2.0 * to.spin - from.spin);
  refreshTouches(to, shot.inOpening,
                 stridesOverFacets(shot) ? kHeldGap : kHeldGap + physics_.radius * square(kTurnPerStep));
  closeGaps(to);
  kick(to, endPull, 0.5 * h, false);
  if (carried) return arena_.advance(shot, stepTo(shot, to, h), kStepCost);
  removeGain(from, 0.5 * (pull.acceleration + endPull), to);
  arena_.advance(shot, stepTo(shot, to, h, StepInterpolant::Form::Pressed), kStepCost);
}

// Applies gravity, the air and the surfaces for `half` a step. The first half aims the drift so that it ends
// on each surface; the second leaves the velocity along it, and spares a new touch for its impact. Returns
// whether any surface pushed.
bool Contact::kick(State& state, const Vec3& pull, double half, bool first) {
  supports_.clear();
  for (const Touch& touch : touches_) {
    if (!first && touch.hold != Hold::Held) continue;
    Support& support = supports_.emplace_back(supportOf(touch));
    if (first && touch.moves()) aimAtMover(touch, state, half, support);
    if (!first || touch.near.flat || touch.moves()) continue;
    const Vec3 turning = half * touch.near.normalRate(state.velocity);
    support.least = -dot(state.velocity, turning);
    support.slipNormal += turning;
  }
  state.velocity += half * pull;
  // Beside a curved surface the step's own error is the larger one, and a rough solve will do.
  const bool curved =
      std::any_of(touches_.begin(), touches_.end(), [](const Touch& t) { return !t.near.flat; });
  press(physics_, supports_, curved ? 1e-2 : 1e-5, state);

  const double noise = 1e-9 * half * (std::abs(pull.x) + std::abs(pull.y) + std::abs(pull.z)) + 1e-13;
  bool pressed = false;
  const Support* support = supports_.data();
  for (Touch& touch : touches_) {
    if (!first && touch.hold != Hold::Held) continue;
    touch.impulse = support->impulse > noise ? support->impulse : 0;
    pressed = pressed || touch.impulse > 0;
    ++support;
  }
  return pressed;
}

// Scales away any energy beyond the work of gravity and the wind, which is only ever the method's error.
void Contact::removeGain(const State& from, const Vec3& meanPull, State& to) const {
  if (touchesMover()) return;
  const Air& air = physics_.air;
  const Vec3 moved = to.position - from.position;
  double allowed = kineticEnergy(physics_, from) - air.gravity * moved.z;
  if (air.windy) allowed += length(meanPull + Vec3(0, 0, air.gravity)) * length(moved) * 1.1;
  const double kinetic = kineticEnergy(physics_, to);
  if (kinetic <= allowed || kinetic == 0) return;
  const double scale = std::sqrt(std::max(allowed, 0.0) / kinetic);
  to.velocity *= scale;
  to.spin *= scale;
}

double Contact::stepLength(const Shot& shot, const Pull<Vec3>& pull) {
  const State& state = shot.state;
  const double radius = physics_.radius;
  const double ownSpeed = length(state.velocity);
  const double force = length(pull.acceleration);
  double h = std::min({kLongestStep, shot.endTime - state.t, untilReleased(state, pull.acceleration),
                       flightAhead(physics_, state.position, state.velocity, pull).horizon});

  double turning = 0;  // rad²/s², of the fastest normal, with what the pull adds within the step
  double bending = 0;  // m/s², to follow the surfaces
  double friction = 0;
  double fastest = touches_.empty() ? ownSpeed : 0;  // m/s, past a surface
  for (const Touch& touch : touches_) {
    const Proximity& near = touch.near;
    Vec3 velocity = state.velocity;
    double speed = ownSpeed;
    if (touch.moves()) {
      velocity -= touch.pose->velocityAt(state.position);
      speed = length(velocity);
      bending += length(touch.pose->accelerationAt(state.position)) + 2 * length(touch.pose->spin) * speed;
      h = std::min({h, kMovingStep, kMovingTurn / touch.mover->motion.pace()});
    }
    fastest = std::max(fastest, speed);
    const double acrossSquared = speed * speed - square(dot(velocity, near.axis));
    const double curve = std::max(std::abs(near.curveAlong), near.curveAcross);
    turning = std::max(turning, square(near.curveAcross) * acrossSquared + square(near.curveAlong * speed) +
                                    0.5 * kTurnPerStep * curve * force);
    bending += curve * speed * speed;
    const Surface& surface = arena_.scene.surface(touch.surface);
    friction += surface.friction + surface.rolling;
  }
  if (turning * h * h > square(kTurnPerStep)) h = kTurnPerStep / std::sqrt(turning);
  const double spread = (force + bending) * (2 + friction);
  const double travel = kTravelPerStep * radius;
  // Outside a seat its places are no longer the ring, and one that has let go no longer guards its side.
  const auto seated =
      std::count_if(touches_.begin(), touches_.end(), [](const Touch& t) { return t.inSeat; });
  const double farthest = seated % kSeatPlaces == 0 ? travel : kSeatRadius;
  if (h * (fastest + 0.5 * force * h) > farthest) h = firstRoot(2 * farthest, -fastest, -force);

  near_.cover(arena_.scene, state.position,
              radius + h * (ownSpeed + 0.5 * spread * h) + 2 * radius * square(kTurnPerStep), travel);
  near_.relink(touches_);
  return untilOtherTouch(shot, {state.position, state.velocity, {}, spread, h, radius});
}

// On one curved surface, when its push will have fallen to nothing at the present rate.
double Contact::untilReleased(const State& state, const Vec3& pull) {
  const double before = lastPush_;
  const double elapsed = state.t - lastPushTime_;
  lastPush_ = 0;
  if (touches_.size() != 1 || touches_[0].moves()) return kInfinity;
  const Proximity& near = touches_[0].near;
  lastPush_ = -dot(pull, near.normal) - dot(state.velocity, near.normalRate(state.velocity));
  lastPushTime_ = state.t;
  if (lastPush_ <= 0 || before <= lastPush_) return kInfinity;
  return kLeastStep + lastPush_ * elapsed / (before - lastPush_);
}

// The path's horizon, shortened to where the ball may meet another piece or run off a face.
double Contact::untilOtherTouch(const Shot& shot, const PathBound<Vec3>& path) {
  double h = path.horizon;
  const bool strides = stridesOverFacets(shot);
  if (strides) h = std::min(h, kStride);
  for (const Piece* piece : near_.pieces()) {
    if (strides && isFacetOfTouchedCurve(*piece)) continue;
    if (piece->isPresent(shot.inOpening))
      h = std::min(h, untilPiece(*piece, path, nullptr, nullptr, piece->id));
  }
  const std::span<const Mover> movers = arena_.scene.movers();
  for (std::size_t i = 0; i < movers.size(); ++i) {
    const Mover& mover = movers[i];
    if (!PathReach(path).includes(mover.swept, h)) continue;
    const RigidPose pose = mover.motion.at(shot.state.t);
    const PathBound<Vec3> atRest = mover.motion.pathAtRest(pose, path);
    h = std::min(h, atRest.horizon);
    const double travel =
        h * (length(atRest.velocity) + 0.5 * h * (length(atRest.acceleration) + atRest.spread));
    aside_.forget();
    aside_.cover(*mover.atRest, atRest.position, path.radius + travel + kHeldGap);
    for (const Piece* piece : aside_.pieces())
      h = std::min(h, untilPiece(*piece, atRest, &mover, &pose, piece->id + moverId(i)));
  }
  return h;
}

// The same for one piece. That of a mover is given with the path in its rest frame.
double Contact::untilPiece(const Piece& piece, const PathBound<Vec3>& path, const Mover* mover,
                           const RigidPose* pose, std::uint64_t id) const {
  const auto normalOf = [&](const Touch& touch) {
    return mover != nullptr ? toLocal(pose->axes, touch.normal()) : touch.normal();
  };
  const auto touched =
      std::find_if(touches_.begin(), touches_.end(), [&](const Touch& t) { return t.id == id; });
  if (touched != touches_.end()) {
    if (!touched->near.flat) return kInfinity;
    PathBound<Vec3> line = path;
    line.spread = 0;
    return std::max(timeOnFace(piece.solid, normalOf(*touched), line), kLeastStep);
  }
  const double clear = clearTime(piece.solid, path);
  const auto shadows = [&](const Touch& touch) {
    const auto keepsLevel = [&](const Mover* one) {
      return one == nullptr || one->motion.keepsLevel(touch.normal());
    };
    const Vec3 normal = normalOf(touch);
    return (touch.mover == mover || (keepsLevel(mover) && keepsLevel(touch.mover))) &&
           isBehind(piece.solid, {path.position - (path.radius + touch.gap) * normal, normal});
  };
  if (clear >= path.horizon || std::any_of(touches_.begin(), touches_.end(), shadows)) return kInfinity;
  // Beside a surface, the bound allows only tiny steps. A short straight line can err by little.
  const Proximity near = proximity(piece.solid, path.position);
  const double gap = near.distance - path.radius;
  const double closing = -dot(path.velocity, near.normal);
  const double straight = closing > 0 ? (gap > kTouchGap ? gap : 0.1 * kHeldGap) / closing : kInfinity;
  return std::max(clear, std::min(straight, kLeastStep));
}

}  // namespace carom::ball
