// The kernel that moves balls on one flat face.

#define CAROM_VECTORS 1

#include "ball/impulse.hpp"
#include "ball/lanes/search.hpp"

namespace carom::ball {
namespace {

// Friction while a ball skids, and resistance while it rolls, has a fixed size and opposes one vector: the
// slip, or the velocity. That vector x follows x' = drive - brake x / |x|.
class Roll {
 public:
  explicit Roll(const Job& job) : chunk_(job) {}

  Report run() {
    Report report{};
    loadArcs(chunk_, arcs_);
    for (int group = 0; group < chunk_.groups(); ++group) begin(group);
    takeStages(chunk_.groups(), kDormandPrince, arcs_, stages_,
               [this](int group, const Y& phase) { return ratesAt(group, phase); });
    for (int group = 0; group < chunk_.groups(); ++group) {
      Stages<Y>& stages = stages_[group];
      Arcs& arcs = arcs_[group];
      Face& face = faces_[group];
      buildPath(kDormandPrince, stages, arcs);
      followRest(kDormandPrince, stages, inverseOf(arcs.whole), face.turns);
      const Lanes error =
          sumOfParts(stages.error.velocity) + chunk_.physics(group).radius * sumOfParts(stages.error.rest);
      // The instant at which the air lifts the ball off is closed in on, and then left to the impulse method.
      const Flags lifts = face.leastLoad <= 0.0;
      judge(choose(lifts, Lanes(1.0), arcs.whole * error), kArcError, arcs);
      const Flags stalls = arcs.whole <= 0.0 || (lifts && (arcs.whole <= kLongestStep || face.load <= 0.0));
      arcs.sound = arcs.sound && !stalls;
      report.stalled |= chunk_.bits(stalls, group);
    }
    report.stopped = report.stalled;
    report.aside = Search(chunk_, arcs_).run(true, kMostProbes);
    for (int group = 0; group < chunk_.groups(); ++group) report.stopped |= chunk_.bits(end(group), group);
    storeArcs(chunk_, arcs_, report);
    forEachBit(report.withArc, [&](int i) {
      Arc& arc = chunk_.job.arcs[i];
      arc.form = Arc::Form::Smooth;
      take(faces_[i / kGroup].roll, i % kGroup, arc.roll);
      for (int term = 0; term < 4; ++term) take(faces_[i / kGroup].turns[term], i % kGroup, arc.turns[term]);
    });
    return report;
  }

 private:
  using Y = Phase<Lanes3>;  // with the spin, but for what rolling adds to it

  struct Face {
    Lanes3 normal;
    Flags rolls;
    Lanes3 roll;  // as in Arc
    Lanes3 turns[4];
    Lanes braking;     // the share of the load that opposes x
    Lanes3 direction;  // of x at the start, which stands for it once its part along that is under `least`
    Lanes least;       // m/s
    Lanes size;        // m/s, of x at the start
    Lanes3 twirling;   // rad/m: the twirl changes at this times the load
    Lanes untwirled;   // s, when that is over
    Lanes3 along;      // m/s², the pull along the face at the start
    Lanes load;        // m/s², and into it
    Lanes leastLoad;   // at any stage
  };

  CAROM_INLINE void findLoad(int group, const Lanes3& velocity, const Lanes3& spin, Lanes3& along,
                             Lanes& load) const {
    const AirOf<Lanes3>& air = chunk_.physics(group).air;
    const Lanes3 pull =
        isAirless() ? Lanes3(Lanes(0.0), Lanes(0.0), -air.gravity) : pullOn(air, velocity, spin).acceleration;
    load = -dot(pull, faces_[group].normal);
    along = pull + load * faces_[group].normal;
  }

  bool isAirless() const { return chunk_.form.air.isEmpty(); }

