#pragma once
// Which arcs the rules of a game need to see. It only saves work: they ignore the others anyway.

#include <algorithm>

#include "ball/physics.hpp"

namespace carom::ball {

struct Watch {
  // Arcs that may reach the slab between two levels (m) along a unit normal, within a region.
  struct Slab {
    Vec3 normal;
    double low;
    double high;
    Bounds region{Vec3(-kInfinity), Vec3(kInfinity)};
    bool optional = false;  // only for a ball that is still `seeking`
  };
  static constexpr int kMostSlabs = 6;

  Slab slabs[kMostSlabs];
  int count = 0;
  double fallingBelow = -kInfinity;  // m: arcs that fall, at or below this height
  bool apexes = false;  // arcs that pass a highest point, if it may be above the ball's `highest`
  bool everything = false;

  void add(const Slab& slab) {
    everything = everything || count == kMostSlabs;
    if (!everything) slabs[count++] = slab;
  }

  // Takes in all that another watches.
  void widen(const Watch& other) {
    fallingBelow = std::max(fallingBelow, other.fallingBelow);
    apexes = apexes || other.apexes;
    everything = everything || other.everything || count != other.count;
    for (int i = 0; i < count && !everything; ++i) {
      everything = slabs[i].normal != other.slabs[i].normal;
      slabs[i].low = std::min(slabs[i].low, other.slabs[i].low);
      slabs[i].high = std::max(slabs[i].high, other.slabs[i].high);
      slabs[i].region.add(other.slabs[i].region);
    }
  }
};

// What the rules still want to know of one ball.
struct Curiosity {
  double highest = -kInfinity;  // m
  double seeking = 1;           // or 0
};

// The least and the greatest value of a coordinate over an arc of h seconds, from its two ends.
template <class T>
CAROM_INLINE void rangeOf(const T& from, const T& fromRate, const T& to, const T& toRate, const T& h, T& low,
                          T& high) {
  const T bulge = choose(fromRate * toRate < T(0.0), 0.25 * h * (fromRate - toRate), T(0.0));
  low = lesser(from, to) + lesser(bulge, T(0.0)) - kTouchGap;
  high = greater(from, to) + greater(bulge, T(0.0)) + kTouchGap;
}

// `interest(member)` gives that of each ball's Curiosity.
template <class V, class T, class Interest>
CAROM_INLINE FlagsOf<T> isWatched(const Watch& watch, const V& from, const V& fromVelocity, const V& to,
                                  const V& toVelocity, const T& h, const Interest& interest) {
  if (watch.everything) return everyLane<T>();
  V low = from;
  V high = from;
  rangeOf(from.z, fromVelocity.z, to.z, toVelocity.z, h, low.z, high.z);
  FlagsOf<T> watched = lesser(fromVelocity.z, toVelocity.z) < T(0.0) && low.z <= watch.fallingBelow;
  if (watch.apexes)
    watched = watched ||
              (T(0.0) < fromVelocity.z && toVelocity.z <= T(0.0) && interest(&Curiosity::highest) < high.z);
  for (int i = 0; i < watch.count; ++i) {
    const Watch::Slab& slab = watch.slabs[i];
    const V normal(slab.normal);
    T least = low.z;
    T most = high.z;
    if (slab.normal.z != 1)
      rangeOf(dot(from, normal), dot(fromVelocity, normal), dot(to, normal), dot(toVelocity, normal), h,
              least, most);
    FlagsOf<T> reaches = least <= slab.high && slab.low <= most;
    if (slab.optional) reaches = reaches && T(0.0) < interest(&Curiosity::seeking);
    if (!anyOf(reaches)) continue;
    rangeOf(from.x, fromVelocity.x, to.x, toVelocity.x, h, low.x, high.x);
    rangeOf(from.y, fromVelocity.y, to.y, toVelocity.y, h, low.y, high.y);
    watched = watched || (reaches && meets(low, high, slab.region.low, slab.region.high));
  }
  return watched;
}

}  // namespace carom::ball
