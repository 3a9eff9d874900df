// The kernel that takes a step of the impulse method (RATTLE) on one curved surface: half a kick, a drift,
// and half a kick. A step that would change anything else about the contact is left to Contact.

#define CAROM_VECTORS 2  // a step is one long chain

#include "ball/impulse.hpp"
#include "ball/lanes/chunk.hpp"

namespace carom::ball {
namespace {

// As in Proximity.
struct Near {
  Lanes gap;     // m
  Lanes radial;  // m, from the axis
  Lanes3 normal, axis;
  Lanes curveAlong, curveAcross;  // rad/m
};

class Pressed {
 public:
  Pressed(const Chunk& chunk, int group) : balls_(chunk.balls(group)), physics_(chunk.physics(group)) {}

  // Returns the balls that took it.
  Flags step(const Motion& from, Motion& to, Lanes& h) {
    const Near near = nearAt(from.position);
    const Pull<Lanes3> pull = pullAt(from.velocity, from.spin);
    const Lanes force = sizeOf(pull.acceleration);
    const Lanes endTime = CAROM_NUMBERS(balls_, endTime);
    push = {CAROM_NUMBERS(balls_, hold->push.size), CAROM_NUMBERS(balls_, hold->push.time)};
    h = lesser(lesser(physics_.longestStep, Lanes(kLongestStep)),
               untilReleased(near, from.velocity, pull.acceleration, from.t, push));
    h = shortened(lesser(h, endTime - from.t), turningOf(near, from.velocity, force),
                  airRate(physics_.air, from.velocity, pull), sizeOf(from.velocity), force,
                  kTravelPerStep * physics_.radius);
    const Lanes half = 0.5 * h;
    late = endTime - from.t <= h;
    to = from;
    to.t = choose(late, endTime, from.t + h);

    // The first kick aims the drift so that it ends on the surface.
    const Lanes3 turning = half * normalRate(near, from.velocity);
    const Lanes impulse =
        kick(half * pull.acceleration, near.normal, near.normal + turning, -dot(from.velocity, turning), to);
    to.position = from.position + h * to.velocity;
    const Lanes3 endPull = pullAt(2.0 * to.velocity - from.velocity, 2.0 * to.spin - from.spin).acceleration;
    const Near there = nearAt(to.position);
    to.position = to.position - there.gap * there.normal;
    kick(half * endPull, there.normal, there.normal, 0.0, to);
    removeGain(physics_, kineticEnergy(physics_, from.velocity, from.spin), to.position - from.position,
               0.5 * (pull.acceleration + endPull), to.velocity, to.spin);
    normal = there.normal;

    const Lanes3 inRoom = to.position - CAROM_VECTORS_OF(balls_, hold->roomCenter);
    const Lanes room = CAROM_NUMBERS(balls_, hold->roomRadius);
    const Flags offSeat =
        -1e-3 < there.curveAlong * kSeatRadius && kSameSurface <= dot(near.normal, there.normal);
    return leastImpulse(pull.acceleration, half) < impulse && dot(inRoom, inRoom) <= room * room && offSeat &&
           there.radial <= CAROM_NUMBERS(balls_, hold->lathe.widest) &&
           magnitude(there.gap) <= kTurnPerStep * kTurnPerStep * physics_.radius;
  }

  // After the step:
  Lanes3 normal;
  Push<Lanes> push;
  Flags late;

 private:
  CAROM_INLINE Pull<Lanes3> pullAt(const Lanes3& velocity, const Lanes3& spin) const {
    const AirOf<Lanes3>& air = physics_.air;
    return air.constant ? constantPull(air, velocity, magnusOf(air, spin)) : pullOn(air, velocity, spin);
  }

