#include "results/column_units.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "plan/catalog.hpp"
#include "results/statistic.hpp"
#include "scenario/values.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

// Null for a column that does not hold measures.
std::optional<std::string_view> ownUnit(const Plan& plan, const OutcomeColumn& column) {
  if (column.type != CellType::Measured && column.type != CellType::Exact) return std::nullopt;
  if (column.source == OutcomeColumn::Source::Time) return "s";
  if (column.source == OutcomeColumn::Source::Own) return plan.kind().columns[column.index].unit;
  if (column.isInput()) return plan.axes[column.axis].variables[column.index].info.quantity.unit;
  const Noise& noise = plan.noise[column.index];
  const PathInfo noisy = Catalog(plan.scenario).find(noise.path).value_or(PathInfo());
  return noise.relative ? "" : differenceUnit(noisy.quantity.unit);
}

// The conversion of input is turned round, because only the column's own unit can tell grams from gravities.
std::optional<UnitConversion> conversionTo(std::string_view unit, std::string_view own) {
  const std::optional<UnitConversion> back = unitConversion(unit, own);
  if (!back) return std::nullopt;
  return UnitConversion{back->divisor, back->multiplier, back->toZero, back->fromZero};
}

}  // namespace

ColumnUnits::ColumnUnits(const Plan& plan, const std::vector<OutcomeColumn>& columns,
                         const std::vector<UnitChoice>& choices) {
  for (const UnitChoice& choice : choices) {
    std::vector<OutcomeColumn> named = columns;
    std::erase_if(named, [&](const auto& column) { return columnsNamed({column}, choice.column).empty(); });
    for (const OutcomeColumn& column :
         named.empty() ? pickColumns(columns, {choice.column}, "--unit") : named) {
      const std::optional<std::string_view> own = ownUnit(plan, column);
      if (!own) throw InputError(fmt::format("--unit: {} is not a column of measured numbers", column.name));
      const auto ofValues = conversionTo(choice.unit, *own);
      const auto ofDifferences = conversionTo(choice.unit, differenceUnit(*own));
      if (!ofValues || !ofDifferences) {
        throw InputError(fmt::format("--unit: {} cannot be written in {}; expected one of {}", column.name,
                                     excerpt(choice.unit), unitsLike(*own)));
      }
      changes_[column.name] = changes_["outcome." + column.name] = {choice.unit, *ofValues};
      for (const ColumnSpec& statistic : statisticSchema(column.name)) {
        changes_[statistic.name] = {choice.unit,
                                    statistic.name.ends_with(".sd") ? *ofDifferences : *ofValues};
      }
    }
  }
}

void ColumnUnits::share(const std::string& column, const std::string& other) {
  if (changes_.contains(column)) changes_[other] = changes_[column];
}

std::vector<std::string> ColumnUnits::warningsOn(const std::vector<Condition>& where,
                                                 const std::vector<std::string>& by) const {
  std::vector<std::string> warnings;
  const auto check = [&](std::string_view flag, const std::string& column) {
    const auto change = std::find_if(changes_.begin(), changes_.end(), [&](const auto& named) {
      return lowered("." + named.first).ends_with(lowered("." + column));
    });
    if (change == changes_.end()) return;
    warnings.push_back(fmt::format("{} takes {} in carom's own unit, and not in {}, in which it is written",
                                   flag, column, change->second.unit));
  };
  for (const Condition& condition : where) check("--where", condition.column);
  for (const std::string& key : by) {
    if (const std::size_t colon = key.find(':'); colon != std::string::npos)
      check("--by", key.substr(0, colon));
  }
  return warnings;
}

TableSink* ColumnUnits::before(TableSink* sink) {
  return sink && !changes_.empty() ? &converters_.emplace_back(changes_, *sink) : sink;
}

void ColumnUnits::Converter::begin(const TableSchema& schema) {
  TableSchema shown = schema;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const auto change = changes_.find(shown[i].name);
    if (change == changes_.end() || shown[i].type == CellType::Integer || holdsWords(shown[i].type)) continue;
    shown[i].name += fmt::format(" ({})", change->second.unit);
    conversions_[i] = change->second.convert;
  }
  sink_.begin(shown);
}

std::function<void()> ColumnUnits::Converter::take(const ColumnBlock& block) {
  constexpr int kTypedDigits = 13;  // what is left of a typed value after it is converted there and back
  ColumnBlock shown = block;
  for (const auto& [place, convert] : conversions_) {
    BlockColumn& column = shown.columns[place];
    for (double& value : column.values) {
      if (!std::isfinite(value)) continue;
      value = column.type == CellType::Exact ? roundedToDigits(convert(value), kTypedDigits) : convert(value);
    }
  }
  return sink_.take(shown);
}

}  // namespace carom
