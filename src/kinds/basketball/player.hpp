#pragma once
// The shooter is worked out backward from the release, so it cannot change the shot.

#include <array>
#include <optional>

#include "kinds/basketball/player_motion.hpp"
#include "kinds/basketball/player_settings.hpp"
#include "model/records.hpp"
#include "model/scenery.hpp"

namespace carom {

class Player {
 public:
  static constexpr std::size_t kBodies = 8;

  // `release` is the ball at t = 0.
  Player(const PlayerSettings& settings, const Frame& release, double ballRadius, double gravity);

  double start() const;               // s, of the wind-up; negative
  Frame carriedBall(double t) const;  // for t <= 0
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

// Passes a shot's records on, with the player beside each frame of the ball. The first of those, the release,
// is preceded by the wind-up.
class PlayerRecorder final : public Recorder {
 public:
  PlayerRecorder(Recorder& next, const PlayerSettings& settings, double ballRadius, double gravity,
                 double fps);

  void frame(const Frame& ball) override;
  void event(const Event& event) override { next_.event(event); }

 private:
  void write(const Frame& ball);

  Recorder& next_;
  PlayerSettings settings_;
  double ballRadius_;  // m
  double gravity_;     // m/s²
  double fps_;
  std::optional<Player> player_;
};

// The point of the floor under the player's shoulders. `release` is the ball at t = 0.
Vec3 standingPlace(const PlayerSettings& settings, const Frame& release, double ballRadius);

void addPlayerBodies(const PlayerSettings& settings, Scenery& scenery);

}  // namespace carom
