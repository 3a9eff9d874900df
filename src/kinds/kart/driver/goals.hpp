#pragma once
// The order in which the driver takes the gates and the pickups.

#include <cstdint>
#include <vector>

#include "kinds/kart/driver/floor_plan.hpp"

namespace carom::kart {

inline constexpr std::size_t kMostOrdered = 10;  // pickups, for the shortest order
inline constexpr double kSealingSide = 0.7;  // inner radii; in such cells even a wall of no thickness shows

struct Goal {
  bool isGate = false;
  std::uint32_t index = 0;  // of a gate, counted on from lap to lap

  Vec2 nearestTo(const Vec2& point, const Track& track) const;
};

// Starts a flood, through wherever the kart might fit, from the places in which it might reach the goal.
void floodFrom(const Goal& goal, Flood& flood, std::vector<GateWay> barred = {});

// The pickups in the order that makes the way round the obstacles shortest.
std::vector<std::uint32_t> shortestOrder(Probe& probe);

// Hands out the next gate or a pickup, whichever is nearer to the last goal.
class GoalOrder {
 public:
  // The pickups come in their `shortest` order, or else the nearest first.
  GoalOrder(const FloorPlan& plan, bool shortest) : flood_(plan) {
    if (shortest) order_ = shortestOrder(plan.probe);
  }

  bool done() const { return pickupsLeft_ == 0 && !hasGatesLeft(); }
  std::optional<Goal> next();  // nothing if all that are left are cut off

 private:
  bool hasGatesLeft() const { return nextGate_ < track_.gates.size() * track_.laps; }
  std::optional<Goal> nearest();

  Flood flood_;
  const Track& track_ = flood_.plan.probe.track;
  std::vector<std::uint32_t> order_;
  std::size_t pickupsLeft_ = track_.pickups.items.size();
  std::vector<bool> taken_ = std::vector<bool>(pickupsLeft_);
  std::uint32_t nextGate_ = 0;
  std::optional<Goal> last_;
};

}  // namespace carom::kart
