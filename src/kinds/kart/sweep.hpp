#pragma once
// The collision pipeline. A motion is cut into windows, each with a box around all that the kart covers in
// it. That box goes through the quadtree, then bounding spheres, then the 15 separating axes, and only the
// pieces left are searched for the time of first touch.

#include <cstdint>
#include <optional>
#include <vector>

#include "kinds/kart/touch.hpp"

namespace carom::kart {

// Pairs of a window and a piece: all of them, and how many each stage passed on.
struct PairCounts {
  std::int64_t all = 0;
  std::int64_t quadtree = 0;
  std::int64_t spheres = 0;
  std::int64_t boxes = 0;
  std::int64_t touches = 0;
};

// While a wall hides a pickup that the kart touches, it looks again each time that it has moved this far.
inline constexpr double kSightStep = 0.02;  // inner radii

// A pickup or a gate that a motion reaches.
struct Mark {
  double t;  // in the motion's own time
  std::size_t index;
  bool isGate = false;
};

class Sweeper {
 public:
  Sweeper(const Scene& scene, Effort& effort) : scene_(scene), effort_(effort) {}

  // The first touch within `duration` (s). Of simultaneous ones, that of the first piece.
  std::optional<Touch> firstTouch(const Motion& motion, const Hull& hull, double duration);

  // Whether a wall comes within `margin` (m) of the line from a pickup's centre to a point. A solid in which
  // the centre lies hides nothing, and nor does one beyond the pickup's radius.
  bool isHidden(const Pickup& pickup, const Vec2& point, double margin = 0);

  // The first instant at which the kart touches the pickup, with its nearest point not hidden from it.
  std::optional<double> firstReach(const Motion& motion, const Hull& hull, const Pickup& pickup, Span span,
                                   double margin = 0);

  // The pickups not yet `taken` that the motion reaches, in order of time. They are marked as taken.
  std::vector<Mark> collect(const Motion& motion, const Hull& hull, double duration, const Pickups& pickups,
                            std::vector<bool>& taken);

  PairCounts counts;

 private:
  void findPiecesNear(const Box& swept);

  // Calls `find(box)` to fill `near_` for each window in turn, then `isLast(span)` to search it.
  template <class Find, class IsLast>
  void forEachWindow(const Motion& motion, const Hull& hull, double duration, Find&& find, IsLast&& isLast);

  const Scene& scene_;
  Effort& effort_;
  std::vector<std::uint32_t> near_;
};

}  // namespace carom::kart
