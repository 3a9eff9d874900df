#include "ball/lane_batch.hpp"

#include <bit>

namespace carom::ball {
namespace {

// Lanes do not count their steps, so all are attended this often; and a shot that is this near the limit on
// steps, or far longer than its neighbours, is finished alone.
constexpr std::int64_t kRoundsUnattended = 1 << 12;
constexpr std::int64_t kMostStepsInLane = 1 << 18;
constexpr std::int64_t kMostTracedSteps = 1 << 9;  // its events wait in memory for those of earlier runs

}  // namespace

void LaneBatch::launch(Shot& shot, Simulator& simulator, std::uint64_t edition, int ticket) {
  while (lanes_.active() == ~std::uint64_t{0}) stepAll();
  const int lane = std::countr_one(lanes_.active());
  ++launched_;
  flying_[lane] = {&shot, &simulator, lanes_.round(), ticket};
  lanes_.occupy(lane, simulator.arena(), edition, shot.endTime);
  lanes_.put(lane, simulator.arena().physics.air, shot.state);
}

void LaneBatch::stepAll() {
  std::uint64_t stopped = lanes_.step();
  if (lanes_.round() % kRoundsUnattended == 0) stopped = lanes_.active();
  // Like work is done together, which the CPU predicts better.
  std::uint64_t touching = 0;
  for (std::uint64_t left = stopped; left != 0; left &= left - 1) {
    const int lane = std::countr_zero(left);
    touching |= std::uint64_t{lanes_.lastStep(lane) <= 0} << lane;
    __builtin_prefetch(&flying_[lane].shot->state);
    __builtin_prefetch(&flying_[lane].shot->steps);
  }
  attendAll(touching);
  attendAll(stopped & ~touching);
}

void LaneBatch::attendAll(std::uint64_t lanes) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const Flying& flying = flying_[lane];
    try {
      attend(lane);
    } catch (const BadValue& failure) {
      lanes_.vacate(lane);
      owner_.left(flying.ticket, &failure);
      continue;
    }
    const Shot& shot = *flying.shot;
    if (shot.ending == Ending::None &&
        shot.steps <= (shot.trace != nullptr ? kMostTracedSteps : kMostStepsInLane))
      continue;
    lanes_.vacate(lane);
    owner_.left(flying.ticket, nullptr);
  }
}

void LaneBatch::attend(int lane) {
  Flying& flying = flying_[lane];
  Shot& shot = *flying.shot;
  const Arena& arena = flying.simulator->arena();
  shot.steps += lanes_.round() - flying.attendedAt - 1;
  flying.attendedAt = lanes_.round();
  const State before = lanes_.before(lane, shot.state.spin);
  const double h = lanes_.lastStep(lane);
  if (h <= 0) {
    shot.state = before;
    flying.simulator->contact().meet(shot);
    lanes_.put(lane, arena.physics.air, shot.state);
  } else {
    arena.advanceWatched(shot,
                         {before, lanes_.after(lane, before.spin), h, StepInterpolant::Form::Smooth,
                          fadingOf(arena.physics.air, before)},
                         1);
  }
}

}  // namespace carom::ball
