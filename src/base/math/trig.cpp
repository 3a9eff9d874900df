#include "base/math/trig.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/math/elementary.hpp"

namespace carom {
namespace {

constexpr double kNoNumber = std::numeric_limits<double>::quiet_NaN();
constexpr double kLogOfTwo = 0x1.62e42feep-1;  // so short that its multiples are exact
constexpr double kRestOfLogOfTwo = 0x1.a39ef35793c76p-33;

// For under 6 × 10⁹ radians. The parts of π/2 are so short that their multiples are exact (Cody and Waite
// 1980).
CAROM_INLINE SinCos sinCosOfRadians(double radians) {
  const double quarters = nearestWhole(radians * (2 / kPi));
  const double rough = (radians - quarters * 0x1.921fbp+0) - quarters * 0x1.5110ap-22;
  const double third = quarters * 0x1.4611ap-42;
  const double fourth = quarters * 0x1.898ccp-64;
  const double fifth = quarters * 0x1.45c06e0e68948p-86;
  const double close = rough - third;
  const double closer = close - fourth;
  const double x = closer - fifth;
  const double rest = ((rough - close) - third) + ((close - closer) - fourth) + ((closer - x) - fifth);
  return sinCosPastQuarters(x, rest, quarters);
}

}  // namespace

SinCos sinCos(double radians) {
  if (std::abs(radians) < 6e9) return sinCosOfRadians(radians);
  return std::isfinite(radians) ? sinCosOfRadians(std::fmod(radians, 2 * kPi)) : SinCos{kNoNumber, kNoNumber};
}

SinCos sinCosDeg(double degrees) {
  if (std::abs(degrees) < 1e9) return sinCosOfDegrees(degrees);
  return std::isfinite(degrees) ? sinCosOfDegrees(std::fmod(degrees, 360)) : SinCos{kNoNumber, kNoNumber};
}

double arcTan2(double y, double x) {
  if (y == 0 && x > 0) return y;  // most shots are aimed straight along their bearing
  if (std::isunordered(y, x)) return kNoNumber;
  constexpr Series<26> kTerms([](int i) { return (i % 2 == 0 ? -1.0 : 1.0) / (2 * i + 3); });
  constexpr double kRestOfEighth = 0x1.1a62633145c07p-55;  // π/4, less the nearest double
  constexpr double kMost = std::numeric_limits<double>::max() / 2;
  const double run = lesser(std::abs(x), kMost);
  const double rise = lesser(std::abs(y), kMost);
  const double small = lesser(run, rise);
  const double large = greater(greater(run, rise), 0x1p-1074);
  // It is a whole number of eighths of a turn, and the arc tangent of at most a half.
  const bool diagonal = large < small + small;
  double slope = (diagonal ? small - large : small) / (diagonal ? small + large : large);
  double eighths = diagonal ? 1 : 0;
  if (run < rise) eighths = 2 - eighths;
  if (std::signbit(x)) eighths = 4 - eighths;
  if ((run < rise) != std::signbit(x)) slope = -slope;
  const double squared = slope * slope;
  const double rest = slope + (eighths * kRestOfEighth + slope * (squared * kTerms.at(squared)));
  return std::copysign(eighths * (kPi / 4) + rest, y);
}

double arcTan2Deg(double y, double x) { return arcTan2(y, x) / kRadiansPerDegree; }

double exponential(double x) {
  if (std::isnan(x)) return x;
  constexpr Series<12> kTerms([](int i) { return overFactorial(i + 2); });
  x = std::clamp(x, -999.0, 999.0);
  const double doublings = nearestWhole(x * (1 / kLogOfTwo));
  const double rest = (x - doublings * kLogOfTwo) - doublings * kRestOfLogOfTwo;
  return std::ldexp(1 + (rest + rest * rest * kTerms.at(rest)), static_cast<int>(doublings));
}

// log(1 + f) is twice the inverse hyperbolic tangent of f / (2 + f).
double logarithm(double x) {
  if (!(x > 0)) return x == 0 ? -kInfinity : kNoNumber;
  if (std::isinf(x)) return x;
  constexpr Series<11> kTerms([](int i) { return 2.0 / (2 * i + 3); });
  int doublings = std::ilogb(x);
  if (std::ldexp(x, -doublings) >= std::numbers::sqrt2) ++doublings;
  const double f = std::ldexp(x, -doublings) - 1;
  const double s = f / (2 + f);
  const double small = s * (f - s * s * kTerms.at(s * s)) - doublings * kRestOfLogOfTwo;
  return doublings * kLogOfTwo + (f - small);
}

}  // namespace carom
