// The motion of a ball in lasting contact. The kernels take it on one fixed surface. Several at once, edges
// and moving surfaces are stepped here by the impulse method (RATTLE): half a kick, a drift, and half a kick.

#include <algorithm>

#include "ball/contact.hpp"

namespace carom::ball {
namespace {

// None for a solid that has flat faces.
std::optional<Lathe> latheOf(const Solid& solid) {
  if (const auto* ring = std::get_if<Ring>(&solid))
    return Lathe{ring->center, ring->axes.z, ring->radius, {}, ring->tubeRadius, kInfinity};
  if (const auto* bore = std::get_if<Bore>(&solid))
    return Lathe{
        bore->lip.center, bore->lip.axes.z, bore->lip.radius, {0, -1e4}, 0, bore->lip.radius + kFaceMargin};
  if (const auto* tube = std::get_if<Tube>(&solid))
    return Lathe{tube->from, tube->axes.z, tube->radius, {tube->toRadius - tube->radius, tube->length},
                 0,          kInfinity};
  const auto* capsule = std::get_if<Capsule>(&solid);
  if (capsule == nullptr) return std::nullopt;
  const Vec3 span = capsule->to - capsule->from;
  return Lathe{capsule->from, unitOr(span, kUnitX), 0, {0, length(span)}, capsule->radius, kInfinity};
}

// Sets a support for the middle of a step on a moving surface. In the surface's frame the gap changes as it
// does on a fixed one, under the further pulls of that frame: its own acceleration, and Coriolis's.
void aimAtMover(const Touch& touch, const State& state, double half, Support& support) {
  const RigidPose& pose = *touch.pose;
  const Vec3 across = state.velocity - pose.velocityAt(state.position);
  const Vec3 turning = half * normalRate(touch.near, across);
  const Vec3 framePull = pose.accelerationAt(state.position) + 2.0 * cross(pose.spin, across);
  support.least += half * dot(framePull, touch.normal()) - dot(across, turning);
  support.slipNormal += turning + half * cross(pose.spin, touch.normal());
  support.velocity += half * (pose.acceleration + cross(pose.spin, state.velocity - pose.velocity));
}

}  // namespace

// Gives the ball to a kernel, if it is held by one fixed surface that a kernel knows.
bool Contact::handOver(Shot& shot) {
  const Touch& touch = touches_[0];
  if (touches_.size() != 1 || touch.hold != Touch::Hold::Held || touch.mover != nullptr ||
      stridesOverFacets(shot))
    return false;
  const Solid& solid = touch.piece->solid;
  const Vec3& center = shot.state.position;
  HeldTouch& held = shot.held();
  held.normal = touch.normal();
  if (touch.near.flat) {
    held.edgeCount = edgesOf(solid, held.normal, held.edges);
    std::fill(held.edges + held.edgeCount, held.edges + 4, held.edgeCount > 0 ? held.edges[0] : FaceEdge{});
    held.point = extent(solid, held.normal) * held.normal;
    push_ = {};
    shot.mode = Mode::Rolling;
    shot.hidden = scene_->absent(shot.inOpening) | scene_->behind(*touch.piece, {held.point, held.normal});
    shot.searchesAside = shot.inOpening || scene_->mayOverlie(touch.surface);
  } else {
    const std::optional<Lathe> lathe = latheOf(solid);
    if (!lathe) return false;
    // The spare part is for the bend of a step between its ends.
    const double radius = physics_->radius;
    held.roomRadius = scene_->roomAt(center, radius, shot.inOpening, touch.id, 16 * radius) - kSpot * radius;
    if (held.roomRadius < kTurnPerStep * radius || (scene_->hasOpening() && !shot.inOpening)) return false;
    held.roomCenter = center;
    held.lathe = *lathe;
    shot.mode = Mode::Pressed;
    shot.searchesAside = false;
  }
  const Surface& surface = scene_->surface(touch.surface);
  held.friction = surface.friction;
  held.rolling = surface.rolling;
  held.push = push_;
  held.id = touch.id;
  held.surface = touch.surface;
  held.patch = touch.patch;
  shot.stride = 0;
  return true;
}

void Contact::step(Shot& shot) {
  const State& from = shot.state;
  const Air& air = physics_->air;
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
    } else if (touch.hold != Touch::Hold::Held &&
               announce(shot, touch, touch.hold == Touch::Hold::Fresh, true)) {
      return;
    }
  }
  if (!pressed) {
    const Vec3 meanPull = accelerationOf(air, from.velocity + (0.5 * h) * pull.acceleration, from.spin);
    to = {from.t + h, from.position + h * (from.velocity + (h / 6) * (pull.acceleration + 2.0 * meanPull)),
          from.velocity + h * meanPull, (1 - h * air.decay * pull.airSpeed) * from.spin};
    refreshTouches(to, shot.inOpening, kHeldGap);
    closeGaps(to);
    if (!carried) guardEnergy(from, meanPull, to);
    return shot.arena->advance(shot, to, h, kPressedCost);
  }
  to.t += h;
  to.position += h * to.velocity;
  const Vec3 endPull = accelerationOf(air, 2.0 * to.velocity - from.velocity, 2.0 * to.spin - from.spin);
  refreshTouches(to, shot.inOpening,
                 stridesOverFacets(shot) ? kHeldGap : kHeldGap + physics_->radius * square(kTurnPerStep));
  closeGaps(to);
  kick(to, endPull, 0.5 * h, false);
  if (!carried) guardEnergy(from, 0.5 * (pull.acceleration + endPull), to);
  shot.arena->advance(shot, to, h, kPressedCost, carried ? Arc::Form::Smooth : Arc::Form::Pressed);
}

