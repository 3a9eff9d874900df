#pragma once
// The solids that a ball can meet, in the form that distance queries want. Lengths are in metres.

#include <optional>
#include <span>
#include <variant>

#include "base/math/lanewise.hpp"
#include "geometry/shapes.hpp"

namespace carom {

template <class V>
struct AxesOf {
  V x = V(kUnitX);
  V y = V(kUnitY);
  V z = V(kUnitZ);
  bool aligned = true;  // with the world's, so that turning can be skipped
};
using LocalAxes = AxesOf<Vec3>;

template <class V>
struct SolidBoxOf {
  V center;
  V halfSize;
  AxesOf<V> axes;
};
using SolidBox = SolidBoxOf<Vec3>;

template <class V>
struct RingOf {  // a torus about its own z
  V center;
  ScalarOf<V> radius = 0;
  ScalarOf<V> tubeRadius = 0;
  AxesOf<V> axes;
};
using Ring = RingOf<Vec3>;

// The lip and side of a round hole, seen from within: a tube with no thickness that goes down from a circle.
template <class V>
struct BoreOf {
  RingOf<V> lip;
};
using Bore = BoreOf<Vec3>;

// A cylinder or cone with open ends and no thickness, along its own z.
struct Tube {
  Vec3 from;
  double length = 0;
  double radius = 0;    // at `from`
  double toRadius = 0;  // at the other end
  LocalAxes axes;

  Ring rim(bool far) const { return {far ? from + length * axes.z : from, far ? toRadius : radius, 0, axes}; }
};

// A flat, convex, two-sided triangle or quadrilateral with no thickness.
struct Facet {
  int count = 0;
  Vec3 corners[4];  // not std::array, whose functions a lane kernel would share with other code
  Vec3 inward[4];   // in its plane, at right angles to the edge that starts at each corner
  Vec3 normal;
};

using Solid = std::variant<Plane, SolidBox, Capsule, Ring, Bore, Facet, Tube>;

struct Bounds {
  Vec3 low{kInfinity, kInfinity, kInfinity};
  Vec3 high{-kInfinity, -kInfinity, -kInfinity};

  void add(const Vec3& point) {
    for (int i = 0; i < 3; ++i) {
      low[i] = point[i] < low[i] ? point[i] : low[i];
      high[i] = point[i] > high[i] ? point[i] : high[i];
    }
  }
  void add(const Bounds& other) {
    if (other.empty()) return;
    add(other.low);
    add(other.high);
  }
  bool empty() const { return low.x > high.x; }
  int longestAxis() const {
    const Vec3 size = high - low;
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  }
  Vec3 corner(int i) const {
    return {i & 1 ? high.x : low.x, i & 2 ? high.y : low.y, i & 4 ? high.z : low.z};
  }
};

// Whether two boxes meet, each from its least corner to its greatest.
template <class V, class Other>
CAROM_INLINE auto meets(const V& low, const V& high, const Other& otherLow, const Other& otherHigh) {
  return low.x <= otherHigh.x && otherLow.x <= high.x && low.y <= otherHigh.y && otherLow.y <= high.y &&
         low.z <= otherHigh.z && otherLow.z <= high.z;
}

// How a point lies to the nearest part of a solid.
struct Proximity {
  double distance = 0;  // negative inside
  Vec3 normal;          // from the solid toward the point
  bool flat = false;    // the nearest part is the inside of a flat face
  // The normal turns as the point moves: by `curveAlong` (rad/m) along `axis`, and `curveAcross` across it.
  Vec3 axis;
  double curveAlong = 0;
  double curveAcross = 0;
};

// How fast the normal of a Proximity, or of its like on lanes, turns (1/s).
template <class Near, class V>
CAROM_INLINE V normalRate(const Near& near, const V& velocity) {
  const V along = dot(velocity, near.axis) * near.axis;
  return near.curveAcross * (velocity - dot(velocity, near.normal) * near.normal - along) +
         near.curveAlong * along;
}

// A point this far past the edge of a face is still over it. A ball on a seam thus lies flat on both sides.
inline constexpr double kFaceMargin = 5e-8;

template <class V>
CAROM_INLINE V toLocal(const AxesOf<V>& axes, const V& v) {
  return axes.aligned ? v : V(dot(v, axes.x), dot(v, axes.y), dot(v, axes.z));
}
template <class V>
CAROM_INLINE V toWorld(const AxesOf<V>& axes, const V& v) {
  return axes.aligned ? v : v.x * axes.x + v.y * axes.y + v.z * axes.z;
}

LocalAxes axesAbout(const Vec3& unitZ);
Solid solidOf(const Shape& shape);                              // of any shape but a mesh
std::optional<Facet> makeFacet(std::span<const Vec3> corners);  // none if it has no area

Proximity proximity(const Solid& solid, const Vec3& point);
Proximity proximity(const Facet& facet, const Vec3& point);
Proximity proximity(const Tube& tube, const Vec3& point);

// True only if the facet is farther than `distance` from the point. Most are, and this takes no square root.
inline bool isBeyond(const Facet& facet, const Vec3& point, double distance) {
  const double height = dot(point - facet.corners[0], facet.normal);
  if (std::abs(height) > distance) return true;
  for (int i = 0; i < facet.count; ++i) {
    const double depth = dot(point - facet.corners[i], facet.inward[i]);
    if (depth < 0 && square(depth) + square(height) > 1.001 * square(distance)) return true;
  }
  return false;
}

// For a ring, bore or tube: a circle about its axis.
Ring circleOf(const Solid& solid);

// The proximity to the part of such a solid that lies in the unit direction `outward` from its axis, in its
// own axes.
Proximity sideProximity(const Solid& solid, const Vec3& point, const Vec3& outward);

// The largest dot(x, direction) over the solid's points, for a unit direction. It may be infinite.
double extent(const Solid& solid, const Vec3& direction);

Bounds boundsOf(const Solid& solid);

TriangleMesh meshOf(const Tube& tube);  // for pictures

}  // namespace carom
