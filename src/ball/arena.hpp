#pragma once

#include "ball/scene.hpp"
#include "ball/shot.hpp"

namespace carom::ball {

// Every run ends: one that would take more steps than this is refused.
inline constexpr std::int64_t kMostSteps = 20'000'000;

// Throws WorkLimit for a shot that is past that limit, or that stays in one place at a pace that will bring
// it there.
void reviewProgress(Shot& shot, double radius);

// What the shots of one setting share.
struct Arena {
  Physics physics;
  Scene scene;
  Watch watch;
  double endHeight = -kInfinity;  // m: a shot ends when it is moving down at or below this

  // The watch, widened to the end height.
  Watch fullWatch() const {
    Watch full = watch;
    full.fallingBelow = greater(watch.fallingBelow, endHeight);
    return full;
  }

  // Moves a shot along one step, which counts as `cost` steps, and ends it there if its time, the end
  // height or the referee says so. Throws WorkLimit past kMostSteps.
  void advance(Shot& shot, const StepInterpolant& step, int cost) const;
  void advanceWatched(Shot& shot, const StepInterpolant& step,
                      int cost) const;  // without asking the watch

 private:
  void move(Shot& shot, const StepInterpolant& step, double duration, int cost) const;
};

// The step of h seconds from a shot's state to `to`, whose time it sets.
inline StepInterpolant stepTo(const Shot& shot, State to, double h,
                              StepInterpolant::Form form = StepInterpolant::Form::Smooth) {
  to.t = h < shot.endTime - shot.state.t ? shot.state.t + h : shot.endTime;
  return {shot.state, to, h, form};
}

}  // namespace carom::ball
