#include "text/units.hpp"

#include <numbers>
#include <utility>

#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

constexpr double kPi = std::numbers::pi;

struct Unit {
  std::string_view base;       // units with one base convert to each other
  std::string_view spellings;  // the usual one first
  double multiplier = 1;       // one of it is multiplier / divisor of the base
  double divisor = 1;
};

constexpr Unit kUnits[] = {
    {"m", "m meter meters metre metres"},
    {"m", "cm centimeters centimetres", 1, 100},
    {"m", "mm millimeters millimetres", 1, 1000},
    {"m", "km", 1000},
    {"m", "in in. inch inches \" ″", 254, 10000},
    {"m", "ft ft. foot feet ' ′", 3048, 10000},
    {"m", "yd yds yard yards", 9144, 10000},
    {"m/s", "m/s mps m/sec ms^-1 ms-1"},
    {"m/s", "cm/s", 1, 100},
    {"m/s", "mm/s", 1, 1000},
    {"m/s", "km/h kph kmh kmph km/hr", 10, 36},
    {"m/s", "mph mi/h mi/hr", 44704, 100000},
    {"m/s", "ft/s fps ft/sec", 3048, 10000},
    {"m/s", "in/s", 254, 10000},
    {"m/s", "kn kt knot knots", 1852, 3600},
    {"m/s^2", "m/s^2 m/s2 m/s/s ms^-2 ms-2"},
    {"m/s^2", "ft/s^2 ft/s2", 3048, 10000},
    {"m/s^2", "g", 980665, 100000},
    {"deg", "deg deg. degree degrees ° º"},
    {"deg", "rad radian radians", 180, kPi},
    {"Hz", "Hz rev/s rps 1/s"},
    {"Hz", "rpm rev/min 1/min", 1, 60},
    {"Hz", "rad/s rad/sec", 1, 2 * kPi},
    {"Hz", "deg/s °/s deg/sec dps", 1, 360},
    {"s", "s sec secs second seconds"},
    {"s", "ms msec milliseconds", 1, 1000},
    {"s", "min minutes", 60},
    {"kg", "kg kilograms"},
    {"kg", "g gram grams", 1, 1000},
    {"kg", "oz ounces", 45359237, 1600000000},
    {"kg", "lb lbs pounds", 45359237, 100000000},
    {"kg/m^3", "kg/m^3 kg/m3 g/l"},
    {"kg/m^3", "g/cm^3 g/cm3", 1000},
    {"", "1 - unitless dimensionless"},
    {"", "% percent", 1, 100},
};

std::string normalised(std::string_view unit) {
  std::string text;
  while (!unit.empty()) text += lowered(takeWord(unit));
  for (const auto& [raised, plain] : {std::pair{"²", "^2"}, std::pair{"³", "^3"}}) {
    if (text.ends_with(raised)) text.replace(text.size() - 2, 2, plain);
  }
  return text;
}

bool isSpelt(const Unit& unit, std::string_view spelling) {
  for (std::string_view rest = unit.spellings; !rest.empty();) {
    if (equalIgnoringCase(takeWord(rest), spelling)) return true;
  }
  return false;
}

const Unit* parameterUnit(std::string_view name) {
  const std::string spelling = name.empty() ? "1" : normalised(name);
  for (const Unit& unit : kUnits) {
    if (isSpelt(unit, spelling)) return &unit;
  }
  return nullptr;
}

}  // namespace

double UnitConversion::operator()(double value) const {
  return multiplier == divisor ? value : roundedToDigits(value * multiplier / divisor, 15);
}

std::optional<UnitConversion> unitConversion(std::string_view from, std::string_view to) {
  const std::string spelling = normalised(from);
  if (spelling.empty() || spelling == normalised(to)) return UnitConversion{};
  const Unit* target = parameterUnit(to);
  if (target == nullptr) return {};
  for (const Unit& unit : kUnits) {
    if (unit.base == target->base && isSpelt(unit, spelling))
      return UnitConversion{unit.multiplier * target->divisor, unit.divisor * target->multiplier};
  }
  return {};
}

std::string unitsLike(std::string_view to) {
  const Unit* target = parameterUnit(to);
  if (target == nullptr) return std::string(to);
  std::string list;
  for (const Unit& unit : kUnits) {
    if (unit.base != target->base) continue;
    std::string_view spellings = unit.spellings;
    list.append(list.empty() ? "" : ", ").append(takeWord(spellings));
  }
  return list;
}

}  // namespace carom
