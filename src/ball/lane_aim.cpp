#include "ball/lane_aim.hpp"

#include <bit>

namespace carom::ball {

void LaneAim::solve(std::span<AimTask> tasks) {
  constexpr int kMostRounds = 20'000;
  static_assert(kMostRounds < kLeastAimSteps);
  if (tasks.empty() || !lanes_.adopt(*tasks[0].arena)) return;
  aiming_.clear();
  for (AimTask& task : tasks) {
    const int lane = static_cast<int>(aiming_.size());
    aiming_.push_back(
        {{task.stance, task.target, vacuumGuess(task.stance, task.target, task.arena->physics.air.gravity)}});
    lanes_.occupy(lane, *task.arena, task.edition, 0);
    flyNext(lane, task);
  }
  for (int round = 0; round < kMostRounds && lanes_.active() != 0; ++round) {
    const std::uint64_t stopped = lanes_.step();
    for (std::uint64_t left = stopped; left != 0; left &= left - 1) {
      const int lane = std::countr_zero(left);
      const State end = lanes_.after(lane, {});
      if (end.t < 0) continue;
      Aiming& aiming = aiming_[lane];
      aiming.arrival = end.velocity;
      aiming.newton.take(missAt(tasks[lane].target, end), end.velocity);
      flyNext(lane, tasks[lane]);
    }
  }
}

void LaneAim::flyNext(int lane, AimTask& task) {
  auto& [newton, arrival] = aiming_[lane];
  while (newton.wantsFlight() && !canBeFlown(newton.trial())) newton.take(std::nullopt, arrival);
  if (newton.wantsFlight()) {
    State state = launchState(task.stance, releaseOf(newton.trial()));
    state.t = -newton.trial()[kTime];  // counting up to 0 rounds just as counting the time down does
    return lanes_.put(lane, task.arena->physics.air, state);
  }
  lanes_.vacate(lane);
  const Aim aim{releaseOf(newton.answer()), arrival};
  const Vec2& limits = task.target.elevationLimitsDeg;
  const bool withinLimits = aim.release.elevationDeg >= limits.x && aim.release.elevationDeg <= limits.y;
  task.settled = newton.converged() && withinLimits && serves(aim, task.stance, task.target);
  if (task.settled) task.aim = aim;
}

}  // namespace carom::ball
