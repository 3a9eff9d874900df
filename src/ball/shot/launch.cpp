#include "ball/shot/launch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/math/trig.hpp"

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
  return {release, launchState(stance, velocity, heading)};
}

// The lower wheel's rate with its noise. Noise on the speed is a change in that rate too.
double wheelHzOf(const Launch& launch, const Intent* aimed) {
  const Launcher& launcher = launch.launcher;
  double hz =
      launcher.wheelHz.withNoise(aimed != nullptr ? aimed->wheelHz : launcher.wheelHz.value.value_or(0));
  if (launch.speed.noise != 0) hz = launcher.wheelHzFor(launch.speed.withNoise(launcher.speedAt(hz)));
  if (!(hz >= 0 && launcher.speedAt(hz) <= ball::kFastestShot)) {
    throw BadValue("shot.launcher.wheel_hz",
                   fmt::format("is {}; it must be from 0 to {:.6g} Hz for these wheels", hz,
                               launcher.wheelHzFor(ball::kFastestShot)));
  }
  return hz;
}

void declareLauncher(Fields& fields, Launcher& launcher) {
  constexpr Quantity kWheelRate{"Hz", 0, 1e6};
  fields.optionalGroup(
      "launcher", launcher.present, "Wheels that give the ball its speed and its backspin.", [&](Fields& f) {
        f.number("wheel_radius", launcher.wheelRadius, {"m", 1e-3, 10}, "Radius of both wheels.");
        f.number("wheel_hz", launcher.wheelHz, kWheelRate,
                 "Rate of the lower wheel. Unset, the aim solves it.");
        f.number("top_wheel_hz", launcher.topWheelHz, kWheelRate,
                 "Rate of the upper wheel; 0 is a fixed hood.");
        f.number("efficiency", launcher.efficiency, {"", 0.01, 1},
                 "The ball's speed, as a share of the mean of the two surface speeds.");
      });
}

// An error of spin is made in the release itself, so the aim cannot allow for it.
void declareSpin(Fields& f, Launch& launch) {
  const bool aims = launch.aims();
  const auto as = [&](KeyRole role) -> Fields& { return f.unseenIf(aims).as(role); };
  as(KeyRole::Spin)
      .number("spin", launch.spin, {"rad/s", -1e4, 1e4},
              "The spin. It overrides every other source of spin.");
  const bool wheels = launch.launcher.present;
  const bool total = launch.totalSpinHz && !wheels;
  const std::string_view overridden = launch.spin ? "shot.spin overrides it"
                                      : wheels    ? "shot.launcher gives the backspin"
                                                  : "shot.total_spin_hz overrides it";
  if (f.offers(!launch.spin && !wheels && !total, overridden))
    as(KeyRole::Spin).number("backspin_hz", launch.backspinHz, kSpinRate, "Backspin; negative is topspin.");
  if (f.offers(!launch.spin && !total, overridden))
    as(KeyRole::Sidespin)
        .number("sidespin_hz", launch.sidespinHz, kSpinRate, "Spin about +z; positive curves left.");
  if (f.offers(!launch.spin && !wheels, overridden)) {
    as(KeyRole::Spin)
        .number("total_spin_hz", launch.totalSpinHz, kSpinRate,
                "The whole spin, as launch monitors give it. It overrides backspin and sidespin.");
  }
  if (f.offers(!launch.spin && total,
               launch.spin || wheels ? overridden : "shot.total_spin_hz is not given")) {
    f.unseenIf(aims).number("spin_axis_deg", launch.spinAxisDeg, kAngle,
                            "The tilt of total_spin_hz from pure backspin; positive curves right.");
    f.unseenIf(aims).stopping().number(
        "spin_efficiency", launch.spinEfficiency, kFraction,
        "The share of total_spin_hz that lies across the flight. The rest is about the line of flight.");
  }
}

}  // namespace

