#pragma once
// The keys of `shot` that basketball and ball share, and how they become the ball's first state.

#include "ball/aim.hpp"
#include "model/common.hpp"
#include "model/records.hpp"

namespace carom {

// It squeezes the ball between a wheel below it and a wheel or a fixed hood above it.
struct Launcher {
  bool present = false;
  double wheelRadius = 0.05;  // m
  AimedNumber wheelHz;        // unset to aim
  double topWheelHz = 0;
  double efficiency = 1;

  double surfaceSpeed(double hz) const { return 2 * kPi * wheelRadius * hz; }  // m/s
  // m/s, of the ball, for that rate of the lower wheel
  double speedAt(double hz) const { return efficiency * surfaceSpeed(hz + topWheelHz) / 2; }
  double wheelHzFor(double speed) const { return 2 * speed / (efficiency * surfaceSpeed(1)) - topWheelHz; }
};

struct Launch {
  Vec3 position;      // m
  AimedNumber speed;  // m/s; unset to aim
  AimedNumber elevationDeg;
  AimedNumber azimuthDeg{0};
  AimedNumber headingDeg;
  Vec2 elevationLimitsDeg{-90, 90};
  double backspinHz = 0;
  double sidespinHz = 0;
  std::optional<double> totalSpinHz;
  double spinAxisDeg = 0;
  double spinEfficiency = 1;
  std::optional<Vec3> velocity;  // m/s
  std::optional<Vec3> spin;      // rad/s
  Vec3 carrierVelocity;          // m/s
  Launcher launcher;

  bool aims() const { return !speed.value && !velocity && !(launcher.present && launcher.wheelHz.value); }
};

inline constexpr Column kWheelColumn{"wheel_hz", ColumnType::Measured, "Hz",
                                     "With a launcher, the rate of its lower wheel."};

// Declares those keys, inside `shot`, and the group `aim` with the kind's own keys in it.
void declareLaunch(Fields& fields, Launch& launch, bool hasTarget, bool hasEntryAngle,
                   const Declare& declareAim);

// Whether the ball is known to leave without spin in every run.
bool neverSpins(const Fields& fields, const Launch& launch);

// Throws BadValue.
void validateLaunch(const Launch& launch);

ball::Stance stanceOf(const Launch& launch, const Vec2& bearing, double ballRadius);

// The target at this point, for the launch's elevation.
ball::Target targetOf(const Launch& launch, const Vec3& point, const Vec3& side,
                      std::optional<double> entryAngleDeg);

// What a shooter means to do, before any error.
struct Intent {
  ball::Release release;
  double wheelHz = 0;
};

Intent intentOf(const Launcher& launcher, const ball::Release& aimed);

struct Launched {
  ball::Release release;
  ball::State state;
  double wheelHz = kAbsent;
};

// The shot as released: from `aimed` if there is one, else from the launch's own keys; then its noise, then
// its limits. `turnDeg` is added to the azimuth. Throws BadValue if noise takes the speed out of range.
Launched releaseShot(const Launch& launch, const ball::Stance& stance, const Intent* aimed,
                     double turnDeg = 0);

// Rewrites the launch so that it gives this release with no aim and no noise.
void fixRelease(Launch& launch, const Launched& launched);

}  // namespace carom
