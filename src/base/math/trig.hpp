#pragma once
// Transcendental functions that give the same bits on every CPU. Those of libm do not.

#include <numbers>

namespace carom {

inline constexpr double kPi = std::numbers::pi;
inline constexpr double kRadiansPerDegree = kPi / 180;

struct SinCos {
  double sin;
  double cos;
};

SinCos sinCos(double radians);
SinCos sinCosDeg(double degrees);  // exact at multiples of 90
double arcTan2(double y, double x);
double arcTan2Deg(double y, double x);
double exponential(double x);
double logarithm(double x);

}  // namespace carom
