#pragma once
// The questions that the driver asks of a scene. They go through the same pipeline as a real drive.

#include <optional>
#include <vector>

#include "kinds/kart/drive.hpp"

namespace carom::kart {

// From a tight place, room to turn is looked for this far along the heading.
inline constexpr double kExitStep = 0.25;  // turning rooms
inline constexpr int kExitSteps = 12;

// All of the handling that a route depends on.
struct Abilities {
  bool forward = true;
  bool backward = true;
  bool turns = true;

  static Abilities of(const Handling& handling);
  bool steers() const { return turns && (forward || backward); }
  bool drives(double distance) const { return distance == 0 || (distance > 0 ? forward : backward); }
  bool operator==(const Abilities&) const = default;
};

// From each pose to the next, the kart turns on the spot by the shorter way, then drives straight.
using Path = std::vector<Pose>;

double turnBetween(const Pose& from, const Pose& to);      // deg
double distanceBetween(const Pose& from, const Pose& to);  // m; negative if it is driven backward

class Probe {
 public:
  Probe(const Track& onTrack, Abilities can) : track(onTrack), abilities(can) {}

  // Whether the kart, grown to `hull`, can make the step. By default that is by the least margin.
  bool canFollow(const Pose& from, const Pose& to) { return canFollow(from, to, snug); }
  bool canFollow(const Pose& from, const Pose& to, const Hull& hull);
  bool isClear(const Motion& motion, const Hull& hull, double duration) {
    return !sweeper.firstTouch(motion, hull, duration);
  }

  // How much of a straight drive (m, signed) is free.
  double freeShare(const Pose& from, double distance);

  // The poses in which a step can arrive at `target`: the quicker first, then the other way round.
  Path arrivals(const Pose& from, const Vec2& target) const;

  // The distance (m) from a point to the nearest obstacle, or `limit` if that is less.
  double clearance(const Vec2& point, double limit);

  // Whether it is above or below the kart, or wholly inside one obstacle.
  bool isUntouchable(const Pickup& pickup) {
    return pickup.radius < 0 || clearance(pickup.center, 0) < -pickup.radius;
  }

  // Whether the kart is sure to collect it, in that pose or within `duration` of that motion.
  bool touches(const Pose& pose, const Pickup& pickup);
  bool reaches(const Motion& motion, const Pickup& pickup, double duration);

  // How far (m) the kart's middle could be from `point` and still touch the pickup, at any heading.
  double slack(const Vec2& point, const Pickup& pickup);

  // One step that ends touching the pickup; if `needsWayOut`, with room to turn there or straight on.
  std::optional<Pose> approach(const Pose& from, const Pickup& pickup);

  const Track& track;
  const Abilities abilities;
  Effort effort{1'000'000'000};
  Sweeper sweeper{track.scene, effort};
  const double margin = 2e-4 * track.hull.innerRadius();  // m; covers the rounding of a whole drive
  const Hull snug = track.hull.grownBy(margin);
  const double turningRoom = snug.outerRadius() + margin;  // m; the clearance in which it can turn freely
  bool needsWayOut = false;

 private:
  bool hasWayOut(const Pose& pose);
  const Hull& hullForStraight(const Pose& from, const Hull& wanted) const;
};

// What `plan(probe)` gives. Nothing if a pickup cannot be touched, or if it takes more work than a plan may.
template <class Plan>
std::invoke_result_t<Plan, Probe&> planWith(const Track& track, Abilities abilities, Plan&& plan) {
  Probe probe(track, abilities);
  try {
    for (const Pickup& pickup : track.pickups.items) {
      if (probe.isUntouchable(pickup)) return std::nullopt;
    }
    return plan(probe);
  } catch (const Effort::Spent&) {
    return std::nullopt;
  }
}

}  // namespace carom::kart
