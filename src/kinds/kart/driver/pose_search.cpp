#include "kinds/kart/driver/pose_search.hpp"

#include <unordered_map>

#include "base/math/trig.hpp"
#include "kinds/kart/driver/best_first.hpp"

namespace carom::kart {
namespace {

constexpr double kChangeCost = 0.7;     // turning rooms, for each stop between driving and turning
constexpr double kLaneLookahead = 2.5;  // turning rooms

// The centre line of a gap that the kart fits through but cannot turn in. A gap barely wider than the kart
// can be driven along this line alone, which a search in fixed steps would never happen on.
struct Lane {
  Pose middle;       // in the gap's narrowest place, facing along it either way
  std::uint64_t id;  // the same for gaps in one line; above kStartLane
};

constexpr std::uint64_t kNoLane = 0;
constexpr std::uint64_t kStartLane = 1;  // the line on which a search begins

struct Nearest {
  Footprint footprint;
  Vec2 point;
};

// The nearest obstacle within reach, leaving out those that lie toward `notToward`.
std::optional<Nearest> nearestPiece(const Vec2& point, const Vec2& notToward, Probe& probe) {
  const Scene& scene = probe.track.scene;
  std::optional<Nearest> nearest;
  double least = 2 * probe.turningRoom;
  scene.tree.search(Rect::around(point, least), [&](std::uint32_t piece) {
    probe.effort.spend(2);
    const Vec2 foot = nearestOnOutline(scene.footprint(piece), point);
    if (length(foot - point) >= least || dot(foot - point, notToward) > 0) return;
    least = length(foot - point);
    nearest = {scene.footprint(piece), foot};
  });
  return nearest;
}

// The shortest line between two footprints that are apart has a corner at one end.
std::pair<Vec2, Vec2> shortestLink(Footprint a, Footprint b) {
  std::pair link{a[0].point, b[0].point};
  for (int side = 0; side < 2; ++side, std::swap(a, b)) {
    for (const Corner& corner : a) {
      const Vec2 foot = nearestOnOutline(b, corner.point);
      if (length(foot - corner.point) < length(link.second - link.first)) link = {corner.point, foot};
    }
  }
  return link;
}

// The lane between the obstacles to either side of a point, if there is one.
std::optional<Lane> laneNear(const Vec2& point, Probe& probe) {
  const auto one = nearestPiece(point, {0, 0}, probe);
  if (!one) return std::nullopt;
  const auto other = nearestPiece(point, one->point - point, probe);
  if (!other) return std::nullopt;

  const auto [a, b] = shortestLink(one->footprint, other->footprint);
  const double width = length(b - a);
  if (width <= 2 * probe.track.hull.half.y || width >= 2 * probe.turningRoom) return std::nullopt;

  const double across = arcTan2Deg(b.y - a.y, b.x - a.x);
  const Pose middle{(a + b) / 2.0, wrappedDeg(2 * (across + 90)) / 2};
  const double offset = cross(directionDeg(middle.headingDeg), middle.position);
  const std::uint64_t id =
      mixed(mixed(0, std::round(middle.headingDeg * 1e3)), std::round(offset / probe.margin));
  return Lane{middle, id | 2U};
}

class Squeeze {
 public:
  Squeeze(const Pickup& pickup, double step, Flood& guide) : pickup_(pickup), step_(step), guide_(guide) {
    // A cell from which only some headings touch the pickup may be behind a wall, so it is a last resort.
    guide_.restart(Flood::Through::Unblocked);
    const double sureWithin = probe_.slack(pickup_.center, pickup_);
    plan_.search(Rect::around(pickup_.center, pickup_.radius + room_), [&](std::uint32_t leaf) {
      const FloorPlan::Cell& cell = plan_.cells[leaf];
      const double distance = length(cell.center - pickup_.center);
      if (plan_.isBlocked(cell) || distance > pickup_.radius + room_ + cell.radius()) return;
      const bool isSure = distance <= sureWithin || leaf == plan_.leafAt(pickup_.center);
      guide_.offer(leaf, isSure ? distance : distance + kUnsureSeedCost * room_);
    });
  }

  std::optional<Path> from(const Pose& start, std::size_t mostPoses) {
    add({start, 0, kStartLane, Move::None}, 0);
    std::optional<Pose> last;
    const auto end = nodes_.run(mostPoses, [&](std::uint32_t index) {
      probe_.effort.spend(5 * Effort::kStep);
      const Pose pose = nodes_[index].pose;
      if (length(pickup_.center - pose.position) < pickup_.radius + 2 * room_)
        last = probe_.approach(pose, pickup_);
      if (!last) tryMoves(index, strideAt(pose.position));
      return last.has_value();
    });
    if (!end || !last) return std::nullopt;
    Path path{start};
    for (const Node& node : nodes_.wayTo(*end)) path.push_back(node.pose);
    path.push_back(*last);
    return path;
  }

 private:
  enum class Move : std::uint8_t { None, Forward, Backward, Left, Right };

  struct Node {
    Pose pose;
    double cost;  // m
    std::uint64_t lane;
    Move move;
  };

  double costLeft(const Vec2& point) {
    const std::uint32_t leaf = plan_.leafAt(point);
    const double cost = guide_.costOf(leaf);
    if (cost == kInfinity || !plan_.cells[0].rect().meets(Rect::around(point, 0))) return kInfinity;
    const std::uint32_t onward = guide_.cameFrom(leaf);
    const Vec2 center = plan_.cells[leaf].center;
    const Vec2 toward = onward == Flood::kNone ? pickup_.center : plan_.cells[onward].center;
    return cost + length(toward - point) - length(toward - center);
  }

