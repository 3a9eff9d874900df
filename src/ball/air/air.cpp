#include "ball/air/air.hpp"

#include <algorithm>
#include <cmath>

#include "base/math/trig.hpp"

namespace carom::ball {
namespace {

constexpr double kZeroCelsius = 273.15;  // K

// Pa, of the US Standard Atmosphere (1976), which is isothermal from 11 to 20 km.
double standardPressure(double altitude) {
  constexpr double kTropopause = 11000;     // m
  constexpr double kScaleHeight = 6341.62;  // m, at 216.65 K
  if (altitude > kTropopause)
    return standardPressure(kTropopause) * exponential((kTropopause - altitude) / kScaleHeight);
  return 101325 * exponential(5.25588 * logarithm(1 - 2.25577e-5 * altitude));
}

double largestOf(const Curve& curve) { return std::max(curve.most, -curve.least); }

}  // namespace

double airDensity(double altitude, double temperatureC, double humidity) {
  constexpr double kGasConstant = 287.05;  // J/(kg K), of dry air
  const double pressure = standardPressure(altitude);
  // The pressure of the vapour after Buck (1996), in Pa.
  const double vapour = humidity * 611.21 *
                        exponential((18.678 - temperatureC / 234.5) * temperatureC / (257.14 + temperatureC));
  return (pressure - 0.378 * std::min(vapour, pressure)) / (kGasConstant * (temperatureC + kZeroCelsius));
}

// Sutherland (1893).
double airViscosity(double temperatureC) {
  const double kelvin = temperatureC + kZeroCelsius;
  return 1.458e-6 * kelvin * std::sqrt(kelvin) / (kelvin + 110.4);
}

void settleForm(Air& air) {
  air.windy = air.wind != Vec3{};
  air.drags = air.drag > 0;
  air.lifts = air.lift != 0;
  air.decays = air.decay > 0;
  air.damps = air.damping > 0;
  if (!air.drags) air.dragCurve = air.spinDrag = nullptr;
  if (!air.lifts) air.liftCurve = nullptr;
  const auto isTable = [](const Curve* curve) { return curve != nullptr && curve->pieces > 0; };
  air.tabled = isTable(air.dragCurve) || isTable(air.liftCurve);
  air.constant = air.dragCurve == nullptr && air.liftCurve == nullptr && !air.decays && !air.damps;
}

bool neverTurnsBack(const Air& air, const Vec3& velocity, const Vec3& spin, const Vec3& direction,
                    double gap) {
  const Vec3 u = velocity - air.wind;
  // Lift does no work in the air's own frame, so a ball climbs no higher than its speed would take it.
  const bool losesEnergy = air.wind.z <= 0 && !(air.damps && air.windy);
  if (!air.constant && direction == -kUnitZ && losesEnergy && dot(u, u) < 2 * air.gravity * gap) return true;

  const Curve* drag = air.dragCurve;
  const double leastDrag = air.drag * (drag != nullptr ? drag->least : 1);
  const double terminalSpeed = air.gravity == 0 ? 0 : std::sqrt(std::abs(air.gravity) / leastDrag);
  const double speed = std::max({length(u), terminalSpeed, air.damps ? length(air.wind) : 0});
  // To turn back it must pass through no speed along `direction`; this bounds its acceleration there.
  double lift = air.lift * length(cross(direction, spin));
  if (air.liftCurve != nullptr && lift > 0) lift *= largestOf(*air.liftCurve) * speed / length(spin);
  const double backward =
      air.drag * (drag != nullptr ? drag->most : 1) * greater(-dot(air.wind, direction), 0.0) + lift;
  const double forward = -air.gravity * direction.z;
  return backward == 0 ? forward >= 0 : forward >= backward * speed;
}

}  // namespace carom::ball
