#pragma once
// What a golfer knows of a hole: lies spread over all of it that a ball can reach, and from each the best
// strokes and how many are still to be expected. It is value iteration (Bellman 1957) on a sampled roadmap.

#include <vector>

#include "kinds/minigolf/stroke_search.hpp"

namespace carom::minigolf {

class HoleMap {
 public:
  // One way in which a stroke may end.
  struct Branch {
    End end;
    std::size_t lie;  // where it rests
    double weight;
  };
  struct Option {
    TriedStroke tried;
    bool atCup = false;  // or else it is played for position
    std::vector<Branch> branches;
    double strokes = 0;  // expected, with this one
  };
  struct Lie {
    Vec3 position;  // m
    double strokes = 1;
    std::vector<Option> options;  // best first
  };

  HoleMap() = default;  // knows nothing, and judges by distance
  explicit HoleMap(Practice& practice);

  // The nearest in sight, or null.
  const Lie* lieNear(const Practice& practice, const Vec3& position) const;

  // The strokes expected after a result. `again` are those from where it was played.
  double strokesAfter(const Practice& practice, const Rehearsal& result, double again) const;

  // The strokes expected from a lie, for a golfer who keeps to this one until it is not out.
  double strokesWith(StrokeSearch& search, const TriedStroke& tried) const;

 private:
  std::optional<std::size_t> find(const Practice& practice, const Vec3& position, double reach) const;
  Branch branchOf(const Practice& practice, const Rehearsal& result, double weight);
  void addOption(Practice& practice, std::size_t lie, const TriedStroke& tried, bool atCup);
  void settle(int penalty);

  std::vector<Lie> lies_;
  bool growing_ = true;
};

}  // namespace carom::minigolf
