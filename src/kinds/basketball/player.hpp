#pragma once
// The shooter is worked out backward from the release, so it cannot change the shot.

#include <algorithm>
#include <array>

#include "base/math/vec.hpp"
#include "model/fields.hpp"
#include "model/records.hpp"
#include "model/scenery.hpp"

namespace carom {

struct PlayerSettings {
  enum Style { kOverhand, kUnderhand };
  bool present = false;
  int style = kOverhand;
  double height = 1.9;  // m
};

// Declares the optional group `player`.
void declarePlayer(Fields& fields, PlayerSettings& player);

// A throw is made of two motions, Swing and Lift, which are smooth functions of the time from the release.
template <class T>
struct Moving {
  T value;
  T rate;  // a second
};

// The grip's place in the plane of the throw, from the middle of the shoulders: x is its distance (m) and y
// its angle (rad) above the horizontal. Every place on the way is a weighted mean of a few that are within
// the arms' reach, so it is within reach too.
class Swing {
 public:
  Swing() = default;

  // The grip starts still at `first`, passes `release` at t = 0, and ends still at `last`. Its distance stays
  // within [`nearest`, `farthest`], which hold the release's strictly.
  Swing(const Vec2& first, const Moving<Vec2>& release, const Vec2& last, double nearest, double farthest);

  Moving<Vec2> at(double t) const;

  // The integral from 0 to t of the share of the release's rates that the drive has at each instant.
  Moving<double> drive(double t) const;

  // The shorter of the drive and the follow-through, in s.
  double quickest() const { return std::min(driveTime_, followTime_); }

  static constexpr double kWindUp = 0.8;    // s
  static constexpr double kRecovery = 1.2;  // s

 private:
  Vec2 first_;
  Moving<Vec2> release_;
  Vec2 last_;
  double driveTime_ = 0;   // s
  double followTime_ = 0;  // s
};

// How far the shoulders are above where they are when standing. It is at its extreme, and still, at t = 0.
class Lift {
 public:
  Lift() = default;

  // A positive `extreme` (m) is a jump, with a dip at most `deepestDip` (m) before and after; else a crouch.
  Lift(double extreme, double gravity, double deepestDip);

  Moving<double> at(double t) const;
  double start() const { return -(riseTime_ + dipTime_); }  // s, of a jump

 private:
  double extreme_ = 0;   // m
  double gravity_ = 0;   // m/s²
  double riseTime_ = 0;  // s
  double dipTime_ = 0;   // s
};

class Player {
 public:
  static constexpr std::size_t kBodies = 8;

  // `release` is the ball at t = 0.
  Player(const PlayerSettings& settings, const Frame& release, double ballRadius, double gravity);

  double start() const { return std::min(-Swing::kWindUp, lift_.start()); }  // s, of the wind-up; negative
  Frame carriedBall(double t) const;                                         // for t <= 0
  std::array<Frame, kBodies> bodies(double t) const;

 private:
  // In the player's own axes: forward, left and up from the middle of the shoulders.
  struct Pose {
    Vec3 position;  // m
    std::array<Vec3, 3> axes{kUnitX, kUnitY, kUnitZ};
  };

  bool windUpMeetsHead(double ballRadius) const;
  std::array<Pose, kBodies> poses(double t) const;
  std::array<Pose, 3> arm(double side, const Vec2& grip) const;
  Frame inWorld(double t, std::string_view body, const Moving<Vec3>& own) const;

  double height_;  // m
  Frame release_;
  double halfGrip_;  // m, from the ball's centre to a hand
  Quat facing_;
  Vec3 shoulders_;  // m, their middle when standing
  Swing swing_;
  Lift lift_;
};

// The point of the floor under the player's shoulders. `release` is the ball at t = 0.
Vec3 standingPlace(const PlayerSettings& settings, const Frame& release, double ballRadius);

void addPlayerBodies(const PlayerSettings& settings, Scenery& scenery);

}  // namespace carom