  // The step, doubled for as long as that stays clear of the obstacles and the pickup.
  double strideAt(const Vec2& point) const {
    const FloorPlan::Cell& cell = plan_.cells[plan_.leafAt(point)];
    const double open = std::min(cell.clearance - length(point - cell.center),
                                 length(point - pickup_.center) - pickup_.radius) -
                        room_;
    double stride = step_;
    while (2 * stride <= open) stride *= 2;
    return stride;
  }

  // Of the poses in one bin, the search keeps the first. A full stride always leaves its bin.
  std::uint64_t binOf(const Pose& pose, std::uint64_t lane) const {
    const double side = 0.7 * strideAt(pose.position);
    std::uint64_t bin = mixed(mixed(lane, side), std::round(pose.headingDeg / turnStep_));
    bin = mixed(bin, std::floor(pose.position.x / side));
    return mixed(bin, std::floor(pose.position.y / side));
  }

  bool isNew(const Pose& pose, std::uint64_t lane) const { return nodes_.isFree(binOf(pose, lane)); }

  void add(const Node& node, std::uint32_t parent) {
    const double left = costLeft(node.pose.position);
    if (left == kInfinity) return;
    if (!nodes_.claim(binOf(node.pose, node.lane)) && !probe_.touches(node.pose, pickup_)) return;
    nodes_.offer(node, parent, node.cost + kGreed * left);
  }

  Node after(std::uint32_t parent, const Pose& pose, std::uint64_t lane) const {
    const Node& from = nodes_[parent];
    const double turn = turnBetween(from.pose, pose);
    const double distance = distanceBetween(from.pose, pose);
    const Move move = turn > 0       ? Move::Left
                      : turn < 0     ? Move::Right
                      : distance > 0 ? Move::Forward
                                     : Move::Backward;
    const double cost =
        std::abs(turn) * kRadiansPerDegree * room_ + (distance > 0 ? distance : -1.5 * distance);
    return {pose, from.cost + cost + (move == from.move ? 0 : kChangeCost * room_), lane, move};
  }

  void tryMoves(std::uint32_t index, double stride) {
    for (const double direction : {1.0, -1.0}) {
      tryDrive(index, direction * stride);
      tryTurn(index, direction, stride);
    }
    if (probe_.abilities.turns) tryLanes(index, stride);
  }

  void tryDrive(std::uint32_t index, double distance) {
    const Node node = nodes_[index];
    if (!isNew(node.pose.ahead(distance), node.lane)) return;
    const double share = probe_.freeShare(node.pose, distance);
    if (share > 0) add(after(index, node.pose.ahead(share * distance), node.lane), index);
  }

  // Turns to the next heading of the lattice, which is coarser in the open.
  void tryTurn(std::uint32_t index, double direction, double stride) {
    const Pose from = nodes_[index].pose;
    const double by = stride > step_ ? 15 : turnStep_;
    const double steps = std::floor(direction * from.headingDeg / by + 1e-6) + 1;
    const Pose to{from.position, wrappedDeg(direction * steps * by)};
    if (isNew(to, kNoLane) && probe_.canFollow(from, to)) add(after(index, to, kNoLane), index);
  }

  // Tries the lanes of the gaps that the guide leads through next.
  void tryLanes(std::uint32_t index, double stride) {
    const Vec2 point = nodes_[index].pose.position;
    std::uint64_t tried = nodes_[index].lane;
    for (std::uint32_t leaf = plan_.leafAt(point); leaf != Flood::kNone; leaf = guide_.cameFrom(leaf)) {
      const FloorPlan::Cell& cell = plan_.cells[leaf];
      if (length(cell.center - point) > kLaneLookahead * room_) break;
      probe_.effort.spend(2);
      if (plan_.isRoomy(cell)) continue;
      const auto [entry, isFirst] = lanes_.try_emplace(leaf);
      if (isFirst) entry->second = laneNear(cell.center, probe_);
      if (!entry->second || entry->second->id == tried) continue;
      tried = entry->second->id;
      tryJoining(index, *entry->second, stride);
    }
  }

  // Drives to where the heading crosses the lane, and turns into it.
  void tryJoining(std::uint32_t index, const Lane& lane, double stride) {
    const Pose from = nodes_[index].pose;
    const Vec2 along = directionDeg(lane.middle.headingDeg);
    const double offset = cross(along, lane.middle.position - from.position);
    const double closing = cross(along, directionDeg(from.headingDeg));
    if (std::abs(offset) >= stride * std::abs(closing)) return;

    const Pose crossing = from.ahead(offset / closing);
    for (const double heading : {lane.middle.headingDeg, wrappedDeg(lane.middle.headingDeg + 180)}) {
      const Pose joined{crossing.position, heading};
      if (!isNew(joined, lane.id) || !probe_.canFollow(crossing, joined) || !probe_.canFollow(from, crossing))
        continue;
      const std::uint32_t turn = nodes_.keep(after(index, crossing, kNoLane), index);
      add(after(turn, joined, lane.id), turn);
    }
  }

  const Pickup& pickup_;
  double step_;  // m
  Flood& guide_;
  const FloorPlan& plan_ = guide_.plan;
  Probe& probe_ = plan_.probe;
  double room_ = probe_.turningRoom;  // m
  // In degrees, for a multiple of 24 headings, so that walls at round angles can be followed.
  double turnStep_ = 15 / std::ceil(15 * kRadiansPerDegree * room_ / (1.5 * step_));
  BestFirst<Node> nodes_;
  std::unordered_map<std::uint32_t, std::optional<Lane>> lanes_;  // by leaf
};

}  // namespace

std::optional<Path> squeezeTo(const Pickup& pickup, const Pose& start, double step, std::size_t mostPoses,
                              Flood& guide) {
  return Squeeze(pickup, step, guide).from(start, mostPoses);
}

}  // namespace carom::kart
