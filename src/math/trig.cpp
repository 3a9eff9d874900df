#include "math/trig.hpp"

#include <sleef.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace carom {
namespace {

// Taylor's series in y = x², less its leading 1: of cos x from -y / 2!, or of sin x / x from -y / 3!.
// Eight terms are exact to rounding for |x| <= π/4.
template <int kFirstFactorial>
double seriesAfterOne(double y) {
  static constexpr std::array<double, 8> kTerms = [] {
    std::array<double, 8> terms{};
    double divisor = 1;
    for (int i = 0, n = kFirstFactorial; i < 8; ++i, n += 2) {
      divisor *= -n * (n - 1);
      terms[i] = 1 / divisor;
    }
    return terms;
  }();
  const auto pair = [y](int i) { return kTerms[i] + y * kTerms[i + 1]; };
  const double y2 = y * y;
  return y * ((pair(0) + y2 * pair(2)) + (y2 * y2) * (pair(4) + y2 * pair(6)));
}

}  // namespace

// SLEEF's "cinz" functions are its reproducible ones, and "purec" those without fused operations.

SinCos sinCos(double radians) {
  const auto pair = Sleef_cinz_sincosd1_u10purec(radians);
  return {pair.x, pair.y};
}

// Every shot calls this twice. Degrees reduce exactly, which makes it about twice as quick as SLEEF's.
SinCos sinCosDeg(double degrees) {
  constexpr double kRounder = 0x1.8p52;  // adding it leaves a whole number, in the lowest bits
  if (!(std::abs(degrees) < 1e9)) degrees = std::fmod(degrees, 360);
  const double shifted = degrees * (1.0 / 90) + kRounder;
  const double x = (degrees - 90 * (shifted - kRounder)) * kRadiansPerDegree;
  const double sin = x + x * seriesAfterOne<3>(x * x);
  const double cos = 1 + seriesAfterOne<2>(x * x);
  const std::array<double, 4> turned{sin + 0.0, cos, 0.0 - sin, -cos};  // never -0
  const auto quarters = std::bit_cast<std::uint64_t>(shifted);
  return {turned[quarters % 4], turned[(quarters + 1) % 4]};
}

double arcTan2(double y, double x) { return Sleef_cinz_atan2d1_u10purec(y, x); }
double arcTan2Deg(double y, double x) { return arcTan2(y, x) / kRadiansPerDegree; }
double quickArcTan2Deg(double y, double x) { return Sleef_cinz_atan2d1_u35purec(y, x) / kRadiansPerDegree; }
double exponential(double x) { return Sleef_cinz_expd1_u10purec(x); }
double logarithm(double x) { return Sleef_cinz_logd1_u10purec(x); }

}  // namespace carom
