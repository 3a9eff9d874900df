#pragma once
// From a shooter's angles to a ball's motion, and back from a target to the angles.

#include <functional>
#include <optional>
#include <span>

#include "ball/physics.hpp"
#include "geometry/motion.hpp"

namespace carom::ball {

inline constexpr double kFastestShot = 1e4;  // m/s

struct Release {
  double speed = 0;  // m/s
  double elevationDeg = 0;
  double azimuthDeg = 0;  // from the stance's bearing, positive to the left
};

// What a shooter brings to a shot, apart from its release.
struct Stance {
  Vec3 position;        // m
  Vec2 bearing{1, 0};   // a unit vector
  double backspin = 0;  // rad/s, about the horizontal axis across the shot
  Vec3 spin;            // rad/s, besides that
  Vec3 carrier{};       // m/s, the shooter's own velocity
  // Wheels tie the backspin to the speed.
  double backspinPerSpeed = 0;  // rad/m
  double leastSpeed = 0;        // m/s
  double spinEfficiency = 1;    // the share of the spin that lies across the flight

  bool operator==(const Stance&) const = default;
};

State launchState(const Stance& stance, const Release& release);
// Likewise from the velocity as the shooter sees it, whose level direction is `heading`.
State launchState(const Stance& stance, const Vec3& velocity, const Vec2& heading);

struct Target {
  Vec3 point;  // m, for the ball's centre to pass through
  double elevationDeg = 0;
  std::optional<double>
      entryAngleDeg;  // below the horizontal, there. It frees the elevation, within its limits
  Vec2 elevationLimitsDeg{-90, 90};
  Vec3 side{};  // a unit vector toward the side that the ball must come from; zero for any
  std::optional<RigidMotion> motion{};  // which carries the point

  Vec3 pointAt(double t) const { return motion ? motion->at(t).pointInWorld(point) : point; }

  bool operator==(const Target&) const = default;
};

struct Aim {
  Release release;
  Vec3 arrival;  // m/s, the velocity at the target
};

struct AimTask {
  const Physics* physics = nullptr;
  std::uint64_t edition = 0;  // of those physics
  Stance stance;
  Target target;
  std::optional<Aim> aim{};
  bool settled = false;
  bool nearVacuum = false;  // the aim that was followed is so like a vacuum's that there is no slower one

  bool asks(std::uint64_t ofEdition, const Stance& from, const Target& at) const {
    return edition == ofEdition && stance == from && target == at;
  }
};

// Follows the aim that a vacuum would have, for many tasks at once, whose physics have one form. That settles
// most.
void followAims(std::span<AimTask> tasks);

// Settles a task that has been followed. Its aim is then the slowest release whose unobstructed flight meets
// the target from its side, if there is one. One from the other side is taken only if `isMadeAnyway` holds
// for its first state, as for a ball that rises through a goal and drops back.
void settleAim(AimTask& task, const std::function<bool(const State&)>& isMadeAnyway);

}  // namespace carom::ball