void declareLaunch(Fields& f, Launch& launch, bool hasTarget, bool hasEntryAngle, const Declare& declareAim) {
  const bool dropped = launch.aims() && !hasTarget && f.isFixed(&launch.speed);
  constexpr std::string_view kDropped = "with no shot.speed and nothing to aim at, the ball is dropped";
  f.as(KeyRole::Position).number("position", launch.position, kCoordinate, "The ball's centre at release.");
  const bool velocity =
      f.as(KeyRole::Velocity)
          .number("velocity", launch.velocity, {"m/s", -ball::kFastestShot, ball::kFastestShot},
                  "The velocity at release, in place of speed. It overrides both angles.");
  bool speed = false;
  if (f.offers(!launch.velocity, "shot.velocity overrides it")) {
    speed = f.as(KeyRole::Speed)
                .number("speed", launch.speed, {"m/s", 0, ball::kFastestShot},
                        "Speed at release. Unset, the shot is aimed.");
    f.idleIf(hasEntryAngle, "shot.aim.entry_angle_deg overrides it", true).idleIf(dropped, kDropped);
    f.as(KeyRole::Elevation)
        .number("elevation_deg", launch.elevationDeg, kElevation, "Angle above the horizontal.");
    const bool idle = dropped && neverSpins(f, launch);
    const bool heading = f.idleIf(idle, kDropped)
                             .number("heading_deg", launch.headingDeg, kAngle,
                                     "The bearing to the left of +x, in place of azimuth_deg. Then no goal "
                                     "or aim turns the shot.");
    if (f.offers(!launch.headingDeg.value,
                 launch.velocity ? "shot.velocity overrides it" : "shot.heading_deg overrides it") &&
        f.idleIf(idle, kDropped)
            .as(KeyRole::Azimuth)
            .number("azimuth_deg", launch.azimuthDeg, kAngle,
                    "Angle to the left of the aimed bearing; with no aim, of the bearing to the ring or "
                    "goal, or else +x.") &&
        heading) {
      refuseBoth(f, "heading_deg", "azimuth_deg");
    }
  }
  if (speed && velocity) refuseBoth(f, "speed", "velocity");
  // With these a player could clamp a course's noise away.
  f.as(KeyRole::Rule)
      .number("elevation_limits_deg", launch.elevationLimitsDeg, kElevation,
              "The elevation is clamped to this range.");
  f.number("carrier_velocity", launch.carrierVelocity, {"m/s", -1000, 1000},
           "The shooter's own velocity. It is added to the release, and the aim allows for it.");
  declareLauncher(f.as(KeyRole::Launcher).unseenIf(launch.aims()), launch.launcher);
  if (launch.launcher.present && (speed || velocity)) refuseBoth(f, speed ? "speed" : "velocity", "launcher");
  declareSpin(f, launch);
  if (f.offers(launch.aims()) &&
      f.as(KeyRole::Aim)
          .group("aim", "Where the shot is aimed, when it has no speed, velocity or wheel_hz.", declareAim) &&
      !launch.aims()) {
    refuseBoth(f, "aim", speed ? "speed" : velocity ? "velocity" : "launcher.wheel_hz");
  }
}

bool neverSpins(const Fields& f, const Launch& launch) {
  if (launch.spin)
    return f.staysZero(launch.spin->x) && f.staysZero(launch.spin->y) && f.staysZero(launch.spin->z);
  if (launch.launcher.present) return false;
  return launch.totalSpinHz ? f.staysZero(*launch.totalSpinHz)
                            : f.staysZero(launch.backspinHz) && f.staysZero(launch.sidespinHz);
}

void validateLaunch(const Launch& launch) {
  const Vec2& limits = launch.elevationLimitsDeg;
  if (limits.x > limits.y) {
    throw BadValue("shot.elevation_limits_deg",
                   fmt::format("is [{}, {}]; the lower limit must come first", limits.x, limits.y));
  }
}