  // In the half plane through the axis, the nearest point of the profile.
  [[gnu::noinline]] Near nearAt(const Lanes3& point) const {
    const Lanes3 axis = CAROM_VECTORS_OF(balls_, hold->lathe.axis);
    const Lanes wide = CAROM_NUMBERS(balls_, hold->lathe.profile.x);
    const Lanes high = CAROM_NUMBERS(balls_, hold->lathe.profile.y);
    const Lanes3 offset = point - CAROM_VECTORS_OF(balls_, hold->lathe.center);
    Lanes up = dot(offset, axis);
    const Lanes3 outward = offset - up * axis;
    const Lanes radial = sizeOf(outward);
    Lanes out = radial - CAROM_NUMBERS(balls_, hold->lathe.radius);
    const Lanes share = (out * wide + up * high) * inverseOf(wide * wide + high * high);
    const Lanes within = greater(lesser(share, Lanes(1.0)), Lanes(0.0));
    out = out - within * wide;
    up = up - within * high;
    const Lanes distance = squareRoot(out * out + up * up);
    const Lanes inverse = inverseOf(distance);
    const Lanes overRadial = inverseOf(radial);
    const Lanes curveAlong = out * inverse * overRadial;
    return {distance - CAROM_NUMBERS(balls_, hold->lathe.thickness) - physics_.radius,
            radial,
            curveAlong * outward + (up * inverse) * axis,
            overRadial * cross(axis, outward),
            curveAlong,
            choose(0.0 < share && share < 1.0, Lanes(0.0), inverse)};
  }

  // Adds a change of velocity, and the surface's answer to it, which leaves at least `least` (m/s) along its
  // normal.
  [[gnu::noinline]] Lanes kick(const Lanes3& change, const Lanes3& along, const Lanes3& slipNormal,
                               const Lanes& least, Motion& motion) const {
    Lanes3 velocity = motion.velocity + change;
    Lanes3 spin = motion.spin;
    const Lanes impulse = greater(least - dot(velocity, along), Lanes(0.0));
    velocity = velocity + impulse * along;
    const Lanes limit = CAROM_NUMBERS(balls_, hold->friction) * impulse;
    Lanes3 rub =
        -stoppingShare(physics_) * tangentPart(velocity - physics_.radius * cross(spin, slipNormal), along);
    const Flags holds = limitFriction(rub, limit);
    applyFriction(physics_, along, rub, velocity, spin);
    motion.velocity = velocity;
    motion.spin = spin;
    const Lanes loss = CAROM_NUMBERS(balls_, hold->rolling) * impulse;
    if (const Flags resisted = holds && 0.0 < loss; anyOf(resisted)) {
      resist(physics_,
             lesser(loss, frictionLeft(physics_, rub, inverseOf(sizeOf(velocity)) * velocity, limit)), along,
             velocity, spin);
      motion.velocity = chooseEach(resisted, velocity, motion.velocity);
      motion.spin = chooseEach(resisted, spin, motion.spin);
    }
    return impulse;
  }

  Ball* const* balls_;
  const PhysicsOf<Lanes3>& physics_;
};

}  // namespace

// Of each arc it gives only the start and the duration.
Report CAROM_ENTRY(press)(const Job& job) {
  const Chunk chunk(job);
  Report report{};
  for (int group = 0; group < chunk.groups(); ++group) {
    Pressed pressed(chunk, group);
    const Motion from = chunk.motion(group);
    Motion to;
    Lanes h;
    const Flags stepped = pressed.step(from, to, h);
    const std::uint64_t moved = chunk.bits(stepped, group);
    const Lanes restSpeed = chunk.physics(group).restSpeed;
    report.stalled |= chunk.bits(!stepped, group);
    report.stopped |= chunk.bits(!stepped || dot(to.velocity, to.velocity) < restSpeed * restSpeed, group);
    report.late |= moved & chunk.bits(pressed.late, group);
    report.watched |= moved & chunk.watched(group, from, to, h);
    report.withArc |= (moved & job.wanted) | report.watched;
    forEachBit(moved, [&](int i) {
      const int lane = i % kGroup;
      Ball& ball = *job.balls[i];
      take(to, lane, ball.state);
      take(pressed.normal, lane, ball.hold->normal);
      ball.hold->push = {laneOf(pressed.push.size, lane), laneOf(pressed.push.time, lane)};
      if ((report.withArc >> i & 1) == 0) return;
      take(from, lane, job.arcs[i].from);
      job.arcs[i].duration = laneOf(h, lane);
    });
  }
  return report;
}

}  // namespace carom::ball
