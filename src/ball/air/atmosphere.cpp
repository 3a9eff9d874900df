#include "ball/air/atmosphere.hpp"

#include <algorithm>
#include <cmath>

#include "math/trig.hpp"

namespace carom::ball {
namespace {

constexpr double kZeroCelsius = 273.15;  // K

}  // namespace

double airDensity(double altitude, double temperatureC, double humidity) {
  constexpr double kGasConstant = 287.05;  // J/(kg K), of dry air
  // The pressure of the standard atmosphere, and that of the vapour after Buck (1996), in Pa.
  const double pressure = 101325 * exponential(5.25588 * logarithm(1 - 2.25577e-5 * altitude));
  const double vapour = humidity * 611.21 *
                        exponential((18.678 - temperatureC / 234.5) * temperatureC / (257.14 + temperatureC));
  return (pressure - 0.378 * std::min(vapour, pressure)) / (kGasConstant * (temperatureC + kZeroCelsius));
}

// Sutherland (1893).
double airViscosity(double temperatureC) {
  const double kelvin = temperatureC + kZeroCelsius;
  return 1.458e-6 * kelvin * std::sqrt(kelvin) / (kelvin + 110.4);
}

}  // namespace carom::ball
