#pragma once
// Operations that a template needs in order to run on plain numbers and on vector lanes alike. The lane
// types overload the same names, with the same rounding.

#include <cmath>
#include <cstdint>

#include "base/math/vec.hpp"

namespace carom {

template <class V>
using ScalarOf = decltype(V::x);

// What a comparison gives: a bool, or one for each lane.
template <class T>
using FlagsOf = decltype(T(0.0) < T(0.0));

inline double choose(bool condition, double yes, double no) { return condition ? yes : no; }
inline double squareRoot(double x) { return std::sqrt(x); }
inline double magnitude(double x) { return std::abs(x); }
inline double withSignOf(double size, double x) { return std::copysign(size, x); }
inline bool allOf(bool condition) { return condition; }

template <class Flags>
CAROM_INLINE bool anyOf(const Flags& flags) {
  return !allOf(!flags);
}
template <class T>
CAROM_INLINE FlagsOf<T> everyLane() {
  return T(0.0) <= T(0.0);
}
template <class Flags, class V>
CAROM_INLINE V chooseEach(const Flags& flags, const V& yes, const V& no) {
  return V(choose(flags, yes.x, no.x), choose(flags, yes.y, no.y), choose(flags, yes.z, no.z));
}

// For |x| under 2⁵¹. Adding that much leaves no bits for a fraction.
template <class T>
CAROM_INLINE T nearestWhole(const T& x) {
  return (x + T(0x1.8p52)) - T(0x1.8p52);
}

// Built on choose(), because the instructions for these treat NaN and -0 differently from CPU to CPU.
template <class T>
CAROM_INLINE T lesser(const T& a, const T& b) {
  return choose(a < b, a, b);
}
template <class T>
CAROM_INLINE T greater(const T& a, const T& b) {
  return choose(b < a, a, b);
}

template <class V>
CAROM_INLINE ScalarOf<V> sizeOf(const V& v) {
  return squareRoot(dot(v, v));
}

// At least the length, and quicker to find.
template <class V>
CAROM_INLINE ScalarOf<V> sumOfParts(const V& v) {
  return magnitude(v.x) + magnitude(v.y) + magnitude(v.z);
}

// 1 / x for a size x, but finite at 0.
template <class T>
CAROM_INLINE T inverseOf(const T& size) {
  return T(1.0) / greater(size, T(1e-100));
}

// Calls `visit(i)` for each bit i that is set.
template <class Visit>
CAROM_INLINE void forEachBit(std::uint64_t bits, const Visit& visit) {
  for (; bits != 0; bits &= bits - 1) visit(__builtin_ctzll(bits));
}

}  // namespace carom
