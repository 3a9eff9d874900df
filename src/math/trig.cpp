#include "math/trig.hpp"

#include <sleef.h>

namespace carom {

// SLEEF's "cinz" functions are its reproducible ones, and "purec" those without fused operations.

SinCos sinCos(double radians) {
  const auto pair = Sleef_cinz_sincosd1_u10purec(radians);
  return {pair.x, pair.y};
}

SinCos sinCosDeg(double degrees) {
  const auto pair = Sleef_cinz_sincospid1_u35purec(degrees / 180);
  return {pair.x + 0.0, pair.y + 0.0};  // adding zero turns -0 into 0
}

double arcTan2(double y, double x) { return Sleef_cinz_atan2d1_u10purec(y, x); }
double arcTan2Deg(double y, double x) { return arcTan2(y, x) / kRadiansPerDegree; }
double exponential(double x) { return Sleef_cinz_expd1_u10purec(x); }
double logarithm(double x) { return Sleef_cinz_logd1_u10purec(x); }

}  // namespace carom
