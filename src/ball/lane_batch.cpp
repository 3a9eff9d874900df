#include "ball/lane_batch.hpp"

#include <bit>

#include "ball/vector_unit.hpp"

namespace carom::ball {
namespace {

// Lanes do not count their steps, so all are attended this often; and a shot that is this near the limit on
// steps, or far longer than its neighbours, is finished alone.
constexpr std::int64_t kRoundsUnattended = 1 << 12;
constexpr std::int64_t kMostStepsInLane = 1 << 18;

void putVector(LaneVectors& lanes, int lane, const Vec3& v) {
  lanes.x[lane] = v.x;
  lanes.y[lane] = v.y;
  lanes.z[lane] = v.z;
}

Vec3 vectorIn(const LaneVectors& lanes, int lane) { return {lanes.x[lane], lanes.y[lane], lanes.z[lane]}; }

}  // namespace

bool LaneBatch::isUsable() const {
  return vectorUnit().kernel != nullptr && arena_.physics.integrator == Integrator::RungeKutta &&
         arena_.scene.onlyFewSolids() != nullptr;
}

int LaneBatch::freeLane() {
  while (active_ == ~std::uint64_t{0}) stepAll();
  return std::countr_one(active_);
}

void LaneBatch::launch(int lane, Shot& shot) {
  ++launched_;
  shots_[lane] = &shot;
  constants_.endTime[lane] = shot.endTime;
  attendedAt_[lane] = round_;
  put(lane);
  active_ |= std::uint64_t{1} << lane;
}

void LaneBatch::drain() {
  while (active_ != 0) stepAll();
}

void LaneBatch::put(int lane) {
  const State& state = shots_[lane]->state;
  LaneStates& states = states_[round_ & 1];
  putVector(states.position, lane, state.position);
  putVector(states.velocity, lane, state.velocity);
  if (arena_.physics.air.decays) putVector(states.spin, lane, state.spin);
  states.t[lane] = state.t;
  const Magnus<Vec3> magnus = magnusOf(arena_.physics.air, state.spin);
  putVector(constants_.turn, lane, magnus.turn);
  constants_.rate[lane] = magnus.rate;
}

State LaneBatch::stateIn(const LaneStates& states, int lane) const {
  return {states.t[lane], vectorIn(states.position, lane), vectorIn(states.velocity, lane),
          arena_.physics.air.decays ? vectorIn(states.spin, lane) : shots_[lane]->state.spin};
}

void LaneBatch::stepAll() {
  const Watch watch = arena_.fullWatch();
  std::uint64_t stopped =
      vectorUnit().kernel({&arena_.physics, arena_.scene.onlyFewSolids(), &watch, &constants_,
                           &states_[round_ & 1], &states_[~round_ & 1], step_.data(), active_});
  if (++round_ % kRoundsUnattended == 0) stopped = active_;
  // Like work is done together, which the CPU predicts better.
  std::uint64_t touching = 0;
  for (std::uint64_t left = stopped; left != 0; left &= left - 1)
    touching |= std::uint64_t{step_[std::countr_zero(left)] <= 0} << std::countr_zero(left);
  attendAll(touching);
  attendAll(stopped & ~touching);
}

void LaneBatch::attendAll(std::uint64_t lanes) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    try {
      attend(lane);
      if (shots_[lane]->ending == Ending::None) continue;
      ended_(lane, nullptr);
    } catch (const BadValue& failure) {
      ended_(lane, &failure);
    }
    active_ &= ~(std::uint64_t{1} << lane);
    constants_.endTime[lane] = states_[round_ & 1].t[lane];  // an idle lane stands still
  }
}

void LaneBatch::attend(int lane) {
  Shot& shot = *shots_[lane];
  shot.steps += round_ - attendedAt_[lane] - 1;
  attendedAt_[lane] = round_;
  const State before = stateIn(states_[~round_ & 1], lane);
  if (step_[lane] <= 0) {
    shot.state = before;
    simulator_.contact().meet(shot);
    put(lane);
  } else {
    arena_.advanceWatched(shot,
                          {before, stateIn(states_[round_ & 1], lane), step_[lane],
                           StepInterpolant::Form::Smooth, fadingOf(arena_.physics.air, before)},
                          1);
  }
  if (shot.steps > kMostStepsInLane) simulator_.finish(shot);
}

}  // namespace carom::ball
