#include "base/text/units.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"

namespace carom {
namespace {

constexpr double kPi = std::numbers::pi;
constexpr std::string_view kTemperatureDifference = "Δ°C";

struct Unit {
  std::string_view base;       // units with one base convert to each other
  std::string_view spellings;  // the usual one first
  double multiplier = 1;       // one of it is multiplier / divisor of the base
  double divisor = 1;
  double zero = 0;  // what it reads where the base reads 0
};

constexpr Unit kUnits[] = {
    {"m", "m meter meters metre metres"},
    {"m", "cm centimeter centimeters centimetre centimetres", 1, 100},
    {"m", "mm millimeter millimeters millimetre millimetres", 1, 1000},
    {"m", "km kilometers kilometres", 1000},
    {"m", "in inch inches \" ″", 254, 10000},
    {"m", "ft foot feet ' ′", 3048, 10000},
    {"m", "yd yds yrd yrds yard yards", 9144, 10000},
    {"m/s", "m/s mps ms^-1 ms-1"},
    {"m/s", "cm/s", 1, 100},
    {"m/s", "mm/s", 1, 1000},
    {"m/s", "km/h kph kmh kmph km/hr km/hour kilometers/hour kilometres/hour", 10, 36},
    {"m/s", "mph mi/h mi/hr miles/hour", 44704, 100000},
    {"m/s", "ft/s fps ftps ftsec", 3048, 10000},
    {"m/s", "in/s", 254, 10000},
    {"m/s", "kn kt kts knot knots", 1852, 3600},
    {"m/s^2", "m/s^2 m/s2 mps2 m/s/s ms^-2 ms-2"},
    {"m/s^2", "ft/s^2 ft/s2", 3048, 10000},
    {"m/s^2", "g", 980665, 100000},
    {"deg", "deg degs degree degrees ° º"},
    {"deg", "rad rads radian radians", 180, kPi},
    {"Hz", "Hz rev/s rps 1/s"},
    {"Hz", "rpm rpms rev/min r/min 1/min", 1, 60},
    {"Hz", "rad/s rad/sec radps radians/second", 1, 2 * kPi},
    {"Hz", "deg/s °/s deg/sec dps degrees/second", 1, 360},
    {"s", "s sec secs second seconds"},
    {"s", "ms msec msecs millis millisecond milliseconds", 1, 1000},
    {"s", "us µs μs usec usecs micros microsecond microseconds", 1, 1e6},
    {"s", "ns nsec nsecs nanos nanosecond nanoseconds", 1, 1e9},
    {"s", "min mins minute minutes", 60},
    {"kg", "kg kilograms"},
    {"kg", "g gram grams", 1, 1000},
    {"kg", "oz ounces", 45359237, 1600000000},
    {"kg", "lb lbs pounds", 45359237, 100000000},
    {"kg/m^3", "kg/m^3 kg/m3 g/l"},
    {"kg/m^3", "g/cm^3 g/cm3", 1000},
    {"°C", "°C C degC ºC ℃ celsius Δ°C"},
    {"°C", "°F F degF ºF ℉ fahrenheit", 5, 9, 32},
    {"°C", "K kelvin", 1, 1, 273.15},
    {"px", "px pix pixel pixels"},
    {"", "1 - unitless dimensionless"},
    {"", "% percent pct", 1, 100},
};

std::string normalised(std::string_view unit) {
  std::string text;
  while (!unit.empty()) {
    const std::string word = lowered(takeWord(unit));
    text += word == "per" ? "/" : word;
  }
  if (text.size() > 1) std::erase(text, '.');  // "yd.", "m.p.h."
  for (const auto& [raised, plain] : {std::pair{"²", "^2"}, std::pair{"³", "^3"}}) {
    if (text.ends_with(raised)) text.replace(text.size() - 2, 2, plain);
  }
  return text;
}

// Of this base, or of any. A length over a time is a speed.
std::optional<Unit> unitSpelt(std::string_view spelling, std::optional<std::string_view> base = {}) {
  for (const Unit& unit : kUnits) {
    if (unit.base == base.value_or(unit.base) && isAmongWords(spelling, unit.spellings)) return unit;
  }
  const std::size_t over = spelling.find('/');
  if (over == spelling.npos || base.value_or("m/s") != "m/s") return {};
  const auto length = unitSpelt(spelling.substr(0, over), "m");
  const auto time = unitSpelt(spelling.substr(over + 1), "s");
  if (!length || !time) return {};
  return Unit{"m/s", "", length->multiplier * time->divisor, length->divisor * time->multiplier};
}

std::optional<Unit> parameterUnit(std::string_view name) {
  return unitSpelt(name.empty() ? "1" : normalised(name));
}

}  // namespace

double UnitConversion::operator()(double value) const {
  if (multiplier == divisor && fromZero == toZero) return value;
  if (std::abs(value) >= 1e12) return value * multiplier / divisor;  // a clock's ticks need all their digits
  // A difference of near numbers has fewer good digits.
  return roundedToDigits((value - fromZero) * multiplier / divisor + toZero, fromZero == toZero ? 15 : 12);
}

std::optional<UnitConversion> unitConversion(std::string_view from, std::string_view to) {
  const std::string spelling = normalised(from);
  if (spelling.empty() || spelling == normalised(to)) return UnitConversion{};
  const std::optional<Unit> target = parameterUnit(to);
  const std::optional<Unit> unit = target ? unitSpelt(spelling, target->base) : std::nullopt;
  if (!unit) return {};
  return UnitConversion{unit->multiplier * target->divisor, unit->divisor * target->multiplier,
                        to == kTemperatureDifference ? 0 : unit->zero, target->zero};
}

std::string unitsLike(std::string_view to) {
  const std::optional<Unit> target = parameterUnit(to);
  if (!target) return std::string(to);
  std::string list;
  for (const Unit& unit : kUnits) {
    if (unit.base != target->base) continue;
    std::string_view spellings = unit.spellings;
    list.append(list.empty() ? "" : ", ").append(takeWord(spellings));
  }
  return list;
}

bool isUnit(std::string_view text) { return !text.empty() && text.size() < 24 && parameterUnit(text); }

std::string_view differenceUnit(std::string_view unit) {
  const std::optional<Unit> known = parameterUnit(unit);
  return known && known->base == "°C" ? kTemperatureDifference : unit;
}

Measure splitMeasure(std::string_view text) {
  std::size_t end = text.find_first_not_of("0123456789.,", text.find_first_of("0123456789"));
  if (end < text.size() && (text[end] == 'e' || text[end] == 'E'))
    end = text.find_first_not_of("0123456789", text.find_first_not_of("+-", end + 1));
  const std::string_view unit = end < text.size() ? trimmed(text.substr(end)) : "";
  // In "5-" and "5 1", what follows the number is no unit.
  return unit.empty() || unit == "-" || unit == "1" ? Measure{text} : Measure{text.substr(0, end), unit};
}

bool isMeasure(std::string_view text) {
  const Measure measure = splitMeasure(trimmed(text));
  return !measure.unit.empty() && parseNumber(measure.number);
}

std::optional<double> parseMeasure(std::string_view text, std::string_view to) {
  const Measure measure = splitMeasure(trimmed(text));
  const std::optional<double> number = parseNumber(measure.number);
  const auto convert = number && !measure.unit.empty() ? unitConversion(measure.unit, to) : std::nullopt;
  return convert ? std::optional((*convert)(*number)) : std::nullopt;
}

}  // namespace carom
