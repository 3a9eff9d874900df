#include "ball/aim.hpp"

#include <algorithm>

#include "ball/aim_equations.hpp"
#include "ball/simulator.hpp"
#include "math/trig.hpp"

namespace carom::ball {
namespace {

// Newton's method on the release and the time of flight. It is quick, but follows only the one answer that a
// vacuum has.
class AimSolver {
 public:
  AimSolver(const Physics& physics, const Stance& stance, const Target& target)
      : realAir_(physics.air),
        stance_(stance),
        target_(target),
        flight_{physics, stance, target,
                static_cast<std::int64_t>(std::clamp(2000 / physics.flightStep, 2e5, 1.0 * kMostSteps))} {}

  // Where a direct attempt fails, the air is thickened bit by bit from the vacuum, whose answer is known.
  std::optional<Aim> solve() {
    Four known = vacuumGuess();
    double reached = 0;
    double stride = 1;
    for (int stage = 0; stage < 60 && stride > 1.0 / 512 && reached < 1; ++stage) {
      const double share = std::min(reached + stride, 1.0);
      flight_.physics.air = realAir_.thinned(share);
      Four x = known;
      if (converge(x)) {
        known = x;
        reached = share;
        stride *= 1.5;
      } else {
        stride = realAir_.isEmpty() ? 0 : (share - reached) / 3;
      }
    }
    if (reached < 1) return std::nullopt;
    return Aim{releaseOf(known), flight_.arrival};
  }

 private:
  Four vacuumGuess() const {
    const Vec3 to = target_.point - stance_.position;
    const Vec2 level(to.x, to.y);
    const double range = length(level);
    const double azimuth = arcTan2Deg(cross(stance_.bearing, level), dot(stance_.bearing, level));
    double elevation = target_.elevationDeg;
    if (target_.entryAngleDeg) {
      // On a parabola, the mean of the slopes at both ends is that of the chord.
      const SinCos entry = sinCosDeg(*target_.entryAngleDeg);
      elevation = arcTan2Deg(2 * to.z * entry.cos + range * entry.sin, range * entry.cos);
    }
    const SinCos up = sinCosDeg(elevation);
    const double timeSquared = 2 * (range * up.sin / up.cos - to.z) / realAir_.gravity;
    // With no parabola through the target, lift or wind may still carry a flat, fast shot there.
    const double time = timeSquared > 0 && timeSquared < kInfinity ? std::sqrt(timeSquared) : length(to) / 30;
    return {range / (up.cos * time), azimuth, time, elevation};
  }

  // Moves x by the largest half, quarter, ... of `change` that lessens the miss.
  bool improve(Four& x, Four& miss, const Four& change) {
    for (int halvings = 0; halvings < 5; ++halvings) {
      Four trial = x;
      for (int i = 0; i < 4; ++i) trial[i] -= change[i] / (1 << halvings);
      const std::optional<Four> trialMiss = flight_.missOf(trial);
      if (!trialMiss || !(sizeOf(*trialMiss) < sizeOf(miss))) continue;
      x = trial;
      miss = *trialMiss;
      return true;
    }
    return false;
  }

  bool converge(Four& x) {
    std::optional<Four> miss = flight_.missOf(x);
    if (!miss) return false;
    std::optional<Jacobian> slopes;
    for (int i = 0; i < 25; ++i) {
      const double before = sizeOf(*miss);
      if (before <= flight_.tolerance()) return true;
      if (!slopes) slopes = flight_.slopesAt(x, *miss);
      if (!slopes) return false;
      // On a straight path any speed arrives, so the slopes settle nothing and only the time is unknown.
      const double late = dot(Vec3((*miss)[0], (*miss)[1], (*miss)[2]), flight_.arrival) /
                          dot(flight_.arrival, flight_.arrival);
      if (!improve(x, *miss, solveLinear(*slopes, *miss).value_or(Four{0, 0, late, 0}))) return false;
      if (sizeOf(*miss) > 0.01 * before) slopes.reset();  // the old slopes serve while they gain two digits
    }
    return false;
  }

  Air realAir_;
  const Stance& stance_;
  const Target& target_;
  AimEquations flight_;
};

std::optional<Aim> followAim(const Physics& physics, const Stance& stance, const Target& target) {
  return AimSolver(physics, stance, target).solve();
}

// An elevation that the entry angle takes past a limit is held there, and the angle is given up.
std::optional<Aim> aimWithinLimits(decltype(followAim) solve, const Physics& physics, const Stance& stance,
                                   Target target) {
  if (target.entryAngleDeg) {
    const std::optional<Aim> aim = solve(physics, stance, target);
    if (!aim) return aim;
    target.elevationDeg =
        std::clamp(aim->release.elevationDeg, target.elevationLimitsDeg.x, target.elevationLimitsDeg.y);
    if (target.elevationDeg == aim->release.elevationDeg) return aim;
    target.entryAngleDeg.reset();
  }
  return solve(physics, stance, target);
}

}  // namespace

State launchState(const Stance& stance, const Vec3& velocity, const Vec2& heading) {
  State state{0, stance.position, velocity, stance.spin + stance.backspin * Vec3(heading.y, -heading.x, 0)};
  if (stance.carrier != Vec3{}) state.velocity += stance.carrier;
  if (stance.backspinPerSpeed != 0)
    state.spin += stance.backspinPerSpeed * length(velocity) * Vec3(heading.y, -heading.x, 0);
  return state;
}

State launchState(const Stance& stance, const Release& release) {
  const SinCos up = sinCosDeg(release.elevationDeg);
  const Vec2 heading = turnedDeg(stance.bearing, release.azimuthDeg);
  return launchState(stance, release.speed * Vec3(up.cos * heading.x, up.cos * heading.y, up.sin), heading);
}

std::optional<Aim> solveAim(const Physics& physics, const Stance& stance, const Target& target,
                            const std::function<bool(const State&)>& isMadeAnyway) {
  const std::optional<Aim> aim = aimWithinLimits(followAim, physics, stance, target);
  if (aim && serves(*aim, stance, target)) return aim;
  if (aim && aim->release.speed >= stance.leastSpeed && isMadeAnyway(launchState(stance, aim->release)))
    return aim;
  return aimWithinLimits(searchAim, physics, stance, target);
}

}  // namespace carom::ball
