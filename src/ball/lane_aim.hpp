#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ball/aim_newton.hpp"
#include "ball/lane_set.hpp"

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
  // Takes up to kLaneCount tasks, whose air has one form. Those that Newton's method settles at its first
  // attempt get the very aim of solveAim(). The others are left unsettled, for that function to try.
  void solve(std::span<AimTask> tasks);

 private:
  struct Aiming {
    AimNewton newton;
    Vec3 arrival{};  // m/s, at the end of its last flight
  };

  void flyNext(int lane, AimTask& task);

  LaneSet lanes_{LaneSet::Space::Empty};
  std::vector<Aiming> aiming_;
};

}  // namespace carom::ball
