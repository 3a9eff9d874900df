#pragma once

namespace carom::ball {

// Of moist air (kg/m³), at an altitude (m) and a relative humidity from 0 to 1.
double airDensity(double altitude, double temperatureC, double humidity);

double airViscosity(double temperatureC);  // Pa s

}  // namespace carom::ball
