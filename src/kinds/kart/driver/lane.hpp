#pragma once

#include <optional>

#include "kinds/kart/driver/probe.hpp"

namespace carom::kart {

// The centre line of a gap that the kart fits through but cannot turn in. A gap barely wider than the kart
// can be driven along this line alone, which a search in fixed steps would never happen on.
struct Lane {
  Pose middle;       // in the gap's narrowest place, facing along it either way
  std::uint64_t id;  // the same for gaps in one line; above kStartLane
};

inline constexpr std::uint64_t kNoLane = 0;
inline constexpr std::uint64_t kStartLane = 1;  // the line on which a search begins

// The lane between the obstacles to either side of a point, if there is one.
std::optional<Lane> laneNear(const Vec2& point, Probe& probe);

}  // namespace carom::kart
