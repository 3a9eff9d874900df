#pragma once
// Only the parts of GLM that never call libm's transcendental functions, whose bits differ by CPU.

#include <cmath>
#include <glm/ext/vector_double2.hpp>
#include <glm/ext/vector_double3.hpp>
#include <limits>

// Out of line, a template would pass its lanes through memory.
#define CAROM_INLINE [[gnu::always_inline]] inline

namespace carom {

using Vec2 = glm::dvec2;
using Vec3 = glm::dvec3;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr Vec3 kUnitX{1, 0, 0};
inline constexpr Vec3 kUnitY{0, 1, 0};
inline constexpr Vec3 kUnitZ{0, 0, 1};

// The order of these operations is part of the results, so it is fixed here and not left to a GLM version.
inline double dot(const Vec2& a, const Vec2& b) { return a.x * b.x + a.y * b.y; }
inline double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline double cross(const Vec2& a, const Vec2& b) { return a.x * b.y - a.y * b.x; }
inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(const Vec2& a) { return std::sqrt(dot(a, a)); }
inline double length(const Vec3& a) { return std::sqrt(dot(a, a)); }
inline constexpr double square(double x) { return x * x; }

// The direction of `a`, or `fallback` where it has none.
template <class V>
V unitOr(const V& a, const V& fallback) {
  const double size = length(a);
  return size > 0 ? a / size : fallback;
}

// The part of `a` at right angles to the unit vector `normal`.
template <class V>
CAROM_INLINE V tangentPart(const V& a, const V& normal) {
  return a - dot(a, normal) * normal;
}

// Some unit vector at right angles to the unit vector `a`: the horizontal one, or +x for a vertical `a`.
inline Vec3 perpendicular(const Vec3& a) { return unitOr(cross(kUnitZ, a), kUnitX); }

}  // namespace carom
