#include "kinds/kart/driver/goals.hpp"

#include "base/math/trig.hpp"
#include "kinds/kart/gates.hpp"

namespace carom::kart {
namespace {

constexpr double kCutOff = 1e12;  // m; stands for the length of a way that does not exist

// How near (m) the kart's middle must come to the goal's nearest point.
double reachOf(const Goal& goal, const Track& track) {
  return goal.isGate ? 0 : track.pickups.items[goal.index].radius + track.hull.outerRadius();
}

// The length (m) of the flood's way from `from` to its source `to`, pulled taut.
double tautLength(const Vec2& from, const Vec2& to, Flood& flood) {
  const FloorPlan& plan = flood.plan;
  Probe& probe = plan.probe;
  const Hull slim{Vec2{1, 1} * (probe.track.hull.innerRadius() / 2), false};
  const auto sees = [&](const Vec2& a, const Vec2& b) {
    return probe.isClear({{a, arcTan2Deg(b.y - a.y, b.x - a.x)}, length(b - a), 0, 0}, slim, 1);
  };
  if (sees(from, to)) return length(to - from);
  std::uint32_t leaf = plan.leafAt(from);
  double least = flood.costOf(leaf);
  if (least == kInfinity) {
    plan.search(Rect::around(from, probe.turningRoom), [&](std::uint32_t other) {
      const double apart = length(plan.cells[other].center - from);
      if (apart >= least || flood.costOf(other) == kInfinity) return;
      least = apart;
      leaf = other;
    });
  }
  if (least == kInfinity) return kCutOff;
  std::vector<Vec2> points{from};
  for (; leaf != Flood::kNone; leaf = flood.cameFrom(leaf)) points.push_back(plan.cells[leaf].center);
  points.push_back(to);
  double total = 0;
  for (std::size_t at = 0, next = 1; next < points.size(); at = next++) {
    while (next + 1 < points.size() && sees(points[at], points[next + 1])) ++next;
    total += length(points[next] - points[at]);
  }
  return total;
}

// Held and Karp (1962). The last row and column of `apart` are the start's.
std::vector<std::uint32_t> shortestOpenTour(const std::vector<std::vector<double>>& apart) {
  const auto count = static_cast<std::uint32_t>(apart.size() - 1);
  struct Rest {
    double length = 0;
    std::uint32_t next = 0;
  };
  // For each set of places left, and each place to go on from.
  std::vector<std::vector<Rest>> best(1U << count, std::vector<Rest>(count + 1));
  for (std::uint32_t left = 1; left < best.size(); ++left) {
    for (std::uint32_t from = 0; from <= count; ++from) {
      best[left][from].length = kInfinity;
      for (std::uint32_t next = 0; next < count; ++next) {
        if ((left >> next & 1U) == 0) continue;
        const double length = apart[from][next] + best[left ^ (1U << next)][next].length;
        if (length < best[left][from].length) best[left][from] = {length, next};
      }
    }
  }
  std::vector<std::uint32_t> order;
  for (std::uint32_t left = (1U << count) - 1, at = count; left != 0; left ^= 1U << at)
    order.push_back(at = best[left][at].next);
  return order;
}

}  // namespace

Vec2 Goal::nearestTo(const Vec2& point, const Track& track) const {
  return isGate ? nearestOnGate(track.gates[index % track.gates.size()], point)
                : track.pickups.items[index].center;
}

void floodFrom(const Goal& goal, Flood& flood, std::vector<GateWay> barred) {
  const FloorPlan& plan = flood.plan;
  Probe& probe = plan.probe;
  const Track& track = probe.track;
  const double reach = reachOf(goal, track);
  const Gate* gate = goal.isGate ? &track.gates[goal.index % track.gates.size()] : nullptr;
  Rect area = Rect::around(gate ? gate->from : goal.nearestTo({}, track), reach);
  if (gate) area.include(Rect::around(gate->to, 0));
  flood.restart(Flood::Through::Unblocked, std::move(barred));
  plan.search(area, [&](std::uint32_t leaf) {
    const FloorPlan::Cell& cell = plan.cells[leaf];
    const Vec2 nearest = goal.nearestTo(cell.center, track);
    const double apart = length(nearest - cell.center);
    if (plan.isBlocked(cell) || apart > reach + cell.radius()) return;
    const bool isUnsure = flood.isBarred(cell.center, nearest) ||
                          (!gate && probe.sweeper.isHidden(track.pickups.items[goal.index], cell.center));
    flood.offer(leaf, apart + (isUnsure ? kUnsureSeedCost * probe.turningRoom : 0));
  });
}

std::vector<std::uint32_t> shortestOrder(Probe& probe) {
  FloorPlan plan(probe);
  while (plan.refine(kSealingSide * probe.track.hull.innerRadius())) {
  }
  Flood flood(plan);
  std::vector<Vec2> places;
  for (const Pickup& pickup : probe.track.pickups.items) places.push_back(pickup.center);
  places.push_back(probe.track.start.position);
  std::vector<std::vector<double>> apart(places.size(), std::vector<double>(places.size()));
  for (std::uint32_t to = 0; to + 1 < places.size(); ++to) {
    floodFrom({false, to}, flood);
    for (std::size_t from = to + 1; from < places.size(); ++from)
      apart[from][to] = apart[to][from] = tautLength(places[from], places[to], flood);
  }
  return shortestOpenTour(apart);
}

std::optional<Goal> GoalOrder::next() {
  last_ = pickupsLeft_ == 0 ? Goal{true, nextGate_} : nearest();
  if (last_ && last_->isGate) {
    ++nextGate_;
  } else if (last_) {
    --pickupsLeft_;
    taken_[last_->index] = true;
  }
  return last_;
}

std::optional<Goal> GoalOrder::nearest() {
  Probe& probe = flood_.plan.probe;
  if (last_) {
    floodFrom(*last_, flood_);
  } else {
    flood_.restartAt(track_.start.position);
  }
  for (std::uint32_t leaf = flood_.next(); leaf != Flood::kNone; leaf = flood_.next()) {
    const FloorPlan::Cell& cell = flood_.plan.cells[leaf];
    std::optional<Goal> found;
    double least = cell.radius();
    const auto offer = [&](const Goal& goal) {
      const double apart = length(goal.nearestTo(cell.center, track_) - cell.center) - reachOf(goal, track_);
      if (apart >= least) return;
      least = apart;
      found = goal;
    };
    track_.pickups.tree.search(
        Rect::around(cell.center, cell.radius() + probe.turningRoom), [&](std::uint32_t pickup) {
          probe.effort.spend(1);
          if (order_.empty() ? !taken_[pickup] : pickup == order_[order_.size() - pickupsLeft_])
            offer({false, pickup});
        });
    if (hasGatesLeft()) offer({true, nextGate_});
    if (found) return found;
  }
  return std::nullopt;
}

}  // namespace carom::kart
