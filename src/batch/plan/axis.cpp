#include "batch/plan/axis.hpp"

#include <algorithm>
#include "base/text/numbers.hpp"
#include "batch/scenario/values.hpp"

namespace carom {
namespace {

constexpr int kExactPowersOfTen = 22;
constexpr double kLargestUnits = 1e15;
constexpr int kSafeDigits = 15;

bool isWholeAt(double value, double scale) {
  const double units = std::round(value * scale);
  return std::abs(units) <= kLargestUnits && units / scale == value;
}

}  // namespace

DecimalRange::DecimalRange(double from, double to, double step) : from_(from), step_(step), to_(to) {
  double scale = 1;
  for (int places = 0; places <= kExactPowersOfTen; ++places, scale *= 10) {
    if (!isWholeAt(from, scale) || !isWholeAt(to, scale) || !isWholeAt(step, scale)) continue;
    exact_ = true;
    scale_ = scale;
    from_ = std::round(from * scale);
    step_ = std::round(step * scale);
    const auto span = static_cast<std::int64_t>(std::round(to * scale) - from_);
    const std::int64_t steps = span / static_cast<std::int64_t>(step_);
    size_ = static_cast<double>(steps + 1);
    return;
  }
  // Numbers with all their digits came from a program, whose rounding must not cost the last value.
  size_ = std::floor((to - from) / step * (1 + 1e-12)) + 1;
}

bool DecimalRange::resolvesStep() const {
  const double largest = std::max(std::abs(from_), std::abs(from_ + (size_ - 1) * step_));
  return exact_ || size_ == 1 || std::abs(step_) > 1e-13 * largest;
}

double DecimalRange::operator[](std::uint64_t index) const {
  const double value = from_ + static_cast<double>(index) * step_ + 0.0;
  if (exact_) return value / scale_;
  const double rounded = index == 0 ? value : parseNumber(formatNumber(value, kSafeDigits)).value_or(value);
  return std::clamp(rounded, std::min(from_, to_), std::max(from_, to_));
}

Value Axis::valueAt(const Variable& variable, std::size_t at) const {
  Value value = variable.numeric ? numberValue(variable.number(at)) : variable.values[variable.choices[at]];
  if (role == Role::Sweep && !variable.numeric) return value;
  return placed(std::move(value), source, lines[std::min(at, lines.size() - 1)]);
}

void Axis::findStructures() {
  std::vector<const Variable*> shaping;
  for (const Variable& variable : variables) {
    if (!variable.numeric || variable.hasEmptyCells) shaping.push_back(&variable);
  }
  if (shaping.empty() && faults.empty()) return;
  structures.clear();
  firstPlaces.clear();
  std::map<std::vector<std::uint32_t>, std::uint32_t> known;
  std::vector<std::uint32_t> key;
  for (std::uint32_t at = 0; at < size; ++at) {
    if (faults.contains(at)) {
      structures.push_back(0);
      continue;
    }
    key.clear();
    for (const Variable* variable : shaping) {
      key.push_back(variable->numeric ? variable->has(at) : variable->choices[at]);
    }
    const auto [entry, isNew] = known.try_emplace(key, firstPlaces.size());
    if (isNew) firstPlaces.push_back(at);
    structures.push_back(entry->second);
  }
  if (firstPlaces.size() == 1) structures = {};
}

}  // namespace carom
