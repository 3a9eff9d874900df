#include <array>
#include <numbers>

#include "base/math/trig.hpp"
#include "kinds/kart/driver/best_first.hpp"
#include "kinds/kart/driver/pose_search.hpp"

namespace carom::kart {
namespace {

constexpr std::size_t kMostBoxes = 400'000;
constexpr double kMostSeeds = 5e6;

class Pocket {
 public:
  Pocket(const Pickup& pickup, double side, Flood& guide) : pickup_(pickup), side_(side), guide_(guide) {
    // The outline is the same after half a turn.
    const double radius = probe_.track.hull.outerRadius();
    const int count = static_cast<int>(std::ceil(kPi * radius / side));
    for (int i = 0; i < count; ++i) headings_.push_back(directionDeg(180.0 * i / count));
    play_ = side / std::numbers::sqrt2 + radius * kPi / (2 * count);
    core_.half = probe_.track.hull.half - play_;
  }

  bool isClosedTo(const Vec2& start) {
    if (core_.innerRadius() < 0) return false;
    guide_.restartAt(start);
    if (!seed()) return false;
    const int count = static_cast<int>(headings_.size());
    return !boxes_.run(SIZE_MAX, [&](std::uint32_t index) {
      const auto [x, y, heading] = boxes_[index];
      if (boxes_.claims() > kMostBoxes || length(middleOf(x, y) - start) <= side_) return true;
      for (const int by : {-1, 1}) {
        visit(x + by, y, heading);
        visit(x, y + by, heading);
        visit(x, y, (heading + by + count) % count);
      }
      return false;
    });
  }

 private:
  Vec2 middleOf(int x, int y) const { return pickup_.center + side_ * Vec2(x, y); }

  // Visits every box in which the kart might touch the pickup. False if they are too many.
  bool seed() {
    const Hull& hull = probe_.track.hull;
    const double reach = std::ceil((pickup_.radius + hull.outerRadius()) / side_) + 1;
    if (square(2 * reach) * static_cast<double>(headings_.size()) > kMostSeeds) return false;
    const int last = static_cast<int>(reach);
    for (int y = -last; y <= last && boxes_.claims() <= kMostBoxes; ++y) {
      for (int x = -last; x <= last; ++x) {
        if (costFromStart(middleOf(x, y)) == kInfinity) continue;
        for (std::size_t heading = 0; heading < headings_.size(); ++heading) {
          const Placement at{middleOf(x, y), headings_[heading]};
          if (hull.signedDistance(at.local(pickup_.center)) > pickup_.radius + play_ || !fits(at)) continue;
          visit(x, y, static_cast<int>(heading));
        }
      }
    }
    return boxes_.claims() <= kMostBoxes;
  }

  // Infinite if the floor plan already shows that the kart never gets into the square around `middle`.
  double costFromStart(const Vec2& middle) {
    double least = kInfinity;
    guide_.plan.search(Rect::around(middle, side_ / 2),
                       [&](std::uint32_t leaf) { least = std::min(least, guide_.costOf(leaf)); });
    return least;
  }

  bool fits(const Placement& at) const {
    const Scene& scene = probe_.track.scene;
    bool isClear = true;
    std::int64_t tested = 0;
    scene.tree.search(Rect::around(at.position, core_.outerRadius()), [&](std::uint32_t piece) {
      isClear = isClear && separation(at, core_, scene.footprint(piece)) >= 0;
      ++tested;
    });
    probe_.effort.spend(Effort::kStep + 3 * tested);
    return isClear;
  }

  // The boxes nearest to the start go first, so that an open pocket is soon known to be open.
  void visit(int x, int y, int heading) {
    if (!boxes_.claim(mixed(mixed(mixed(0, x), y), heading))) return;
    const Placement at{middleOf(x, y), headings_[heading]};
    if (!fits(at)) return;
    const double cost = costFromStart(at.position);
    if (cost != kInfinity) boxes_.offer({x, y, heading}, 0, cost);
  }

  const Pickup& pickup_;
  double side_;  // m
  Flood& guide_;
  Probe& probe_ = guide_.plan.probe;
  std::vector<Vec2> headings_;
  double play_;  // m; the farthest that a point of the kart moves within a box
  Hull core_;    // what the kart covers at every pose of a box
  BestFirst<std::array<int, 3>> boxes_;
};

}  // namespace

bool isWalledIn(const Pickup& pickup, const Vec2& start, double side, Flood& guide) {
  return Pocket(pickup, side, guide).isClosedTo(start);
}

}  // namespace carom::kart
