#include "kinds/kart/driver/route.hpp"

#include <array>

#include "kinds/kart/driver/goals.hpp"
#include "kinds/kart/driver/pose_search.hpp"

namespace carom::kart {
namespace {

constexpr double kComfort = 0.45;  // turning rooms to spare at the sides, for cutting corners

constexpr int kFailuresInARow = 5;

// One step to the place of pose `index`, after which the path can go on as it did.
std::optional<Pose> stepTo(const Pose& from, const Path& path, std::size_t index, const Hull& wide,
                           bool anyLastHeading, Probe& probe) {
  const Pose& target = path[index];
  const bool isLast = index + 1 == path.size();
  if (target.position == from.position)
    return probe.canFollow(from, target) ? std::optional(target) : std::nullopt;
  for (const Pose& pose : probe.arrivals(from, target.position)) {
    // A step that the path took anyway, in several parts, needs no margin.
    if (turnBetween(pose, target) == 0 && probe.canFollow(from, pose)) return pose;
    if (!probe.abilities.drives(distanceBetween(from, pose))) continue;
    if ((isLast && !anyLastHeading) || !probe.canFollow(from, pose, wide)) return std::nullopt;
    if (isLast || probe.canFollow(pose, {pose.position, path[index + 1].headingDeg})) return pose;
    if (length(pose.position - from.position) > 2 * probe.turningRoom) break;
  }
  return std::nullopt;
}

// The path with single steps in place of runs of steps, where they keep `margin` (m) to the sides. Its two
// ends stay, except for the last heading if `anyLastHeading`.
Path shortened(const Path& path, double margin, bool anyLastHeading, Probe& probe) {
  const Hull wide{probe.track.hull.half + Vec2{probe.margin, margin}, false};
  const std::size_t last = path.size() - 1;
  Path result{path[0]};
  for (std::size_t at = 0; at < last;) {
    std::size_t best = at + 1;
    Pose arrival = path[best];
    const auto tryFor = [&](std::size_t index) {
      const std::optional<Pose> pose = stepTo(result.back(), path, index, wide, anyLastHeading, probe);
      if (!pose) return false;
      best = index;
      arrival = *pose;
      return true;
    };
    // Ever longer jumps, and then a bisection of the one after the best.
    int failures = 0;
    for (std::size_t index = best; index < last && failures < kFailuresInARow;) {
      index = std::min(index + 1 + (index - at) / 4, last);
      failures = tryFor(index) ? 0 : failures + 1;
    }
    for (std::size_t jump = (best - at) / 8; jump > 0; jump /= 2) {
      if (best + jump < last) tryFor(best + jump);
    }
    result.push_back(arrival);
    at = best;
  }
  return result;
}

struct Attempt {
  double cellSide;  // inner radii
  double step;      // of the coarsest
  std::size_t mostPoses;
  double boxSide;  // of the coarsest step; 0 for no proof
};
constexpr std::array<Attempt, 5> kAttempts{{{kSealingSide, 1, 30'000, 0.4},
                                            {kSealingSide / 2, 0.4, 60'000, 0.15},
                                            {kSealingSide / 4, 1, 1'500'000, 0.08},
                                            {kSealingSide / 4, 0.4, 600'000, 0},
                                            {kSealingSide / 4, 0.15, 300'000, 0}}};

class Planner {
 public:
  // The pickups are taken in `order`, or if that is empty the nearest first.
  Planner(Probe& probe, std::vector<std::uint32_t> order) : probe_(probe), order_(std::move(order)) {}

  std::optional<Route> run() {
    left_ -= probe_.sweeper.collect({here(), 0, 0, 0}, probe_.track.hull, 0, pickups_, taken_).size();
    // A kart that cannot back out of a dead end must keep it for the last pickup.
    const Abilities& can = probe_.abilities;
    std::optional<std::uint32_t> deadEnd;
    while (left_ > 0) {
      if (deadEnd && left_ == 1) taken_[*deadEnd] = false;
      probe_.needsWayOut = can.turns && can.forward != can.backward && left_ > 1;
      if (const std::optional<Path> leg = nextLeg()) {
        follow(*leg);
      } else if (probe_.needsWayOut && !deadEnd && !taken_[target_]) {
        deadEnd = target_;
        taken_[target_] = true;
      } else {
        return std::nullopt;
      }
    }
    return std::move(route_);
  }

 private:
  // A path that ends touching the pickup `target_`, which it chooses.
  std::optional<Path> nextLeg() {
    std::optional<Path> leg = legWithRoom();
    while (!leg && plan_.refine(kSealingSide * probe_.track.hull.innerRadius())) leg = legWithRoom();
    if (!leg) plan_.requireFine();
    return leg ? leg : legThroughGaps();
  }

  const Pose& here() const { return route_.back().pose; }

  // The nearest pickup left, within `reach` (m) of a point, for which `accept(pickup)` holds.
  template <class Accept>
  bool chooseTarget(const Vec2& point, double reach, Accept&& accept) {
    near_.clear();
    const auto due = std::ranges::find_if(order_, [&](std::uint32_t i) { return !taken_[i]; });
    pickups_.tree.search(Rect::around(point, reach), [&](std::uint32_t index) {
      probe_.effort.spend(1);
      if (due != order_.end() && index != *due) return;
      const Pickup& pickup = pickups_.items[index];
      const double distance = length(pickup.center - point) - pickup.radius;
      if (!taken_[index] && distance <= reach) near_.emplace_back(distance, index);
    });
    std::sort(near_.begin(), near_.end());
    return std::ranges::any_of(near_, [&](const auto& entry) {
      target_ = entry.second;
      return accept(target());
    });
  }

  const Pickup& target() const { return pickups_.items[target_]; }

  // Seeds the flood from the nearest place straight ahead or behind where the kart can turn freely.
  std::optional<Pose> seedRoomyCells() {
    flood_.restart(Flood::Through::Roomy);
    for (int i = 0; i <= 2 * kExitSteps; ++i) {
      const int steps = i % 2 == 1 ? (i + 1) / 2 : -i / 2;
      const Pose exit = here().ahead(steps * kExitStep * room_);
      const std::uint32_t leaf = plan_.leafAt(exit.position);
      const double clearance = probe_.clearance(exit.position, 2 * room_ + 2 * plan_.cells[leaf].radius());
      if (clearance < room_ || !probe_.canFollow(here(), exit)) continue;
      bool seeded = false;
      plan_.searchAround(leaf, [&](std::uint32_t other) {
        const FloorPlan::Cell& cell = plan_.cells[other];
        const double distance = length(cell.center - exit.position);
        if (!plan_.isRoomyBetween(clearance, cell.clearance, distance)) return;
        flood_.offer(other, 1.5 * distance);
        seeded = true;
      });
      if (seeded) return exit;
    }
    return std::nullopt;
  }

  // The quick search, which takes the kart for the disc that it needs to turn in.
  std::optional<Path> legWithRoom() {
    if (!probe_.abilities.steers()) return std::nullopt;
    const std::optional<Pose> exit = seedRoomyCells();
    if (!exit) return std::nullopt;
    for (std::uint32_t leaf = flood_.next(); leaf != Flood::kNone; leaf = flood_.next()) {
      const FloorPlan::Cell& cell = plan_.cells[leaf];
      const auto isInSight = [&](const Pickup& pickup) {
        return probe_.approach({cell.center, 0}, pickup).has_value();
      };
      if (!chooseTarget(cell.center, std::min(cell.radius(), 2 * room_) + room_, isInSight)) continue;

      Path leg = pathThroughCells(*exit, leaf);
      if (const auto last = probe_.approach(leg.back(), target())) {
        leg.push_back(*last);
        return leg;
      }
    }
    return std::nullopt;
  }

  Path pathThroughCells(const Pose& exit, std::uint32_t leaf) const {
    std::vector<Vec2> centers;
    for (; leaf != Flood::kNone; leaf = flood_.cameFrom(leaf)) centers.push_back(plan_.cells[leaf].center);
    Path path{here(), exit};
    for (auto center = centers.rbegin(); center != centers.rend(); ++center) {
      for (const Pose& pose : probe_.arrivals(path.back(), *center)) {
        if (distanceBetween(path.back(), pose) < 0 && probe_.abilities.forward) continue;
        if (!probe_.abilities.drives(distanceBetween(path.back(), pose))) continue;
        path.push_back(pose);
        break;
      }
    }
    return path;
  }

  // Chooses the nearest pickup that the kart might reach. False proves that it can reach none.
  bool chooseTargetThroughGaps() {
    flood_.restartAt(here().position);
    for (std::uint32_t leaf = flood_.next(); leaf != Flood::kNone; leaf = flood_.next()) {
      const FloorPlan::Cell& cell = plan_.cells[leaf];
      if (chooseTarget(cell.center, cell.radius() + room_, [](const Pickup&) { return true; })) return true;
    }
    return false;
  }

  // Searches for a way and for a proof that there is none take turns, each finer or longer than the last.
  std::optional<Path> legThroughGaps() {
    const double step = std::max(probe_.track.hull.innerRadius() / 2, room_ / 8);
    if (!probe_.abilities.steers()) {
      // It has only one line or one spot, which the finest search covers.
      if (!chooseTargetThroughGaps()) return std::nullopt;
      return squeezeTo(target(), here(), kAttempts.back().step * step, kAttempts.back().mostPoses, flood_);
    }
    for (const Attempt& attempt : kAttempts) {
      plan_.refine(attempt.cellSide * probe_.track.hull.innerRadius());
      if (!chooseTargetThroughGaps()) break;
      if (auto leg = squeezeTo(target(), here(), attempt.step * step, attempt.mostPoses, flood_)) return leg;
      if (attempt.boxSide > 0 && isWalledIn(target(), here().position, attempt.boxSide * step, flood_)) break;
    }
    return std::nullopt;
  }

  void follow(Path leg) {
    const double slack = probe_.slack(leg.back().position, target());
    const bool anyLastHeading = slack > 0 && probe_.clearance(leg.back().position, room_) >= room_;
    for (const double margin : {kComfort, kComfort / 8})
      leg = shortened(leg, margin * room_ + probe_.margin, anyLastHeading, probe_);
    for (const Pose& pose : leg) {
      if (pose != here()) route_.push_back({pose});
    }
    route_.back().slack = std::min(route_.back().slack, slack);
    taken_[target_] = true;
    --left_;
  }

  Probe& probe_;
  std::vector<std::uint32_t> order_;
  const Pickups& pickups_ = probe_.track.pickups;
  double room_ = probe_.turningRoom;  // m
  FloorPlan plan_{probe_};
  Flood flood_{plan_};
  std::size_t left_ = pickups_.items.size();
  std::vector<bool> taken_ = std::vector<bool>(left_);
  std::uint32_t target_ = 0;
  std::vector<std::pair<double, std::uint32_t>> near_;
  Route route_{Waypoint{probe_.track.start}};
};

}  // namespace

std::optional<Route> planRoute(const Track& track, Abilities abilities, bool shortest) {
  if (track.pickups.items.empty()) return Route{{track.start}};
  return planWith(track, abilities, [&](Probe& probe) {
    return Planner(probe, shortest ? shortestOrder(probe) : std::vector<std::uint32_t>()).run();
  });
}

}  // namespace carom::kart
