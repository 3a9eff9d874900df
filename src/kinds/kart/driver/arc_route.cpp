// The moves of a bicycle, and of any kart that has gates to cross. Each search goes through two goals and
// keeps the way to the first, so that it arrives well placed.
#include <algorithm>
#include <array>

#include "base/math/trig.hpp"
#include "kinds/kart/driver/best_first.hpp"
#include "kinds/kart/driver/goals.hpp"
#include "kinds/kart/driver/route.hpp"
#include "kinds/kart/gates.hpp"
#include "kinds/kart/vehicle.hpp"

namespace carom::kart {
namespace {

constexpr double kGripUsed = 0.998;  // so that rounding never makes it run wide
constexpr double kStopCost = 4;      // outer radii
constexpr double kSteerCost = 0.3;   // steps, for any change of steering

struct Lattice {
  double step;  // of the coarsest; no round number, so that moves do not end exactly on a gate
  double headingDeg;
  std::size_t mostPoses;
};
constexpr std::array<Lattice, 3> kLattices{{{1.013, 10, 150'000}, {0.417, 5, 300'000}, {0.151, 2, 600'000}}};

class ArcSearch {
 public:
  // The first gate is not crossed in the way `shunned`, unless that is 0.
  ArcSearch(const Handling& handling, const FloorPlan& plan, double shunned)
      : handling_(handling), plan_(plan), shunned_(shunned) {}

  double firstWay() const { return firstWay_; }  // across the first gate; 0 until it has come there

  std::optional<std::vector<Move>> run(bool shortest, double maxTime) {
    GoalOrder order(plan_, shortest);
    std::vector<Move> moves;
    for (double leastTime = 0; leastTime <= maxTime; goals_.erase(goals_.begin())) {
      while (goals_.size() < 2 && !order.done()) {
        const std::optional<Goal> goal = order.next();
        if (!goal) return std::nullopt;
        goals_.push_back(*goal);
      }
      if (goals_.empty()) break;
      const std::size_t before = moves.size();
      if (!extend(moves)) return std::nullopt;
      for (const Move& move : std::span(moves).subspan(before))
        leastTime += move.length > 0 ? move.length / topSpeedOn(move, handling_) : 0;
    }
    return moves;
  }

 private:
  struct Node {
    Pose pose;
    LapCounter gates;
    Move move{};              // that led here
    bool onStartLine = true;  // where it may be flush with a wall
    std::uint32_t reached = 0;
    double cost = 0;  // m
  };

  // Adds the moves to the first goal. False if there is no way.
  bool extend(std::vector<Move>& moves) {
    if (hasPassed(here_, goals_[0])) return true;
    guide(here_);
    between_.reset();
    std::optional<std::uint32_t> end;
    for (const Lattice& lattice : kLattices) {
      if (!end && between_ != kInfinity) end = search(lattice);
    }
    if (!end || between_ == kInfinity) return false;
    for (const Node& node : nodes_.wayTo(*end)) {
      moves.push_back(node.move);
      here_ = {node.pose, node.gates, node.move, node.onStartLine};
      if (node.reached > 0) break;
    }
    return true;
  }

  std::optional<std::uint32_t> search(const Lattice& lattice) {
    const double wide = tightest_ > 0 ? std::min(0.2 / tightest_, 4 * radius_) : 0;
    step_ = lattice.step * std::max(std::min(radius_, 0.6 / tightest_), wide);
    const std::vector<Move> moves = movesOf(lattice);
    nodes_.clear();
    nodes_.offer(here_, 0, 0);
    return nodes_.run(lattice.mostPoses, [&](std::uint32_t index) {
      if (between_ == kInfinity || nodes_[index].reached == goals_.size()) return true;
      if (!nodes_.claim(cellOf(nodes_[index], lattice))) return false;
      for (const Move& move : moves) {
        if (mayFollow(nodes_[index].move, move)) tryMove(index, move);
      }
      return false;
    });
  }

  std::vector<Move> movesOf(const Lattice& lattice) const {
    std::vector<Move> moves;
    for (const double direction : {1, -1}) {
      if (!probe_.abilities.drives(direction)) continue;
      moves.push_back({direction, 0, step_});
      for (const double share : {1.0, -1.0, 0.4, -0.4, 0.1, -0.1}) {
        if (tightest_ > 0 && (direction > 0 || std::abs(share) == 1))
          moves.push_back({direction, share * tightest_, step_});
      }
    }
    for (const double turn : {1.5, -1.5}) {
      if (onSpot_ && tightest_ > 0) moves.push_back({.turnDeg = turn * lattice.headingDeg});
    }
    return moves;
  }

  // A kart that turns by the second keeps to an arc only at a steady speed, so it cannot start or stop on
  // one.
  bool mayFollow(const Move& last, const Move& move) const {
    return !onSpot_ || last.direction == move.direction || (last.curvature == 0 && move.curvature == 0);
  }

  Motion motionOf(const Pose& from, const Move& move) const {
    if (move.direction == 0) return {from, 0, 0, move.turnDeg / step_};
    return Motion::arc(from, move.direction, move.curvature,
                       onSpot_ ? Vec2{1, 0} : courseOnCurve(handling_, move.curvature));
  }

  std::uint64_t cellOf(const Node& node, const Lattice& lattice) const {
    std::uint64_t hash = mixed(mixed(0, node.reached), node.move.direction);
    hash = mixed(mixed(hash, static_cast<double>(node.gates.passed())), node.gates.lastPassed().way);
    if (onSpot_) hash = mixed(hash, node.move.curvature == 0 ? 0 : 1);
    for (const double coordinate : {node.pose.position.x, node.pose.position.y})
      hash = mixed(hash, std::floor(coordinate / (0.7 * step_)));
    return mixed(hash, std::round(node.pose.headingDeg / lattice.headingDeg));
  }

  void tryMove(std::uint32_t from, const Move& move) {
    Node node = nodes_[from];
    const Motion motion = motionOf(node.pose, move);
    node.pose = motion.poseAt(step_);
    node.cost += costOf(node.move, move);
    node.move = move;
    node.onStartLine &= motion.turnRate() == 0;
    if (!probe_.isClear(motion, node.onStartLine ? track_.hull : track_.hull.grownBy(probe_.margin), step_))
      return;
    if (!keepsToCourse(node.gates, motion)) return;
    const Goal& goal = goals_[node.reached];
    if (goal.isGate ? hasPassed(node, goal) : probe_.reaches(motion, track_.pickups.items[goal.index], step_))
      ++node.reached;
    const double left = wayLeft(node);
    if (left != kInfinity) nodes_.offer(node, from, node.cost + kGreed * left);
  }

  double costOf(const Move& last, const Move& move) const {
    const double stop = last.direction != 0 && last.direction != move.direction ? kStopCost * radius_ : 0;
    if (move.direction == 0) return stop + 2 * radius_ * std::abs(move.turnDeg) * kRadiansPerDegree;
    const double fastest = std::max(handling_.maxSpeed, handling_.maxReverse);
    const double slowness = std::min(std::sqrt(fastest / topSpeedOn(move, handling_)), 2.0);
    const double reversing = move.direction < 0 && probe_.abilities.forward ? 1 : 0;
    return stop + step_ * (slowness + reversing + (last.curvature != move.curvature ? kSteerCost : 0));
  }

  static bool hasPassed(const Node& node, const Goal& goal) {
    return goal.isGate && node.gates.passed() > goal.index;
  }

  // False if the move loses a gate, or passes so near to the end of one that rounding could miss it.
  bool keepsToCourse(LapCounter& gates, const Motion& motion) {
    for (double t = 0;;) {
      const std::size_t before = gates.passed();
      const std::optional<double> at = gates.follow(motion, {t, step_}, probe_.effort);
      if (!at) return !gates.isTurnedBack();
      t = *at;
      const auto [gate, way] = gates.lastPassed();
      const Vec2 point = motion.placementAt(t).position;
      const double inset = std::min(0.01 * length(gate->to - gate->from), 0.1 * radius_);
      if (gates.passed() < before || std::min(length(point - gate->from), length(point - gate->to)) < inset)
        return false;
      if (before == 0 && way == shunned_) return false;
    }
  }

  // Floods the floor from a node's next goal, by the ways that are open to it.
  void guide(const Node& node) {
    std::vector<GateWay> barred = node.gates.setbacks();
    if (node.gates.passed() == 0 && shunned_ != 0) barred.push_back({track_.gates.data(), shunned_});
    if (node.gates.passed() == 1) firstWay_ = node.gates.lastPassed().way;
    floodFrom(goals_[node.reached], floods_[node.reached], std::move(barred));
  }

  // The way on from the first goal is measured where that is first reached. Until then it counts for nothing.
  double wayLeft(const Node& node) {
    if (node.reached == goals_.size()) return -between_.value_or(0);
    if (node.reached == 0) return wayTo(0, node.pose.position);
    if (!between_) guide(node);
    const double way = hasPassed(node, goals_[1]) ? 0 : wayTo(1, node.pose.position);
    if (!between_) between_ = way;
    return way == kInfinity ? way : way - *between_;
  }

  double wayTo(std::size_t goal, const Vec2& point) {
    const Vec2 toward = goals_[goal].nearestTo(point, track_) - point;
    const double direct = length(toward);
    double least = kInfinity;
    plan_.searchAround(plan_.leafAt(point), [&](std::uint32_t leaf) {
      const Vec2 center = plan_.cells[leaf].center;
      if (!floods_[goal].isBarred(point, center))
        least = std::min(least, floods_[goal].costOf(leaf) + length(center - point));
    });
    probe_.effort.spend(2 * Effort::kStep);
    if (least == kInfinity) return least;
    // The plan's large cells make a poor guide across open floor. A far longer flood means a mere slit.
    const bool inSight =
        least < 2 * direct + 8 * radius_ && !floods_[goal].isBarred(point, point + toward) &&
        (direct == 0 || castRay(track_.scene, point, toward / direct, direct, 4 * radius_) == direct);
    return inSight || track_.scene.pieces.empty() ? direct : std::max(least, direct);
  }

  const Handling& handling_;
  const FloorPlan& plan_;
  double shunned_;
  Probe& probe_ = plan_.probe;
  const Track& track_ = probe_.track;
  bool onSpot_ = handling_.steering == Handling::kSpot;
  double radius_ = track_.hull.outerRadius();  // m
  double tightest_ = onSpot_                 ? (probe_.abilities.turns ? 0.5 / radius_ : 0)
                     : handling_.grip == 0.0 ? 0
                                             : curvatureAtSteer(handling_, 1);  // 1/m
  std::array<Flood, 2> floods_{Flood(plan_), Flood(plan_)};
  double firstWay_ = 0;
  Node here_{track_.start, {track_.gates, track_.laps}};
  std::vector<Goal> goals_;
  double step_ = 0;                // m
  std::optional<double> between_;  // m
  BestFirst<Node> nodes_;
};

}  // namespace

double topSpeedOn(const Move& move, const Handling& handling) {
  const double top = handling.topSpeed(move.direction);
  const double bend = std::abs(move.curvature);
  if (bend == 0) return top;
  if (handling.steering == Handling::kSpot)
    return std::min(top, handling.turnRateDeg * kRadiansPerDegree / bend);
  return handling.grip ? std::min(top, std::sqrt(kGripUsed * *handling.grip / bend)) : top;
}

std::optional<std::vector<Move>> planArcs(const Track& track, const Handling& handling, bool shortest,
                                          double maxTime) {
  return planWith(track, Abilities::of(handling), [&](Probe& probe) {
    FloorPlan plan(probe);
    while (plan.refine(kSealingSide * track.hull.innerRadius())) {
    }
    plan.requireFine();
    ArcSearch search(handling, plan, 0);
    auto moves = search.run(shortest, maxTime);
    if (moves || search.firstWay() == 0) return moves;
    // The nearest way to the first gate may have been the wrong way round.
    return ArcSearch(handling, plan, search.firstWay()).run(shortest, maxTime);
  });
}

}  // namespace carom::kart
