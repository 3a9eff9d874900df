#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace carom {

struct UnitConversion {
  double multiplier = 1;
  double divisor = 1;

  // Gives the decimal that a person would: 3 in is 0.0762 m, not 0.07619999999999999.
  double operator()(double value) const;
};

// From a unit as people write it ("in", "km/h", "°", "RPM") to a parameter's unit. An empty `from` converts
// nothing. Null if `from` is unknown or measures something else.
std::optional<UnitConversion> unitConversion(std::string_view from, std::string_view to);

// The units that convert to `to`, for a message: "m, cm, mm, km, in, ft, yd".
std::string unitsLike(std::string_view to);

}  // namespace carom
