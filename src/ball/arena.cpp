#include "ball/arena.hpp"

#include <fmt/core.h>

#include "ball/trace.hpp"
#include "support/error.hpp"

namespace carom::ball {

void refuseTooManySteps(double t) {
  throw WorkLimit(
      "sim.max_time",
      fmt::format("is not reached within the limit of {} steps for one ball, which ran out at t = {:.6g} s; "
                  "use a shorter max_time, a longer sim.step, or a ball that the air stirs less",
                  kMostSteps, t));
}

void Arena::advance(Shot& shot, const StepInterpolant& step, int cost) const {
  if (isWatched(fullWatch(), step.from.position, step.from.velocity, step.to.position, step.to.velocity,
                step.duration)) {
    advanceWatched(shot, step, cost);
  } else {
    move(shot, step, step.duration, cost);
  }
}

void Arena::advanceWatched(Shot& shot, const StepInterpolant& step, int cost) const {
  double duration = step.duration;
  const Vec3& end = step.to.position;
  if (!shot.wantsEnd && end.z <= endHeight && step.from.position.z > endHeight &&
      step.to.velocity.z < StepInterpolant::kFalling) {
    shot.ending = Ending::Height;
  } else if (const auto time = step.fallsTo(endHeight)) {
    duration = *time;
    shot.ending = Ending::Height;
  }
  if (const auto time = shot.referee->follow(shot, step, duration)) {
    duration = *time;
    shot.ending = Ending::Called;
  }
  move(shot, step, duration, cost);
}

void Arena::move(Shot& shot, const StepInterpolant& step, double duration, int cost) const {
  if (shot.trace != nullptr) shot.trace->follow(step, duration);
  shot.state = duration < step.duration ? step.at(duration) : step.to;
  if (scene.hasOpening()) shot.inOpening = scene.isInOpening(shot.state.position, shot.inOpening);
  if (shot.ending == Ending::None && shot.state.t >= shot.endTime) shot.ending = Ending::Timeout;
  shot.steps += cost;
  if (shot.steps > kMostSteps) refuseTooManySteps(shot.state.t);
}

}  // namespace carom::ball