  void begin(int group) {
    const PhysicsOf<Lanes3>& physics = chunk_.physics(group);
    Ball* const* balls = chunk_.balls(group);
    Arcs& arcs = arcs_[group];
    Face& face = faces_[group];
    const Lanes3& normal = face.normal = CAROM_VECTORS_OF(balls, hold->normal);
    const Lanes3 velocity = arcs.from.velocity = tangentPart(arcs.from.velocity, normal);
    const Lanes3 slip = slipAt(physics, velocity, arcs.from.spin, normal);
    findLoad(group, velocity, arcs.from.spin, face.along, face.load);
    face.leastLoad = face.load;

    const Lanes share = stoppingShare(physics);
    const Lanes friction = CAROM_NUMBERS(balls, hold->friction);
    const Lanes rolling = CAROM_NUMBERS(balls, hold->rolling);
    const Lanes limit = friction * face.load;
    const Lanes3 rub = -share * face.along;  // which keeps a roll from slipping
    face.rolls = dot(slip, slip) <= kStill * kStill && dot(rub, rub) <= limit * limit;
    face.roll = choose(face.rolls, 1.0 / physics.radius, Lanes(0.0)) * normal;
    const Lanes3 x = chooseEach(face.rolls, velocity, slip);
    const Lanes3 drive = chooseEach(face.rolls, face.along + rub, face.along);
    const Lanes push = sizeOf(drive);
    Lanes size = sizeOf(x);
    face.size = size = choose(kStill < size, size, Lanes(0.0));
    face.direction = inverseOf(choose(0.0 < size, size, push)) * chooseEach(0.0 < size, x, drive);
    face.least = 1e-6 * size + kStill;
    const Lanes resistance =
        lesser(rolling, frictionLeft(physics, rub, face.direction, limit) * inverseOf(face.load));
    face.braking = choose(face.rolls, resistance, friction);
    const Lanes brake = face.braking * face.load / choose(face.rolls, Lanes(1.0), share);

    // A roll stops just under the rest speed, where Contact decides whether the ball stays.
    const Lanes forward = dot(drive, face.direction);
    const Flags straight =
        brake <= 0.0 || sumOfParts(drive - forward * face.direction) <= 1e-9 * (brake + push);
    const Lanes under = choose(straight, Lanes(isAirless() ? 1e-7 : 1e-5), Lanes(1e-5));
    const Lanes floor =
        choose(face.rolls && physics.restSpeed <= size, physics.restSpeed * (1.0 - under), Lanes(0.0));
    Lanes h = choose(forward < brake && (0.0 < brake || 0.0 < floor),
                     (size - floor) * inverseOf(brake - forward), Lanes(kInfinity));
    const Lanes accurate = kShareOfSlowing * size * inverseOf(brake + push);
    h = choose(straight, h, lesser(h, accurate));
    // The last of it is taken with the direction at the arc's end, which is stable at any size.
    if (const Flags last = !straight && accurate < kLastArc; anyOf(last)) {
      h = choose(
          last,
          lesser(Lanes(2 * kLastArc), firstRoot(size * size, dot(x, drive), push * push - brake * brake)), h);
      const Lanes3 ahead = x + h * drive;
      face.direction = chooseEach(last, inverseOf(sizeOf(ahead)) * ahead, face.direction);
      face.least = choose(last, Lanes(kInfinity), face.least);
    }
    const Lanes twirl = dot(arcs.from.spin, normal);
    const Lanes braking =
        choose(kStill < magnitude(twirl) * physics.radius, rolling * twirlBraking(physics), Lanes(0.0));
    face.twirling = withSignOf(braking, -twirl) * normal;
    face.untwirled =
        choose(0.0 < braking, magnitude(twirl) * inverseOf(braking * face.load), Lanes(kInfinity));
    h = lesser(h, face.untwirled);
    arcs.whole =
        lesser(lesser(h, physics.longestStep), choose(0.0 < arcs.stride, arcs.stride, Lanes(kInfinity)));
    stages_[group].start = {velocity, arcs.from.spin};
    stages_[group].rates[0] = ratesAt(group, stages_[group].start);
  }

  [[gnu::noinline]] Y ratesAt(int group, const Y& phase) {
    const PhysicsOf<Lanes3>& physics = chunk_.physics(group);
    Face& face = faces_[group];
    Lanes3 along = face.along;
    Lanes load = face.load;
    if (!isAirless()) {
      findLoad(group, phase.velocity,
               phase.rest + cross(face.roll, phase.velocity - arcs_[group].from.velocity), along, load);
      face.leastLoad = lesser(load, face.leastLoad);
    }
    const bool allRoll = allOf(face.rolls);
    const Lanes3 x = allRoll ? phase.velocity
                             : chooseEach(face.rolls, phase.velocity,
                                          slipAt(physics, phase.velocity, phase.rest, face.normal));
    const Lanes3 direction =
        chooseEach(face.least < dot(x, face.direction), inverseOf(sizeOf(x)) * x, face.direction);
    const Lanes3 brake = (face.braking * load) * direction;
    const Lanes3 rolling = (1.0 / (1.0 + physics.inertia)) * along - brake;
    if (allRoll) return {rolling, load * face.twirling};
    const Lanes3 torque = (1.0 / (physics.inertia * physics.radius)) * cross(face.normal, brake);
    return {chooseEach(face.rolls, rolling, along - brake),
            chooseEach(face.rolls, load * face.twirling, load * face.twirling + torque)};
  }

  // Sets the last spin, and returns the balls that are slow enough to rest.
  CAROM_INLINE Flags end(int group) {
    const PhysicsOf<Lanes3>& physics = chunk_.physics(group);
    const Face& face = faces_[group];
    Arcs& arcs = arcs_[group];
    Motion& to = arcs.to;
    const Lanes& t = arcs.duration;
    to.spin = arcs.from.spin + turnAt(face.turns, t) + cross(face.roll, to.velocity - arcs.from.velocity);
    // Friction keeps velocity - slip k / (1 + k), so a skid that overshot its end is undone exactly.
    const Lanes3 slip = slipAt(physics, to.velocity, to.spin, face.normal);
    const Flags grips =
        !face.rolls && 0.0 < face.braking && arcs.whole <= t && dot(slip, face.direction) <= kStill;
    Lanes3 velocity = to.velocity;
    Lanes3 spin = to.spin;
    applyFriction(physics, face.normal, -stoppingShare(physics) * slip, velocity, spin);
    to.velocity = chooseEach(grips, velocity, to.velocity);
    to.spin = chooseEach(grips || face.rolls, spin, to.spin);
    const Flags untwirled = face.untwirled <= t;
    to.spin = chooseEach(untwirled, tangentPart(to.spin, face.normal), to.spin);
    // As x dies, its course keeps its shape and shrinks in time.
    const Lanes left = sizeOf(chooseEach(face.rolls, to.velocity, slip)) * inverseOf(face.size);
    arcs.stride =
        choose(arcs.sound, choose(grips || untwirled, Lanes(0.0), lesser(left, Lanes(1.0)) * arcs.stride),
               arcs.stride);
    return arcs.sound && dot(to.velocity, to.velocity) < physics.restSpeed * physics.restSpeed;
  }

  Chunk chunk_;
  Arcs arcs_[kGroups];
  Stages<Y> stages_[kGroups];
  Face faces_[kGroups];
};

}  // namespace

Report CAROM_ENTRY(roll)(const Job& job) { return Roll(job).run(); }

}  // namespace carom::ball
