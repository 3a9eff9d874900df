#pragma once

#include <array>

#include "ball/lane_batch.hpp"
#include "shot/ball_setup.hpp"
#include "shot/launch.hpp"

namespace carom {

// One run of a kind with a single shot: its rules, and what they have seen so far.
class Attempt : public ball::Referee {
 public:
  // Fills in the outcome of the ended shot. One that could not be aimed has not begun, and has no ending.
  virtual void conclude(Outcome& outcome) = 0;

  ball::Shot shot;
  ball::Release release;
  double wheelHz = kAbsent;
};

// What basketball and ball share: aiming, placing the ball, and playing blocks of shots on vector lanes.
class ShotModel : public Model {
 public:
  ShotModel();

  const SimSettings& sim() const final { return sim_; }
  void validate() final;
  void run(Outcome& outcome, Recorder* recorder) override;
  void simulate(Runs& runs) final;
  void makeExplicit() final;
  std::uint64_t runsInLanes() const { return lanes_.launched(); }

 protected:
  // Adds the kind's own solids to the cleared scene. Throws BadValue.
  virtual void buildSetting() = 0;
  // Which steps its rules must see, in the finished scene. With `columns` false, only the result and the
  // points are wanted.
  virtual ball::Watch watch(bool columns) const = 0;
  // Whether a result is always settled before the end height, so that its exact crossing may go unfound.
  virtual bool decidesEarly() const { return false; }
  virtual Vec2 bearing() const = 0;
  // Where the shot is aimed, if anywhere. Throws BadValue.
  virtual std::optional<ball::Target> target(const Vec2& bearing) const = 0;
  // Whether a shot that meets the target from the wrong side is made all the same.
  virtual bool isMadeAnyway(const ball::State& /*first*/) { return false; }
  // The attempt for one of the lanes, reset for the loaded values and this first state of the ball.
  virtual Attempt& newAttempt(int lane, const ball::Stance& stance, const ball::State& first,
                              bool columns) = 0;

  // The loaded shot as released; none if it cannot be aimed.
  std::optional<Launched> launched();

  World world_;
  SimSettings sim_;
  BallSettings ball_;
  Launch launch_;
  std::vector<Obstacle> obstacles_;
  ball::Arena arena_;

 private:
  void prepare();
  std::optional<ball::Target> aimedAt(const Vec2& bearing) const;
  std::optional<Launched> launchFrom(const ball::Stance& stance);
  Attempt& start(int lane, bool columns);
  void runAlone(Outcome& outcome, Recorder* recorder, bool columns);
  void runInLane(Runs& runs, std::size_t i);

  struct Aimed {
    ball::Stance stance;
    ball::Target target;
    std::optional<ball::Aim> aim;
  };
  struct Flying {
    Attempt* attempt = nullptr;
    std::size_t run = 0;
  };

  ball::Simulator simulator_{arena_};
  ball::LaneBatch lanes_;
  Runs* runs_ = nullptr;
  std::array<Flying, ball::kLaneCount> flying_;
  std::optional<Aimed> lastAim_;
  std::optional<Vec3> checkedPlace_;
  bool placeTouches_ = false;
  bool launchedOk_ = false;
};

}  // namespace carom
