#include "kinds/kart/driver/floor_plan.hpp"

#include "base/error.hpp"

namespace carom::kart {
namespace {

constexpr std::size_t kMostCells = 4'000'000;
constexpr std::size_t kPlentyOfCells = 100'000;  // beyond this, refining waits until it is needed
constexpr double kUsualSide = 0.9;               // turning rooms
constexpr double kAmpleClearance = 2;            // turning rooms
constexpr double kBorder = 4;                    // turning rooms of floor around everything
constexpr double kDoubtfulWeight = 20;           // of a cell whose centre is too tight for the kart

}  // namespace

FloorPlan::FloorPlan(Probe& itsProbe) : probe(itsProbe) {
  const Track& track = probe.track;
  Rect bounds = track.scene.tree.bounds();
  bounds.include(track.pickups.tree.bounds());
  bounds.include(Rect::around(track.start.position, 0));
  for (const Gate& gate : track.gates) {
    for (const Vec2& end : {gate.from, gate.to}) bounds.include(Rect::around(end, 0));
  }
  const Vec2 size = bounds.high - bounds.low;

  const double usualSide = kUsualSide * probe.turningRoom;
  side_ = usualSide;
  while (side_ < std::max(size.x, size.y) + 2 * kBorder * probe.turningRoom) side_ *= 2;
  addCell(bounds.center(), side_ / 2, kInfinity, doubtful_);
  while (cells.size() < kPlentyOfCells && refine(usualSide)) {
  }
}

void FloorPlan::addCell(const Vec2& center, double half, double mostClearance,
                        std::vector<std::uint32_t>& doubtful) {
  const double room = probe.turningRoom;
  Cell cell{center, half, 0};
  cell.clearance = probe.clearance(center, std::min(mostClearance, kAmpleClearance * room + cell.radius()));
  bool inDoubt = !isBlocked(cell) && cell.clearance - cell.radius() < room;

  // Small cells let a flood meet the pickups in order of distance, and keep to one side of a gate.
  if (!inDoubt && half > room) {
    for (const Gate& gate : probe.track.gates)
      inDoubt = inDoubt || length(nearestOnGate(gate, center) - center) <= cell.radius();
    const Pickups& pickups = probe.track.pickups;
    pickups.tree.search(cell.rect(), [&](std::uint32_t pickup) {
      probe.effort.spend(1);
      inDoubt = inDoubt || cell.rect().meets(Rect::around(pickups.items[pickup].center, 0));
    });
  }
  if (inDoubt) doubtful.push_back(static_cast<std::uint32_t>(cells.size()));
  cells.push_back(cell);
}

bool FloorPlan::refine(double leastSide) {
  if (side_ <= leastSide || doubtful_.empty() || cells.size() + 4 * doubtful_.size() > kMostCells)
    return false;
  std::vector<std::uint32_t> doubtful;
  for (const std::uint32_t index : doubtful_) {
    cells[index].firstChild = static_cast<std::uint32_t>(cells.size());
    const Cell parent = cells[index];
    const double half = parent.half / 2;
    const double mostClearance = std::max(parent.clearance, 0.0) + parent.radius() / 2;
    for (const double y : {-half, half}) {
      for (const double x : {-half, half}) addCell(parent.center + Vec2{x, y}, half, mostClearance, doubtful);
    }
  }
  doubtful_ = std::move(doubtful);
  side_ /= 2;
  return true;
}

void FloorPlan::requireFine() const {
  if (doubtful_.empty() || side_ <= kUsualSide * probe.turningRoom) return;
  throw BadValue("driver",
                 "is auto, but the level has too much detail to map for a kart of this size; about as "
                 "much as a maze of 400 x 400 cells, each two karts long, is allowed");
}

std::uint32_t FloorPlan::leafAt(const Vec2& point) const {
  std::uint32_t index = 0;
  while (cells[index].firstChild != 0) {
    const Cell& cell = cells[index];
    index = cell.firstChild + (point.x >= cell.center.x ? 1 : 0) + (point.y >= cell.center.y ? 2 : 0);
  }
  return index;
}

// Each point has an empty disc around it, and the way between is narrowest where the two circles cross.
bool FloorPlan::isRoomyBetween(double clearanceA, double clearanceB, double distance) const {
  const double room = probe.turningRoom;
  if (clearanceA < room || clearanceB < room) return false;
  return std::sqrt(square(clearanceA) - square(room)) + std::sqrt(square(clearanceB) - square(room)) >=
         distance;
}

bool Flood::isBarred(const Vec2& from, const Vec2& to) const {
  return std::ranges::any_of(barred_, [&](const GateWay& way) { return way.isTaken(from, to); });
}

void Flood::restart(Through through, std::vector<GateWay> barred) {
  through_ = through;
  barred_ = std::move(barred);
  for (const std::uint32_t leaf : marked_) marks_[leaf] = {};
  marked_.clear();
  open_ = {};
  marks_.resize(plan.cells.size());
}

void Flood::restartAt(const Vec2& point) {
  restart(Through::Unblocked);
  offer(plan.leafAt(point), 0);
}

void Flood::offer(std::uint32_t leaf, double cost, std::uint32_t from) {
  Mark& mark = marks_[leaf];
  if (cost >= mark.cost) return;
  if (mark.cost == kInfinity) marked_.push_back(leaf);
  mark = {cost, from};
  open_.emplace(cost, leaf);
}

double Flood::weight(const FloorPlan::Cell& cell) const {
  if (cell.clearance < plan.probe.track.hull.innerRadius()) return kDoubtfulWeight;
  return 1 + std::min(square(plan.probe.turningRoom / cell.clearance), kDoubtfulWeight / 2);
}

std::uint32_t Flood::next() {
  while (!open_.empty()) {
    const std::uint32_t leaf = open_.top().second;
    open_.pop();
    if (marks_[leaf].settled) continue;
    marks_[leaf].settled = true;
    plan.probe.effort.spend(2 * Effort::kStep);

    const FloorPlan::Cell& here = plan.cells[leaf];
    plan.searchAround(leaf, [&](std::uint32_t other) {
      const FloorPlan::Cell& there = plan.cells[other];
      if (marks_[other].settled || plan.isBlocked(there) || isBarred(there.center, here.center)) return;
      const double distance = length(there.center - here.center);
      if (through_ == Through::Roomy && !plan.isRoomyBetween(here.clearance, there.clearance, distance))
        return;
      offer(other, marks_[leaf].cost + distance * (weight(here) + weight(there)) / 2, leaf);
    });
    return leaf;
  }
  return kNone;
}

double Flood::costOf(std::uint32_t leaf) {
  if (plan.isBlocked(plan.cells[leaf])) return kInfinity;
  while (!marks_[leaf].settled && next() != kNone) {
  }
  return marks_[leaf].cost;
}

}  // namespace carom::kart
