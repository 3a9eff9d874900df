#pragma once

#include <array>
#include <functional>

#include "ball/lanes/kernel.hpp"
#include "ball/simulator.hpp"
#include "support/error.hpp"

namespace carom::ball {

// Plays many shots at once: their free flight on vector lanes, and all else in the scalar code that a
// single shot uses. Each gives the same bits as it would alone.
class LaneBatch {
 public:
  // Told of each shot's end, or of the reason why it has none. Its lane is then free.
  using Ended = std::function<void(int lane, const BadValue* failure)>;

  LaneBatch(const Arena& arena, Simulator& simulator, Ended ended)
      : arena_(arena), simulator_(simulator), ended_(std::move(ended)) {}

  // Whether this CPU has lanes, and the arena is simple enough for them.
  bool isUsable() const;

  int freeLane();                     // plays on until there is one
  void launch(int lane, Shot& shot);  // a shot in free flight, with no trace, which must outlive its lane
  void drain();                       // plays every shot to its end
  void abandon() { active_ = 0; }
  std::uint64_t launched() const { return launched_; }  // how many shots have gone through the lanes

 private:
  void stepAll();
  void attendAll(std::uint64_t lanes);
  void attend(int lane);
  void put(int lane);
  State stateIn(const LaneStates& states, int lane) const;

  std::array<LaneStates, 2> states_{};  // before and after a step, in turn
  LaneConstants constants_{};
  alignas(64) std::array<double, kLaneCount> step_{};
  const Arena& arena_;
  Simulator& simulator_;
  Ended ended_;
  std::array<Shot*, kLaneCount> shots_{};
  std::array<std::int64_t, kLaneCount> attendedAt_{};  // the round up to which each shot's steps are counted
  std::int64_t round_ = 0;
  std::uint64_t active_ = 0;
  std::uint64_t launched_ = 0;
};

}  // namespace carom::ball
