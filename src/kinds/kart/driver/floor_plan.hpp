#pragma once
// The floor as square cells that know their distance from the obstacles: large in the open and in solids,
// small where it is in doubt whether the kart fits.

#include <cstdint>
#include <functional>
#include <numbers>
#include <queue>
#include <vector>

#include "kinds/kart/driver/probe.hpp"
#include "kinds/kart/gates.hpp"

namespace carom::kart {

class FloorPlan {
 public:
  struct Cell {
    Vec2 center;                   // m
    double half;                   // m; half its side
    double clearance;              // m, at its centre; cut off where there is plenty
    std::uint32_t firstChild = 0;  // of four; 0 for a leaf

    double radius() const { return half * std::numbers::sqrt2; }
    Rect rect() const { return Rect::around(center, half); }
  };

  explicit FloorPlan(Probe& itsProbe);

  // Halves the cells in doubt, unless they are down to `leastSide` (m) or too many. True if it did.
  bool refine(double leastSide);

  // Throws BadValue if its smallest cells are still too large to show an ordinary way through.
  void requireFine() const;

  std::uint32_t leafAt(const Vec2& point) const;

  // Whether the kart can turn freely at the cell's centre.
  bool isRoomy(const Cell& cell) const { return cell.clearance >= probe.turningRoom; }

  // Whether the kart's middle is certain to be nowhere in the cell.
  bool isBlocked(const Cell& cell) const {
    return cell.clearance + cell.radius() < probe.track.hull.innerRadius();
  }

  // Whether it can turn freely anywhere between two points with those clearances.
  bool isRoomyBetween(double clearanceA, double clearanceB, double distance) const;

  // Calls `found(index)` for each leaf that meets `area`.
  template <class Found>
  void search(const Rect& area, Found&& found, std::uint32_t below = 0) const {
    const Cell& cell = cells[below];
    if (cell.firstChild == 0) return found(below);
    for (std::uint32_t quarter = 0; quarter < 4; ++quarter) {
      const bool inX = (quarter & 1) != 0 ? area.high.x >= cell.center.x : area.low.x <= cell.center.x;
      const bool inY = (quarter & 2) != 0 ? area.high.y >= cell.center.y : area.low.y <= cell.center.y;
      if (inX && inY) search(area, found, cell.firstChild + quarter);
    }
  }

  // The same for a leaf and those that touch it.
  template <class Found>
  void searchAround(std::uint32_t leaf, Found&& found) const {
    search(Rect::around(cells[leaf].center, cells[leaf].half + side_ / 4), found);
  }

  Probe& probe;
  std::vector<Cell> cells;

 private:
  void addCell(const Vec2& center, double half, double mostClearance, std::vector<std::uint32_t>& doubtful);

  std::vector<std::uint32_t> doubtful_;
  double side_;  // m, of the smallest cells
};

inline constexpr double kUnsureSeedCost = 1e3;  // turning rooms, for a seed that may be behind a wall

// Dijkstra's search over a plan's leaves, taken only as far as it is asked. Its costs are metres, weighted
// to keep away from obstacles. A refined plan needs a restart.
class Flood {
 public:
  enum class Through {
    Roomy,      // only where the kart can turn freely, so every way found can be driven
    Unblocked,  // wherever the kart might fit, so a place that is not found cannot be reached
  };
  static constexpr std::uint32_t kNone = UINT32_MAX;

  explicit Flood(const FloorPlan& over) : plan(over) {}

  // A flood that has `barred` ways is one toward its seeds, for a kart that may not take those ways.
  void restart(Through through, std::vector<GateWay> barred = {});
  void restartAt(const Vec2& point);  // through wherever the kart might fit
  bool isBarred(const Vec2& from, const Vec2& to) const;
  void offer(std::uint32_t leaf, double cost, std::uint32_t from = kNone);  // from nowhere, it is a seed

  std::uint32_t next();  // the cheapest leaf not yet settled, or kNone

  double costOf(std::uint32_t leaf);  // infinite if it is cut off
  std::uint32_t cameFrom(std::uint32_t leaf) const { return marks_[leaf].from; }

  const FloorPlan& plan;

 private:
  struct Mark {
    double cost = kInfinity;
    std::uint32_t from = kNone;
    bool settled = false;
  };

  double weight(const FloorPlan::Cell& cell) const;

  Through through_ = Through::Roomy;
  std::vector<GateWay> barred_;
  std::vector<Mark> marks_;
  std::vector<std::uint32_t> marked_;
  using Entry = std::pair<double, std::uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
};

}  // namespace carom::kart
