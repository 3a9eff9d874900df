#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "ball/aim.hpp"
#include "ball/arena.hpp"
#include "ball/lanes/kernel.hpp"

namespace carom::ball {

struct AimTask {
  const Arena* arena = nullptr;
  std::uint64_t edition = 0;  // of that arena, as in LaneSet
  Stance stance;
  Target target;
  bool settled = false;
  std::optional<Aim> aim{};

  bool asks(std::uint64_t ofEdition, const Stance& from, const Target& at) const {
    return edition == ofEdition && stance == from && target == at;
  }
};

// Aims several shots at once, with their trial flights on vector lanes.
class LaneAim {
 public:
  // Takes up to kAimLanes tasks, whose arenas fit one LaneSet. Those that Newton's method settles at its
  // first attempt get the very aim of solveAim(). The others are left unsettled, for that function to try.
  void solve(std::span<AimTask> tasks);

 private:
  std::array<AimRow, kAimRows> rows_{};
};

}  // namespace carom::ball
