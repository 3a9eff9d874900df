#include "shot/launch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "math/trig.hpp"
#include "support/error.hpp"

namespace carom {
namespace {

constexpr Quantity kElevation{"deg", -90, 90};
constexpr Quantity kSpinRate{"Hz", -1000, 1000};

double withinLimits(const Launch& launch, double elevationDeg) {
  return std::clamp(elevationDeg, launch.elevationLimitsDeg.x, launch.elevationLimitsDeg.y);
}

Launched releaseByVelocity(const Launch& launch, const ball::Stance& stance) {
  const Vec3& velocity = *launch.velocity;
  const Vec2 level(velocity.x, velocity.y);
  const Vec2 heading = unitOr(level, stance.bearing);
  const double elevationDeg = arcTan2Deg(velocity.z, length(level));
  const ball::Release release{length(velocity), withinLimits(launch, elevationDeg),
                              angleBetweenDeg(stance.bearing, heading)};
  if (release.elevationDeg != elevationDeg) return {release, launchState(stance, release)};
  return {release, {0, stance.position, velocity, spinFor(stance, heading)}};
}

}  // namespace

double angleBetweenDeg(const Vec2& from, const Vec2& to) {
  return arcTan2Deg(cross(from, to), dot(from, to));
}

void declareLaunch(Fields& f, Launch& launch, const Declare& declareAim) {
  f.number("position", launch.position, kCoordinate, "The ball's centre at release.");
  const bool velocity =
      f.number("velocity", launch.velocity, {"m/s", -ball::kFastestShot, ball::kFastestShot},
               "The velocity at release, in place of speed. It overrides both angles.");
  bool speed = false;
  if (f.offers(!launch.velocity)) {
    speed = f.number("speed", launch.speed, {"m/s", 0, ball::kFastestShot},
                     "Speed at release. Unset, the shot is aimed.");
    f.number("elevation_deg", launch.elevationDeg, kElevation, "Angle above the horizontal.");
    f.number("azimuth_deg", launch.azimuthDeg, kAngle,
             "Angle to the left of the aimed bearing; with no aim, of the bearing to the ring or goal, or "
             "else +x.");
  }
  if (speed && velocity) refuseBoth(f, "speed", "velocity");
  f.number("elevation_limits_deg", launch.elevationLimitsDeg, kElevation,
           "The elevation is clamped to this range.");
  f.number("spin", launch.spin, {"rad/s", -1e4, 1e4}, "The spin. It overrides backspin and sidespin.");
  if (f.offers(!launch.spin)) {
    f.number("backspin_hz", launch.backspinHz, kSpinRate, "Backspin; negative is topspin.");
    f.number("sidespin_hz", launch.sidespinHz, kSpinRate, "Spin about +z.");
  }
  if (f.offers(launch.aims()) &&
      f.group("aim", "Where the shot is aimed, when it has no speed or velocity.", declareAim) &&
      (speed || velocity)) {
    refuseBoth(f, "aim", speed ? "speed" : "velocity");
  }
}

void validateLaunch(const Launch& launch) {
  const Vec2& limits = launch.elevationLimitsDeg;
  if (limits.x > limits.y) {
    throw BadValue("shot.elevation_limits_deg",
                   fmt::format("is [{}, {}]; the lower limit must come first", limits.x, limits.y));
  }
}

ball::Stance stanceOf(const Launch& launch, const Vec2& bearing) {
  if (launch.spin) return {launch.position, bearing, 0, *launch.spin};
  return {launch.position, bearing, 2 * kPi * launch.backspinHz, {0, 0, 2 * kPi * launch.sidespinHz}};
}

ball::Target targetOf(const Launch& launch, const Vec3& point, std::optional<double> entryAngleDeg) {
  return {point, withinLimits(launch, launch.elevationDeg.value.value_or(0)), entryAngleDeg,
          launch.elevationLimitsDeg};
}

Launched releaseShot(const Launch& launch, const ball::Stance& stance, const ball::Aim* aimed,
                     double turnDeg) {
  if (launch.velocity) return releaseByVelocity(launch, stance);
  ball::Release release{launch.speed.value.value_or(0), launch.elevationDeg.value.value_or(0), 0};
  if (aimed != nullptr) release = aimed->release;
  release.speed = launch.speed.withNoise(release.speed);
  release.elevationDeg = withinLimits(launch, launch.elevationDeg.withNoise(release.elevationDeg));
  release.azimuthDeg += launch.azimuthDeg.withNoise(launch.azimuthDeg.value.value_or(0));
  if (turnDeg != 0) release.azimuthDeg += turnDeg;
  if (!(release.speed >= 0 && release.speed <= ball::kFastestShot)) {
    throw BadValue("shot.speed",
                   fmt::format("is {}; it must be from 0 to {} m/s", release.speed, ball::kFastestShot));
  }
  if (std::abs(release.azimuthDeg) > kAngle.max) release.azimuthDeg = std::fmod(release.azimuthDeg, 360);
  return {release, launchState(stance, release)};
}

void fixRelease(Launch& launch, const ball::Release& release) {
  if (launch.velocity) return;
  launch.speed = {release.speed};
  launch.elevationDeg = {release.elevationDeg};
  launch.azimuthDeg = {release.azimuthDeg};
}

}  // namespace carom
