#include "ball/aim_newton.hpp"

#include <cmath>

#include "math/trig.hpp"

namespace carom::ball {

Four vacuumGuess(const Stance& stance, const Target& target, double gravity) {
  const Vec3 to = target.point - stance.position;
  const Vec2 level(to.x, to.y);
  const double range = length(level);
  const double azimuth = arcTan2Deg(cross(stance.bearing, level), dot(stance.bearing, level));
  double elevation = target.elevationDeg;
  if (target.entryAngleDeg) {
    // On a parabola, the mean of the slopes at both ends is that of the chord.
    const SinCos entry = sinCosDeg(*target.entryAngleDeg);
    elevation = arcTan2Deg(2 * to.z * entry.cos + range * entry.sin, range * entry.cos);
  }
  const SinCos up = sinCosDeg(elevation);
  const double timeSquared = 2 * (range * up.sin / up.cos - to.z) / gravity;
  // With no parabola through the target, lift or wind may still carry a flat, fast shot there.
  const double time = timeSquared > 0 && timeSquared < kInfinity ? std::sqrt(timeSquared) : length(to) / 30;
  return {range / (up.cos * time), azimuth, time, elevation};
}

void AimNewton::take(const std::optional<Four>& miss, const Vec3& arrival) {
  if (phase_ == Phase::Improving && !(miss && sizeOf(*miss) < size_)) return tryChange(part_ + 1);
  if (!miss) {
    phase_ = Phase::Failed;
  } else if (phase_ != Phase::Sloping) {
    accept(*miss, arrival);
  } else {
    const double by = nudgeOf(x_, part_);
    for (int i = 0; i < 4; ++i) slopes_[part_][i] = ((*miss)[i] - miss_[i]) / by;
    part_ == (freesElevation_ ? kElevation : kAzimuth) ? chooseChange(arrival) : nudge(part_ + 1);
  }
}

void AimNewton::accept(const Four& miss, const Vec3& arrival) {
  constexpr int kMostIterations = 25;
  const double size = sizeOf(miss);
  const bool slopesServe = phase_ == Phase::Improving && size <= 0.01 * size_;  // they gain two digits
  x_ = trial_;
  miss_ = miss;
  size_ = size;
  if (++iterations_ > kMostIterations) {
    phase_ = Phase::Failed;
  } else if (size <= tolerance_) {
    phase_ = Phase::Converged;
  } else if (slopesServe) {
    chooseChange(arrival);
  } else {
    slopes_ = knownSlopes(arrival);
    nudge(kSpeed);
  }
}

void AimNewton::nudge(int unknown) {
  phase_ = Phase::Sloping;
  part_ = unknown;
  trial_ = x_;
  trial_[unknown] += nudgeOf(x_, unknown);
}

void AimNewton::chooseChange(const Vec3& arrival) {
  const std::optional<Four> change = solveLinear(slopes_, miss_);
  // On a straight path any speed arrives, so the slopes settle nothing and only the time is unknown.
  change_ = change ? *change
                   : Four{0, 0, dot(Vec3(miss_[0], miss_[1], miss_[2]), arrival) / dot(arrival, arrival), 0};
  tryChange(0);
}

// x moves by the largest half, quarter, ... of the change that lessens the miss.
void AimNewton::tryChange(int halvings) {
  constexpr std::array<double, 5> kShares{1, 0.5, 0.25, 0.125, 0.0625};
  part_ = halvings;
  phase_ = halvings < static_cast<int>(kShares.size()) ? Phase::Improving : Phase::Failed;
  if (phase_ == Phase::Failed) return;
  for (int i = 0; i < 4; ++i) trial_[i] = x_[i] - change_[i] * kShares[halvings];
}

}  // namespace carom::ball
