#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ball/arena.hpp"
#include "ball/lanes/kernel.hpp"

namespace carom::ball {

// The balls that one kernel steps together. Each has its own arena: any number may differ from lane to lane,
// but not the form, which is the terms of the air, its curves, and the list of shapes.
class LaneSet {
 public:
  // Empties the lanes and takes the arena's form. False if this CPU has no lanes, or they cannot fly it.
  bool adopt(const Arena& arena);
  bool fits(const Arena& arena) const;

  // Gives a free lane an arena that fits, and an end time (s). Arenas of one edition, from 1, must be alike.
  void occupy(int lane, const Arena& arena, std::uint64_t edition, double endTime);
  void vacate(int lane);
  void put(int lane, const Air& air, const State& state);

  // Takes a step in every lane. Returns those that are at a touch, at their end time, or after a watched
  // step.
  std::uint64_t step();

  std::uint64_t active() const { return active_; }         // a bit for each lane
  std::int64_t round() const { return round_; }            // how many steps have been taken
  double lastStep(int lane) const { return step_[lane]; }  // s; 0 at a touch

  // Around the last step. `spin` is the one that was put, and is used unless it decays.
  State before(int lane, const Vec3& spin) const { return stateIn(states_[~round_ & 1], lane, spin); }
  State after(int lane, const Vec3& spin) const { return stateIn(states_[round_ & 1], lane, spin); }

 private:
  State stateIn(const LaneStates& states, int lane, const Vec3& spin) const {
    const auto vectorIn = [lane](const LaneVectors& v) { return Vec3(v.x[lane], v.y[lane], v.z[lane]); };
    return {states.t[lane], vectorIn(states.position), vectorIn(states.velocity),
            model_.air.decays ? vectorIn(states.spin) : spin};
  }
  void writeSetting(int lane, const Arena& arena);

  std::array<LaneStates, 2> states_{};  // before and after a step, in turn
  LaneConstants constants_{};
  alignas(64) std::array<double, kLaneCount> step_{};
  std::vector<SettingRow> rows_;
  std::array<std::uint64_t, kLaneCount> editions_{};  // of what each lane's rows hold
  std::uint64_t latestEdition_ = 0;
  std::uint64_t withLatest_ = 0;  // a bit for each lane that was given it
  Physics model_;                 // of the form; it keeps the curves alive
  std::vector<SolidForm> solids_;
  StepKernel* kernel_ = nullptr;  // null until a form is adopted
  std::int64_t round_ = 0;
  std::uint64_t active_ = 0;
  bool measures_ = false;
};

}  // namespace carom::ball
