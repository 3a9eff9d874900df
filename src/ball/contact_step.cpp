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
constexpr int kStepCost = 4;               // in steps of flight

Plane tangentPlane(const Touch& touch, const Vec3& center, double radius) {
  return {center - (radius + touch.gap) * touch.normal(), touch.normal()};
}

}  // namespace

bool Contact::stepOnPlane(Shot& shot) {
  if (touches_.size() != 1 || !touches_[0].near.flat || touches_[0].hold != Hold::Held) return false;
  const Touch& touch = touches_[0];
  const PlanarContact planar(physics_, arena_.scene.surface(touch.surface), touch.normal(), shot.state);
  if (!planar.isPressed()) return false;
  PathBound<Vec3> path = planar.path();
  path.horizon = std::min(
      {path.horizon, shot.endTime - shot.state.t, timeOnFace(touch.piece->solid, touch.normal(), path)});
  const Plane ground = tangentPlane(touch, shot.state.position, physics_.radius);
  const double h = arena_.scene.clearTime(path, shot.inOpening, &ground);
  if (!(h > 0)) return false;

  arena_.advance(shot, stepTo(shot, planar.after(h), h), kStepCost);
  if (shot.ending != Ending::None) return true;
  // Past an edge the gap starts at nothing, and the next step finds whether the ball follows it round.
  refreshTouches(shot.state, shot.inOpening, kHeldGap);
  closeGaps(shot.state);
  lastPush_ = 0;
  return true;
}

void Contact::step(Shot& shot) {
  const State& from = shot.state;
  const Air& air = physics_.air;
  const Pull<Vec3> pull = pullOn(air, from.velocity, from.spin);
  const double h = stepLength(shot, pull);

  State to = from;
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
    refreshTouches(to, shot.inOpening, kHeldGap);
    closeGaps(to);
    removeGain(from, pull.acceleration, to);
    return arena_.advance(shot, stepTo(shot, to, h), kStepCost);
  }

  to.position += h * to.velocity;
  const Vec3 endPull = accelerationOf(air, 2.0 * to.velocity - from.velocity, 2.0 * to.spin - from.spin);
  refreshTouches(to, shot.inOpening, kHeldGap + physics_.radius * square(kTurnPerStep));
  closeGaps(to);
  kick(to, endPull, 0.5 * h, false);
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
    if (!first || touch.near.flat) continue;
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
  const double speed = length(state.velocity);
  const double force = length(pull.acceleration);
  double h = std::min({kLongestStep, shot.endTime - state.t, untilReleased(state, pull.acceleration),
                       flightAhead(physics_, state.position, state.velocity, pull).horizon});

  double turning = 0;  // rad²/s², of the fastest normal, with what the pull adds within the step
  double bending = 0;  // m/s², to follow the surfaces
  double friction = 0;
  for (const Touch& touch : touches_) {
    const Proximity& near = touch.near;
    const double acrossSquared = speed * speed - square(dot(state.velocity, near.axis));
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
  if (h * (speed + 0.5 * force * h) > farthest) h = firstRoot(2 * farthest, -speed, -force);

  near_.cover(arena_.scene, state.position,
              radius + h * (speed + 0.5 * spread * h) + 2 * radius * square(kTurnPerStep), travel);
  return untilOtherTouch(shot, {state.position, state.velocity, {}, spread, h, radius});
}

// On one curved surface, when its push will have fallen to nothing at the present rate.
double Contact::untilReleased(const State& state, const Vec3& pull) {
  const double before = lastPush_;
  const double elapsed = state.t - lastPushTime_;
  lastPush_ = 0;
  if (touches_.size() != 1) return kInfinity;
  const Proximity& near = touches_[0].near;
  lastPush_ = -dot(pull, near.normal) - dot(state.velocity, near.normalRate(state.velocity));
  lastPushTime_ = state.t;
  if (lastPush_ <= 0 || before <= lastPush_) return kInfinity;
  return kLeastStep + lastPush_ * elapsed / (before - lastPush_);
}

// The path's horizon, shortened to where the ball may meet another piece or run off a face.
double Contact::untilOtherTouch(const Shot& shot, const PathBound<Vec3>& path) const {
  double h = path.horizon;
  for (const Piece* piece : near_.pieces()) {
    if (!piece->isPresent(shot.inOpening)) continue;
    const auto touched =
        std::find_if(touches_.begin(), touches_.end(), [&](const Touch& t) { return t.id == piece->id; });
    if (touched != touches_.end()) {
      if (!touched->near.flat) continue;
      PathBound<Vec3> line = path;
      line.spread = 0;
      h = std::min(h, std::max(timeOnFace(piece->solid, touched->normal(), line), kLeastStep));
      continue;
    }
    const double clear = clearTime(piece->solid, path);
    const auto shadows = [&](const Touch& touch) {
      return isBehind(piece->solid, tangentPlane(touch, path.position, path.radius));
    };
    if (clear >= h || std::any_of(touches_.begin(), touches_.end(), shadows)) continue;
    // Beside a surface, the bound allows only tiny steps. A short straight line can err by little.
    const Proximity near = proximity(piece->solid, path.position);
    const double gap = near.distance - path.radius;
    const double closing = -dot(path.velocity, near.normal);
    const double straight = closing > 0 ? (gap > kTouchGap ? gap : 0.1 * kHeldGap) / closing : kInfinity;
    h = std::min(h, std::max(clear, std::min(straight, kLeastStep)));
  }
  return h;
}

}  // namespace carom::ball
