#include "kinds/basketball/player_motion.hpp"

#include <algorithm>

namespace carom {
namespace {

constexpr double kLongestDrive = 0.35;  // s
constexpr double kLongestDip = 0.5;     // s
constexpr double kWidestDrive = 0.9;    // rad

// Rises from 0 at the release to 1 at the wind-up's start or the recovery's end, with no jolt at either.
Moving<double> away(double t) {
  const double span = t < 0 ? -Swing::kWindUp : Swing::kRecovery;
  const double u = std::min(t / span, 1.0);
  return {u * u * u * (10 - 15 * u + 6 * u * u), 30 * square(u * (1 - u)) / span};
}

// How long `rates` may take to fade without the grip leaving its room. Fading covers half of rate × time.
double fadeTime(double distance, const Vec2& rates, double nearest, double farthest) {
  const Vec2 room{rates.x > 0 ? farthest - distance : distance - nearest, kWidestDrive};
  double time = kLongestDrive;
  for (const int i : {0, 1}) {
    if (std::abs(rates[i]) * time > 2 * room[i]) time = 2 * room[i] / std::abs(rates[i]);
  }
  return time;
}

}  // namespace

Swing::Swing(const Vec2& first, const Moving<Vec2>& release, const Vec2& last, double nearest,
             double farthest)
    : first_(first),
      release_(release),
      last_(last),
      driveTime_(fadeTime(release.value.x, -release.rate, nearest, farthest)),
      followTime_(fadeTime(release.value.x, release.rate, nearest, farthest)) {}

Moving<double> Swing::drive(double t) const {
  const double span = t < 0 ? -driveTime_ : followTime_;
  const double u = std::min(t / span, 1.0);
  return {span * u * (1 - u * u + u * u * u / 2), 1 - u * u * (3 - 2 * u)};
}

Moving<Vec2> Swing::at(double t) const {
  const Vec2 faded = release_.value + release_.rate * ((t < 0 ? -driveTime_ : followTime_) / 2);
  const Vec2 rest = (t < 0 ? first_ : last_) - faded;
  const Moving<double> driven = drive(t);
  const Moving<double> eased = away(t);
  return {release_.value + release_.rate * driven.value + rest * eased.value,
          release_.rate * driven.rate + rest * eased.rate};
}

double Swing::quickest() const { return std::min(driveTime_, followTime_); }

Lift::Lift(double extreme, double gravity, double deepestDip) : extreme_(extreme), gravity_(gravity) {
  if (extreme <= 0) return;
  riseTime_ = std::sqrt(2 * extreme / gravity);
  dipTime_ =
      std::min(kLongestDip, 27.0 / 4 * deepestDip / (gravity * riseTime_));  // u (1 - u)² peaks at 4/27
}

Moving<double> Lift::at(double t) const {
  if (extreme_ <= 0) {
    const Moving<double> eased = away(t);
    return {extreme_ * (1 - eased.value), -extreme_ * eased.rate};
  }
  if (std::abs(t) <= riseTime_) return {extreme_ - gravity_ * t * t / 2, -gravity_ * t};
  const double takeOff = gravity_ * riseTime_;
  const double u = std::min((std::abs(t) - riseTime_) / dipTime_, 1.0);
  return {-takeOff * dipTime_ * u * square(1 - u), -std::copysign(takeOff, t) * (1 - u) * (1 - 3 * u)};
}

}  // namespace carom