ball::Stance stanceOf(const Launch& launch, const Vec2& bearing, double ballRadius) {
  ball::Stance stance{launch.position,
                      bearing,
                      2 * kPi * launch.backspinHz,
                      {0, 0, 2 * kPi * launch.sidespinHz},
                      launch.carrierVelocity};
  const Launcher& launcher = launch.launcher;
  if (launcher.present) stance.leastSpeed = launcher.speedAt(0);
  if (launch.spin) {
    stance.backspin = 0;
    stance.spin = *launch.spin;
  } else if (launcher.present) {
    // The backspin is the difference of the surface speeds over the ball's diameter.
    stance.backspin = -launcher.surfaceSpeed(launcher.topWheelHz) / ballRadius;
    stance.backspinPerSpeed = 1 / (launcher.efficiency * ballRadius);
  } else if (launch.totalSpinHz) {
    const SinCos tilt = sinCosDeg(launch.spinAxisDeg);
    stance.backspin = 2 * kPi * *launch.totalSpinHz * tilt.cos;
    stance.spin.z = 0 - 2 * kPi * *launch.totalSpinHz * tilt.sin;  // never -0
    stance.spinEfficiency = launch.spinEfficiency;
  }
  return stance;
}

ball::Target targetOf(const Launch& launch, const Vec3& point, const Vec3& side,
                      std::optional<double> entryAngleDeg) {
  return {point, withinLimits(launch, launch.elevationDeg.value.value_or(0)), entryAngleDeg,
          launch.elevationLimitsDeg, side};
}

Intent intentOf(const Launcher& launcher, const ball::Release& aimed) {
  return {aimed, launcher.present ? std::max(launcher.wheelHzFor(aimed.speed), 0.0) : 0};
}

Launched releaseShot(const Launch& launch, const ball::Stance& stance, const Intent* aimed, double turnDeg) {
  if (launch.velocity) return releaseByVelocity(launch, stance);
  ball::Release release{launch.speed.value.value_or(0), launch.elevationDeg.value.value_or(0), 0};
  if (aimed != nullptr) release = aimed->release;
  const bool wheels = launch.launcher.present;
  const double wheelHz = wheels ? wheelHzOf(launch, aimed) : kAbsent;
  release.speed = wheels ? launch.launcher.speedAt(wheelHz) : launch.speed.withNoise(release.speed);
  release.elevationDeg = withinLimits(launch, launch.elevationDeg.withNoise(release.elevationDeg));
  release.azimuthDeg += launch.azimuthDeg.withNoise(launch.azimuthDeg.value.value_or(0));
  if (launch.headingDeg.noise != 0) release.azimuthDeg += launch.headingDeg.withNoise(0);
  if (turnDeg != 0) release.azimuthDeg += turnDeg;
  if (!(release.speed >= 0 && release.speed <= ball::kFastestShot)) {
    throw BadValue("shot.speed",
                   fmt::format("is {}; it must be from 0 to {} m/s", release.speed, ball::kFastestShot));
  }
  if (launch.headingDeg.value) {
    ball::Stance fromX = stance;
    fromX.bearing = {1, 0};
    const double heading = launch.headingDeg.withNoise(*launch.headingDeg.value);
    const double azimuth = std::remainder(heading - angleBetweenDeg(fromX.bearing, stance.bearing), 360);
    return {{release.speed, release.elevationDeg, azimuth},
            launchState(fromX, {release.speed, release.elevationDeg, heading}),
            wheelHz};
  }
  if (std::abs(release.azimuthDeg) > kAngle.max) release.azimuthDeg = std::fmod(release.azimuthDeg, 360);
  // A copy of the whole, so soon after its parts were written, would stall.
  return {{release.speed, release.elevationDeg, release.azimuthDeg}, launchState(stance, release), wheelHz};
}

void fixRelease(Launch& launch, const Launched& launched) {
  if (launch.velocity) return;
  launch.speed = {};
  if (launch.launcher.present) {
    launch.launcher.wheelHz = {launched.wheelHz};
  } else {
    launch.speed = {launched.release.speed};
  }
  launch.elevationDeg = {launched.release.elevationDeg};
  launch.azimuthDeg = {launched.release.azimuthDeg};
  AimedNumber& heading = launch.headingDeg;
  heading = {heading.value ? std::optional(heading.withNoise(*heading.value)) : std::nullopt};
}

}  // namespace carom
