#include "batch/plan/steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/units.hpp"
#include "batch/plan/catalog.hpp"
#include "batch/scenario/values.hpp"

namespace carom {
namespace {

constexpr std::size_t kMaxSweepValues = 100'000'000;  // of one path

const Value& rangePart(const Value& entry, const std::string& path, std::string_view key) {
  const Value* part = entry.find(key);
  if (!part) refuse(entry, path, fmt::format("has no \"{}\"; a range needs from, to and step", key));
  if (part->type != Value::Type::Number && !isMeasure(part->text))
    refuseValue(*part, fmt::format("{}.{}", path, key), "a number");
  return *part;
}

// Its number as it was typed, whatever its unit.
double typedNumber(const Value& part) {
  return parseNumber(splitMeasure(trimmed(part.text)).number).value_or(0);
}

// Counted in the unit that all three parts were typed in, the steps land on the range's end.
DecimalRange rangeOf(const std::array<const Value*, 3>& parts, std::array<double, 3> numbers,
                     Variable& variable) {
  const std::string_view own = variable.info.quantity.unit;
  const auto conversionOf = [own](const Value* part) {
    return unitConversion(splitMeasure(trimmed(part->text)).unit, own).value_or(UnitConversion());
  };
  const UnitConversion ofStep = conversionOf(parts[2]);
  std::array<double, 3> typed{};
  bool shared = true;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const bool plain = parts[i]->type == Value::Type::Number;
    typed[i] = plain ? parts[i]->number : typedNumber(*parts[i]);
    shared &= plain ? ofStep(typed[i]) == typed[i] : conversionOf(parts[i])(1) == ofStep(1);
  }
  if (shared && ofStep(1) != 1) variable.rangeUnit = ofStep;
  if (variable.rangeUnit) numbers = typed;
  return {numbers[0], numbers[1], numbers[2]};
}

std::size_t readRange(const Value& entry, Variable& variable) {
  const std::string path = "sweep." + entry.key;
  readEntry(entry, path, declareRange);
  if (!variable.info.isNumber())
    refuse(entry, path, "is not a number, so it needs a list of values, not a range");
  const bool whole = variable.info.type == PathType::Whole;
  const Value& first = rangePart(entry, path, "from");
  const double from = requireNumber(first, path + ".from", variable.info.quantity, whole);
  const Value& last = rangePart(entry, path, "to");
  const double to = requireNumber(last, path + ".to", variable.info.quantity, whole);
  const Value& step = rangePart(entry, path, "step");
  const double stride =
      numberIn(step, path + ".step", differenceUnit(variable.info.quantity.unit)).value_or(0);
  if (stride == 0 || (to != from && (to > from) != (stride > 0))) {
    refuseValue(step, path + ".step",
                fmt::format("a {} step, to go from {} to {}", to < from ? "negative" : "positive",
                            formatNumber(from), formatNumber(to)));
  }
  if (whole && stride != std::floor(stride)) refuseValue(step, path + ".step", "a whole number");
  const DecimalRange range = rangeOf({&first, &last, &step}, {from, to, stride}, variable);
  if (range.size() > kMaxSweepValues || !range.resolvesStep()) {
    refuseValue(
        step, path + ".step",
        fmt::format("a longer step: a range may have at most {} values, all different", kMaxSweepValues));
  }
  variable.numeric = true;
  variable.range = range;
  return static_cast<std::size_t>(range.size());
}

std::size_t readList(const Value& entry, Variable& variable) {
  variable.numeric =
      variable.info.isNumber() && std::ranges::count(entry.items, Value::Type::Null, &Value::type) == 0;
  for (const Value& item : entry.items) {
    if (variable.numeric) {
      variable.numbers.push_back(requireNumber(item, "sweep." + entry.key, variable.info.quantity,
                                               variable.info.type == PathType::Whole));
    } else {
      variable.choices.push_back(static_cast<std::uint32_t>(variable.values.size()));
      variable.values.push_back(item);
    }
  }
  return entry.items.size();
}

// Of numbers or of vectors. Anything deeper may mix quantities, as the points of a curve do.
void shareUnitOfSweep(Value& entry) {
  std::vector<Value*> values;
  const auto isList = [](const Value& value) { return value.type == Value::Type::List; };
  for (Value& item : entry.items) {
    if (std::ranges::none_of(item.items, isList)) values.push_back(&item);
  }
  const Value* step = entry.find("step");
  const auto isBare = [](const Value* value) {
    return value->type == Value::Type::Number && value->number != 0;
  };
  const bool hasBare = std::ranges::any_of(values, isBare);
  shareUnit(values, "sweep." + entry.key);
  if (!step || !hasBare || step->type != Value::Type::Text || !entry.find("from") || !entry.find("to"))
    return;
  // In 1:2:10cm the ends cannot be in cm.
  if (std::abs(typedNumber(*step)) >
      std::abs(typedNumber(*entry.find("to")) - typedNumber(*entry.find("from"))))
    refuse(entry, "sweep." + entry.key,
           "in one unit, the step is longer than the range; give each number its unit");
}

Axis readSweep(Value entry, Catalog& catalog) {
  const std::string path = "sweep." + entry.key;
  const bool isRange = entry.type == Value::Type::Object;
  if (!isRange && (entry.type != Value::Type::List || entry.items.empty())) {
    refuseValue(entry, path, R"(a list of values, or {"from": A, "to": B, "step": C})");
  }
  const bool general = isGeneral(entry.key);
  const std::optional<PathInfo> info = catalog.find(entry.key);
  // A listed value of an unknown path goes to the reader, since another variable may bring that path about.
  if (!info && (isRange || general || entry.key.find('.') == std::string::npos || hasWildcard(entry.key))) {
    refuse(entry, "sweep",
           fmt::format("{} is not a path that can be swept; {}", excerpt(entry.key),
                       catalog.suggest(entry.key)));
  }
  if (!info || info->type != PathType::Text) shareUnitOfSweep(entry);
  Axis axis;
  axis.source = entry.source;
  axis.lines = {entry.line};
  Variable& variable = axis.variables.emplace_back(Variable{entry.key, info.value_or(PathInfo())});
  axis.size = isRange ? readRange(entry, variable) : readList(entry, variable);
  if (general && !variable.numeric) refuse(entry, path, "found null; expected only numbers");
  axis.findStructures();
  return axis;
}

}  // namespace

std::vector<Axis> readSweeps(const Scenario& scenario, Catalog& catalog) {
  std::vector<Axis> axes;
  for (const Value& entry : scenario.entries("sweep")) axes.push_back(readSweep(entry, catalog));
  std::ranges::sort(axes, {}, [](const Axis& axis) { return axis.variables[0].path; });
  return axes;
}

}  // namespace carom
