#pragma once
// The sine and cosine of an angle in degrees, on plain numbers or on vector lanes, with the same bits.

#include "math/lanewise.hpp"
#include "math/trig.hpp"

namespace carom {

// Taylor's series in y = x², less its leading 1: of cos x from -y / 2!, or of sin x / x from -y / 3!.
// Eight terms are exact to rounding for |x| <= π/4.
template <int kFirstFactorial, class T>
CAROM_INLINE T seriesAfterOne(const T& y) {
  struct Terms {
    double of[8];
  };
  constexpr Terms kTerms = [] {
    Terms terms{};
    double divisor = 1;
    for (int i = 0, n = kFirstFactorial; i < 8; ++i, n += 2) {
      divisor *= -n * (n - 1);
      terms.of[i] = 1 / divisor;
    }
    return terms;
  }();
  const auto pair = [&](int i) __attribute__((always_inline)) {
    return T(kTerms.of[i]) + y * T(kTerms.of[i + 1]);
  };
  const T y2 = y * y;
  return y * ((pair(0) + y2 * pair(2)) + (y2 * y2) * (pair(4) + y2 * pair(6)));
}

// For under 10⁹ degrees. They reduce exactly, which makes it about twice as quick as SLEEF's.
template <class T>
CAROM_INLINE SinCosOf<T> sinCosOfFewTurns(const T& degrees) {
  const T quarters = nearestWhole(degrees * T(1.0 / 90));
  const T x = (degrees - T(90.0) * quarters) * T(kRadiansPerDegree);
  const T sin = x + x * seriesAfterOne<3>(x * x);
  const T cos = T(1.0) + seriesAfterOne<2>(x * x);
  const T quarter = quarters - T(4.0) * nearestWhole(T(0.25) * quarters - T(0.375));  // from 0 to 3
  const auto odd = magnitude(quarter - T(2.0)) == T(1.0);
  const T even = choose(quarter == T(0.0) || quarter == T(3.0), sin + T(0.0), T(0.0) - sin);  // never -0
  const T other = choose(quarter < T(2.0), cos, -cos);
  return {choose(odd, other, even), choose(odd, even, other)};
}

}  // namespace carom
