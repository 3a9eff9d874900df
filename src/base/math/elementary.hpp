#pragma once
// Series for the elementary functions. Each of those reduces its argument exactly and sums a Taylor series,
// and is good to two units in the last place. The sine and cosine are here so that a launch can have them in
// line.

#include <array>
#include <cstdint>

#include "base/math/lanewise.hpp"
#include "base/math/trig.hpp"

namespace carom {

template <int kCount>
struct Series {
  double terms[kCount];

  template <class Term>
  constexpr explicit Series(Term term) : terms{} {
    for (int i = 0; i < kCount; ++i) terms[i] = term(i);
  }

  // The sum of terms[i] yⁱ, from kFirst on. Halving it shortens the chain of operations (Estrin 1960).
  template <int kFirst = 0, int kSpan = 32>
  CAROM_INLINE double at(double y) const {
    if constexpr (kSpan == 1) {
      return terms[kFirst];
    } else if constexpr (kFirst + kSpan / 2 >= kCount) {
      return at<kFirst, kSpan / 2>(y);
    } else {
      double power = y;
      for (int span = 2; span < kSpan; span *= 2) power = power * power;
      return at<kFirst, kSpan / 2>(y) + power * at<kFirst + kSpan / 2, kSpan / 2>(y);
    }
  }
};

constexpr double overFactorial(int n) {
  double factorial = 1;
  for (int i = 2; i <= n; ++i) factorial *= i;
  return 1 / factorial;
}

// Of x + `rest` and whole quarter turns, for |x| <= π/4 and a `rest` below its last place.
CAROM_INLINE SinCos sinCosPastQuarters(double x, double rest, double quarters) {
  constexpr Series<8> kSin([](int i) { return (i % 2 == 0 ? -1 : 1) * overFactorial(2 * i + 3); });
  constexpr Series<8> kCos([](int i) { return (i % 2 == 0 ? -1 : 1) * overFactorial(2 * i + 2); });
  const double y = x * x;
  const SinCos angle{x + (rest + x * (y * kSin.at(y))), 1.0 + (y * kCos.at(y) - x * rest)};
  const std::array<double, 4> turned{angle.sin + 0.0, angle.cos, 0.0 - angle.sin, -angle.cos};  // never -0
  const auto count = static_cast<std::uint64_t>(static_cast<std::int64_t>(quarters));
  return {turned[count % 4], turned[(count + 1) % 4]};
}

// For under 10⁹ degrees.
CAROM_INLINE SinCos sinCosOfDegrees(double degrees) {
  const double quarters = nearestWhole(degrees * (1.0 / 90));
  return sinCosPastQuarters((degrees - 90 * quarters) * kRadiansPerDegree, 0, quarters);
}

}  // namespace carom