// Applies gravity, the air and the surfaces for `half` a step. The first half aims the drift so that it ends
// on each surface; the second leaves the velocity along it, and spares a new touch for its impact. Returns
// whether any surface pushed.
bool Contact::kick(State& state, const Vec3& pull, double half, bool first) {
  supports_.clear();
  for (const Touch& touch : touches_) {
    if (!first && touch.hold != Touch::Hold::Held) continue;
    Support& support = supports_.emplace_back(supportOf(touch));
    if (first && touch.moves()) aimAtMover(touch, state, half, support);
    if (!first || touch.near.flat || touch.moves()) continue;
    const Vec3 turning = half * normalRate(touch.near, state.velocity);
    support.least = -dot(state.velocity, turning);
    support.slipNormal += turning;
  }
  state.velocity += half * pull;
  // Beside a curved surface the step's own error is the larger one, and a rough solve will do.
  const bool curved = std::ranges::any_of(touches_, [](const Touch& t) { return !t.near.flat; });
  press(*physics_, supports_, curved ? 1e-2 : 1e-5, state);

  const double noise = leastImpulse(pull, half);
  bool pressed = false;
  const Support* support = supports_.data();
  for (Touch& touch : touches_) {
    if (!first && touch.hold != Touch::Hold::Held) continue;
    touch.impulse = support->impulse > noise ? support->impulse : 0;
    pressed = pressed || touch.impulse > 0;
    ++support;
  }
  return pressed;
}

void Contact::guardEnergy(const State& from, const Vec3& meanPull, State& to) const {
  if (touchesMover()) return;  // which does work
  removeGain(*physics_, kineticEnergy(*physics_, from.velocity, from.spin), to.position - from.position,
             meanPull, to.velocity, to.spin);
}

double Contact::stepLength(const Shot& shot, const Pull<Vec3>& pull) {
  const State& state = shot.state;
  const double radius = physics_->radius;
  const double ownSpeed = length(state.velocity);
  const double force = length(pull.acceleration);
  double h = std::min({kLongestStep, physics_->longestStep, shot.endTime - state.t});
  if (touches_.size() == 1 && !touches_[0].moves()) {
    h = std::min(h, untilReleased(touches_[0].near, state.velocity, pull.acceleration, state.t, push_));
  } else {
    push_.size = 0;
  }
  double turning = 0;  // rad²/s², of the fastest normal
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
    turning = std::max(turning, turningOf(near, velocity, force));
    bending += std::max(std::abs(near.curveAlong), near.curveAcross) * speed * speed;
    const Surface& surface = scene_->surface(touch.surface);
    friction += surface.friction + surface.rolling;
  }
  const double spread = (force + bending) * (2 + friction);
  const double travel = kTravelPerStep * radius;
  // Outside a seat its places are no longer the ring, and one that has let go no longer guards its side.
  const auto seated = std::ranges::count(touches_, true, &Touch::inSeat);
  const double farthest = seated % kSeatPlaces == 0 ? travel : kSeatRadius;
  h = shortened(h, turning, airRate(physics_->air, state.velocity, pull), fastest, force, farthest);

  near_.cover(*scene_, state.position,
              radius + h * (ownSpeed + 0.5 * spread * h) + 2 * radius * square(kTurnPerStep), travel);
  return untilOtherTouch(shot, {state.position, state.velocity, {}, spread, h, radius});
}

// The path's horizon, shortened to where the ball may meet another piece or run off a face.
double Contact::untilOtherTouch(const Shot& shot, const PathBound<Vec3>& path) {
  double h = path.horizon;
  const bool strides = stridesOverFacets(shot);
  if (strides) h = std::min(h, kLongestStep / 2);
  for (const Piece* piece : near_.pieces()) {
    if (strides && isFacetOfTouchedCurve(*piece)) continue;
    if (piece->isPresent(shot.inOpening))
      h = std::min(h, untilPiece(*piece, path, nullptr, nullptr, piece->id));
  }
  const std::span<const Mover> movers = scene_->movers();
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
  const auto touched = std::ranges::find(touches_, id, &Touch::id);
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
  if (clear >= path.horizon || std::ranges::any_of(touches_, shadows)) return kInfinity;
  // Beside a surface, the bound allows only tiny steps. A short straight line can err by little.
  const Proximity near = proximity(piece.solid, path.position);
  const double gap = near.distance - path.radius;
  const double closing = -dot(path.velocity, near.normal);
  const double straight = closing > 0 ? (gap > kTouchGap ? gap : 0.1 * kHeldGap) / closing : kInfinity;
  return std::max(clear, std::min(straight, kLeastStep));
}

}  // namespace carom::ball
