#pragma once
// How long a moving ball is certain not to touch a solid. Each bound is the first root of a parabola that
// stays below the true gap, so stepping by it cannot tunnel, and converges quadratically on a touch.
// The templates run on Vec3 or on vector lanes, with the same bits.

#include "base/math/lanewise.hpp"
#include "geometry/solids.hpp"

namespace carom {

inline constexpr double kTouchGap = 1e-9;      // m: a smaller gap is a touch
inline constexpr double kPartingSpeed = 1e-5;  // m/s: a touch that opens faster than this is over

// For t up to `horizon`, the ball's centre is within spread t²/2 of position + velocity t + acceleration
// t²/2.
template <class V>
struct PathBound {
  V position;           // m
  V velocity;           // m/s
  V acceleration;       // m/s²
  ScalarOf<V> spread;   // m/s²
  ScalarOf<V> horizon;  // s
  ScalarOf<V> radius;   // m
};

// The way back from `time` (s) to the start. Its radius takes in the doubt about where it begins.
inline PathBound<Vec3> reversed(const PathBound<Vec3>& path, double time) {
  const Vec3 velocity = path.velocity + time * path.acceleration;
  return {path.position + (0.5 * time) * (path.velocity + velocity),
          -velocity,
          path.acceleration,
          path.spread,
          time,
          path.radius + 0.5 * square(time) * path.spread};
}

// The first t > 0 at which value + 2 slope t + bend t² falls to zero, for value >= 0; or infinity.
template <class T>
CAROM_INLINE T firstRoot(const T& value, const T& slope, const T& bend) {
  const T zero(0.0);
  const T discriminant = slope * slope - bend * value;
  const T root = squareRoot(greater(discriminant, zero));
  // Of the two forms of the root, the one without cancellation.
  const auto closing = slope < zero;
  const T time = choose(closing, value, slope + root) / choose(closing, root - slope, zero - bend);
  return choose(bend < zero || (closing && zero <= discriminant), time, T(kInfinity));
}

// The same for a gap, its rate and a bound on its acceleration, all three times `scale`; but 0 at a touch.
template <class T>
CAROM_INLINE T timeToClose(const T& gap, const T& rate, const T& acceleration, const T& scale) {
  const auto touching = gap <= scale * T(kTouchGap) && rate <= scale * T(kPartingSpeed);
  return choose(touching, T(0.0), firstRoot(greater(gap + gap, T(0.0)), rate, acceleration));
}

// The gap to a solid, times `scale`, stays above value + rate t + acceleration t²/2.
template <class T>
struct Gap {
  T value, rate, acceleration, scale;
};

template <class T>
CAROM_INLINE T timeToClose(const Gap<T>& gap) {
  return timeToClose(gap.value, gap.rate, gap.acceleration, gap.scale);
}

// A convex solid lies behind the plane through its nearest point, which is `offset` short of the centre.
template <class V>
CAROM_INLINE Gap<ScalarOf<V>> convexGap(const V& offset, const ScalarOf<V>& reach, const PathBound<V>& path) {
  const ScalarOf<V> distance = sizeOf(offset);
  return {(distance - reach) * distance, dot(offset, path.velocity),
          dot(offset, path.acceleration) - distance * path.spread, distance};
}

// The time to use up a gap by moving against a unit normal; past the horizon, perhaps infinity.
template <class V>
CAROM_INLINE ScalarOf<V> flatClearTime(const ScalarOf<V>& gap, const V& normal, const PathBound<V>& path) {
  using T = ScalarOf<V>;
  const T rate = dot(path.velocity, normal);
  const T acceleration = dot(path.acceleration, normal) - path.spread;
  // A floor is mostly out of reach, which takes no square root to see.
  const T closed = path.horizon * (rate + T(0.5) * lesser(acceleration, T(0.0)) * path.horizon);
  const auto far = T(kTouchGap) < gap + lesser(closed, T(0.0));
  if (allOf(far)) return T(kInfinity);
  return choose(far, T(kInfinity), timeToClose(gap, rate, acceleration, T(1.0)));
}

// Each awayFrom() leads from the nearest point of a solid's core to a point outside the solid. It is 0 where
// there is no one such point.
template <class V>
CAROM_INLINE V awayFrom(const PlaneOf<V>& plane, const V& /*point*/) {
  return plane.normal;
}

template <class V>
CAROM_INLINE V awayFrom(const SolidBoxOf<V>& box, const V& point) {
  using T = ScalarOf<V>;
  const V local = toLocal(box.axes, point - box.center);
  const auto beyond = [](const T& x, const T& half) { return x - greater(lesser(x, half), -half); };
  return toWorld(box.axes, V(beyond(local.x, box.halfSize.x), beyond(local.y, box.halfSize.y),
                             beyond(local.z, box.halfSize.z)));
}

template <class V>
CAROM_INLINE V awayFromSegment(const V& from, const V& to, const V& point) {
  using T = ScalarOf<V>;
  const V span = to - from;
  const V start = point - from;
  return start - greater(lesser(dot(start, span) * inverseOf(dot(span, span)), T(1.0)), T(0.0)) * span;
}

template <class V>
CAROM_INLINE V awayFrom(const CapsuleOf<V>& capsule, const V& point) {
  return awayFromSegment(capsule.from, capsule.to, point);
}

template <class V>
CAROM_INLINE V awayFrom(const Facet& facet, const V& point) {
  using T = ScalarOf<V>;
  V nearest = dot(point - V(facet.corners[0]), V(facet.normal)) * V(facet.normal);
  T least(kInfinity);
  for (int i = 0; i < facet.count; ++i) {
    const V corner(facet.corners[i]);
    const auto past = dot(point - corner, V(facet.inward[i])) < T(-kFaceMargin);
    if (!anyOf(past)) continue;
    const V away = awayFromSegment(corner, V(facet.corners[i + 1 == facet.count ? 0 : i + 1]), point);
    const auto nearer = past && dot(away, away) < least;
    nearest = chooseEach(nearer, away, nearest);
    least = choose(nearer, dot(away, away), least);
  }
  return nearest;
}

template <class V>
CAROM_INLINE V awayFrom(const RingOf<V>& ring, const V& point) {
  using T = ScalarOf<V>;
  const V local = toLocal(ring.axes, point - ring.center);
  const T radial = squareRoot(local.x * local.x + local.y * local.y);
  const T share = T(1.0) - ring.radius * inverseOf(radial);
  const T offAxis = choose(1e-3 * ring.radius < radial, T(1.0), T(0.0));
  return offAxis * toWorld(ring.axes, V(share * local.x, share * local.y, local.z));
}

template <class V>
CAROM_INLINE V awayFrom(const BoreOf<V>& bore, const V& point) {
  const V axis = toWorld(bore.lip.axes, V(0.0, 0.0, 1.0));
  return awayFrom(bore.lip, point - lesser(dot(point - bore.lip.center, axis), ScalarOf<V>(0.0)) * axis);
}

// A ring is not convex, so its squared distance is bounded instead. With ρ the distance from the axis and
// any ρ0 > 0, ρ <= (ρ² + ρ0²) / 2ρ0; so (ρ - R)² >= cρ² + R (R - ρ0), where c = 1 - R / ρ0.
// For the lip of a bore, depth below the circle adds no distance, and the height's square is bounded by its
// tangent.
template <class V>
CAROM_INLINE Gap<ScalarOf<V>> gapTo(const RingOf<V>& ring, const PathBound<V>& path, bool isLip = false) {
  using T = ScalarOf<V>;
  const T zero(0.0);
  const V q = toLocal(ring.axes, path.position - ring.center);
  const V v = toLocal(ring.axes, path.velocity);
  const V a = toLocal(ring.axes, path.acceleration);
  const T reach = path.radius + ring.tubeRadius;
  const T radialSquared = q.x * q.x + q.y * q.y;
  const T radial = greater(squareRoot(radialSquared), greater(ring.radius - reach, T(1e-10)));
  const T c = T(1.0) - ring.radius / radial;
  const T height = isLip ? greater(q.z, zero) : q.z;
  const T climb = isLip ? zero : v.z;

  const T value = c * radialSquared + ring.radius * (ring.radius - radial) + height * height - reach * reach;
  const T slope = c * (q.x * v.x + q.y * v.y) + height * v.z;
  // The terms in t³ and t⁴, and those of the spread, are taken at their worst over the horizon.
  const T cubic = c * (v.x * a.x + v.y * a.y) + climb * a.z;
  const T sideways = (magnitude(a.x) + magnitude(a.y) + path.spread) * path.horizon;
  const T lever = magnitude(c) * (radial + path.horizon * (magnitude(v.x) + magnitude(v.y))) +
                  magnitude(height) + path.horizon * magnitude(climb);
  const T bend = c * (v.x * v.x + v.y * v.y + q.x * a.x + q.y * a.y) + climb * climb + height * a.z +
                 path.horizon * lesser(cubic, zero) + T(0.25) * lesser(c, zero) * sideways * sideways -
                 lever * path.spread;
  return {T(0.5) * value, slope, bend, reach};
}

template <class V>
CAROM_INLINE Gap<ScalarOf<V>> gapTo(const BoreOf<V>& bore, const PathBound<V>& path) {
  return gapTo(bore.lip, path, true);
}

template <class V>
CAROM_INLINE Gap<ScalarOf<V>> gapTo(const SolidBoxOf<V>& box, const PathBound<V>& path) {
  return convexGap(awayFrom(box, path.position), path.radius, path);
}

template <class V>
CAROM_INLINE Gap<ScalarOf<V>> gapTo(const CapsuleOf<V>& capsule, const PathBound<V>& path) {
  return convexGap(awayFrom(capsule, path.position), path.radius + capsule.radius, path);
}

// Any time from the horizon on says only that the ball stays clear for so long.
template <class V>
CAROM_INLINE ScalarOf<V> clearTime(const PlaneOf<V>& plane, const PathBound<V>& path) {
  return flatClearTime(dot(path.position - plane.point, plane.normal) - path.radius, plane.normal, path);
}

template <class Form, class V>
CAROM_INLINE auto clearTime(const Form& form, const PathBound<V>& path)
    -> decltype(timeToClose(gapTo(form, path))) {
  return timeToClose(gapTo(form, path));
}

// A facet lies in its own plane and behind the one through its nearest point, so both bounds hold. The first
// keeps steps long beside the seams of a flat floor, and serves until the ball is near that plane.
template <class V>
CAROM_INLINE ScalarOf<V> clearTime(const Facet& facet, const PathBound<V>& path) {
  using T = ScalarOf<V>;
  const T height = dot(path.position - V(facet.corners[0]), V(facet.normal));
  const T gap = magnitude(height) - path.radius;
  const T toPlane = choose(gap < T(-kTouchGap), T(0.0),
                           flatClearTime(gap, withSignOf(T(1.0), height) * V(facet.normal), path));
  const auto far = path.horizon <= toPlane || T(0.1) * path.radius < gap;
  if (allOf(far)) return toPlane;
  const T toFacet = timeToClose(convexGap(awayFrom(facet, path.position), path.radius, path));
  return choose(far, toPlane, greater(toPlane, toFacet));
}

double clearTime(const Tube& tube, const PathBound<Vec3>& path);
double clearTime(const Solid& solid, const PathBound<Vec3>& path);

// The centre of a ball is over a flat face while its place along `inward` is above `level`, for each edge.
struct FaceEdge {
  Vec3 inward;
  double level;  // m
};

// Returns how many edges the face with this normal has: up to four.
int edgesOf(const Solid& solid, const Vec3& normal, FaceEdge* edges);

// How long a ball on the flat face with this normal is certain not to pass its edge by twice kFaceMargin.
double timeOnFace(const Solid& solid, const Vec3& normal, const PathBound<Vec3>& path);

// How long a ball that moves in the plane of a flat face is certain not to be over it by four times
// kFaceMargin. It is infinite if the solid has no face with this normal, or if the ball is over it already.
double timeOffFace(const Solid& solid, const Vec3& normal, const PathBound<Vec3>& path);

// How long the centre is certain to stay inside, or outside, the cylinder of this radius about a ring's axis.
double timeInCylinder(const Ring& ring, double radius, bool inside, const PathBound<Vec3>& path);

}  // namespace carom
