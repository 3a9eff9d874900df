#include "ball/aim.hpp"

#include <algorithm>
#include <array>

#include "ball/simulator.hpp"
#include "math/trig.hpp"

namespace carom::ball {
namespace {

// The unknowns, and likewise the misses: x, y, z (m) and the entry angle (rad).
enum Unknown { kSpeed, kAzimuth, kTime, kElevation };
using Four = std::array<double, 4>;
using Jacobian = std::array<Four, 4>;  // one column for each unknown

double sizeOf(const Four& x) { return std::sqrt(x[0] * x[0] + x[1] * x[1] + x[2] * x[2] + x[3] * x[3]); }

// Gaussian elimination. None if the columns are not independent.
std::optional<Four> solveLinear(Jacobian columns, Four right) {
  for (int i = 0; i < 4; ++i) {
    int pivot = i;
    for (int row = i; row < 4; ++row)
      pivot = std::abs(columns[i][row]) > std::abs(columns[i][pivot]) ? row : pivot;
    if (!(std::abs(columns[i][pivot]) > 1e-14)) return std::nullopt;
    for (Four& column : columns) std::swap(column[i], column[pivot]);
    std::swap(right[i], right[pivot]);
    for (int row = 0; row < 4; ++row) {
      if (row == i) continue;
      const double factor = columns[i][row] / columns[i][i];
      for (Four& column : columns) column[row] -= factor * column[i];
      right[row] -= factor * right[i];
    }
  }
  for (int i = 0; i < 4; ++i) right[i] /= columns[i][i];
  return right;
}

// Newton's method on the release and the time of flight. Every loop has a fixed bound, and all flights share
// one allowance of steps.
class AimSolver {
 public:
  AimSolver(const Physics& physics, const Stance& stance, const Target& target)
      : realAir_(physics.air), physics_(physics), stance_(stance), target_(target) {
    stepsLeft_ = static_cast<std::int64_t>(std::clamp(2000 / physics.flightStep, 2e5, 1.0 * kMostSteps));
  }

  // Where a direct attempt fails, the air is thickened bit by bit from the vacuum, whose answer is known.
  std::optional<Aim> solve() {
    Four known = vacuumGuess();
    double reached = 0;
    double stride = 1;
    for (int stage = 0; stage < 60 && stride > 1.0 / 512 && reached < 1; ++stage) {
      const double share = std::min(reached + stride, 1.0);
      physics_.air = realAir_.thinned(share);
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
    return Aim{releaseOf(known), arrival_};
  }

 private:
  static Release releaseOf(const Four& x) { return {x[kSpeed], x[kElevation], x[kAzimuth]}; }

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

  std::optional<Four> missOf(const Four& x) {
    if (!(x[kSpeed] > 0 && x[kSpeed] <= kFastestShot && x[kTime] > 0 && x[kTime] < 1e4 &&
          std::abs(x[kElevation]) <= 90 && std::abs(x[kAzimuth]) < 720)) {
      return std::nullopt;
    }
    State state = launchState(stance_, releaseOf(x));
    for (double left = x[kTime]; left > 0;) {
      if (--stepsLeft_ < 0) return std::nullopt;
      const StepInterpolant stretch = flyFreely(physics_, state, left);
      state = stretch.to;
      left -= stretch.duration;
    }
    arrival_ = state.velocity;
    const Vec3 miss = state.position - target_.point;
    if (!target_.entryAngleDeg) return Four{miss.x, miss.y, miss.z, 0};
    const double entry = arcTan2(-arrival_.z, length(Vec2(arrival_.x, arrival_.y)));
    return Four{miss.x, miss.y, miss.z, entry - *target_.entryAngleDeg * kRadiansPerDegree};
  }

  std::optional<Jacobian> slopesAt(const Four& x, const Four& miss) {
    Jacobian columns{Four{}, Four{}, Four{arrival_.x, arrival_.y, arrival_.z, 0}, Four{0, 0, 0, 1}};
    for (const int unknown : {kSpeed, kAzimuth, kTime, kElevation}) {
      if (unknown >= kTime && !target_.entryAngleDeg) break;
      Four nudged = x;
      const double nudge =
          unknown == kSpeed || unknown == kTime ? -1e-6 * x[unknown] : -std::copysign(1e-5, x[unknown]);
      nudged[unknown] += nudge;
      const std::optional<Four> other = missOf(nudged);
      if (!other) return std::nullopt;
      for (int i = 0; i < 4; ++i) columns[unknown][i] = ((*other)[i] - miss[i]) / nudge;
    }
    return columns;
  }

  // Moves x by the largest half, quarter, ... of `change` that lessens the miss.
  bool improve(Four& x, Four& miss, const Four& change) {
    for (int halvings = 0; halvings < 5; ++halvings) {
      Four trial = x;
      for (int i = 0; i < 4; ++i) trial[i] -= change[i] / (1 << halvings);
      const std::optional<Four> trialMiss = missOf(trial);
      if (!trialMiss || !(sizeOf(*trialMiss) < sizeOf(miss))) continue;
      x = trial;
      miss = *trialMiss;
      return true;
    }
    return false;
  }

  bool converge(Four& x) {
    const double tolerance = 1e-11 * (1 + length(target_.point) + length(stance_.position));
    std::optional<Four> miss = missOf(x);
    if (!miss) return false;
    std::optional<Jacobian> slopes;
    for (int i = 0; i < 25; ++i) {
      const double before = sizeOf(*miss);
      if (before <= tolerance) return true;
      if (!slopes) slopes = slopesAt(x, *miss);
      if (!slopes) return false;
      // On a straight path any speed arrives, so the slopes settle nothing and only the time is unknown.
      const double late = dot(Vec3((*miss)[0], (*miss)[1], (*miss)[2]), arrival_) / dot(arrival_, arrival_);
      if (!improve(x, *miss, solveLinear(*slopes, *miss).value_or(Four{0, 0, late, 0}))) return false;
      if (sizeOf(*miss) > 0.01 * before) slopes.reset();  // the old slopes serve while they gain two digits
    }
    return false;
  }

  Air realAir_;
  Physics physics_;
  const Stance& stance_;
  const Target& target_;
  std::int64_t stepsLeft_;
  Vec3 arrival_;  // m/s, at the end of the last flight
};

}  // namespace

Vec3 spinFor(const Stance& stance, const Vec2& heading) {
  return stance.spin + stance.backspin * Vec3(heading.y, -heading.x, 0);
}

State launchState(const Stance& stance, const Release& release) {
  const SinCos up = sinCosDeg(release.elevationDeg);
  const Vec2 heading = turnedDeg(stance.bearing, release.azimuthDeg);
  return {0, stance.position, release.speed * Vec3(up.cos * heading.x, up.cos * heading.y, up.sin),
          spinFor(stance, heading)};
}

std::optional<Aim> solveAim(const Physics& physics, const Stance& stance, const Target& target) {
  Target fixed = target;
  if (target.entryAngleDeg) {
    std::optional<Aim> aim = AimSolver(physics, stance, target).solve();
    if (!aim) return aim;
    fixed.elevationDeg =
        std::clamp(aim->release.elevationDeg, target.elevationLimitsDeg.x, target.elevationLimitsDeg.y);
    if (fixed.elevationDeg == aim->release.elevationDeg) return aim;
    fixed.entryAngleDeg.reset();
  }
  return AimSolver(physics, stance, fixed).solve();
}

}  // namespace carom::ball
