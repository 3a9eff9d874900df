#include "ball/arena.hpp"

#include <fmt/core.h>

#include "ball/trace.hpp"
#include "support/error.hpp"

namespace carom::ball {

void refuseTooManySteps(double t) {
  throw BadValue(
      "sim.max_time",
      fmt::format("is not reached within the limit of {} steps for one ball, which ran out at t = {:.6g} s; "
                  "use a shorter max_time, a longer sim.step, or a ball that the air stirs less",
                  kMostSteps, t));
}

void Arena::advance(Shot& shot, const StepInterpolant& stretch, int cost) const {
  if (isWatched(fullWatch(), stretch.from.position, stretch.from.velocity, stretch.to.position,
                stretch.to.velocity, stretch.duration)) {
    advanceWatched(shot, stretch, cost);
  } else {
    move(shot, stretch, stretch.duration, cost);
  }
}

void Arena::advanceWatched(Shot& shot, const StepInterpolant& stretch, int cost) const {
  double duration = stretch.duration;
  const Vec3& end = stretch.to.position;
  if (!shot.wantsEnd && end.z <= endHeight && stretch.from.position.z > endHeight &&
      stretch.to.velocity.z < StepInterpolant::kFalling) {
    shot.ending = Ending::Height;
  } else if (const auto time = stretch.fallsTo(endHeight)) {
    duration = *time;
    shot.ending = Ending::Height;
  }
  if (const auto time = shot.referee->follow(shot, stretch, duration)) {
    duration = *time;
    shot.ending = Ending::Called;
  }
  move(shot, stretch, duration, cost);
}

void Arena::move(Shot& shot, const StepInterpolant& stretch, double duration, int cost) const {
  if (shot.trace != nullptr) shot.trace->follow(stretch, duration);
  shot.state = duration < stretch.duration ? stretch.at(duration) : stretch.to;
  if (scene.cup()) shot.inCup = scene.isInCup(shot.state.position, shot.inCup);
  if (shot.ending == Ending::None && shot.state.t >= shot.endTime) shot.ending = Ending::Timeout;
  shot.steps += cost;
  if (shot.steps > kMostSteps) refuseTooManySteps(shot.state.t);
}

}  // namespace carom::ball
