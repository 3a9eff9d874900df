#include "batch/results/column_units.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "batch/plan/catalog.hpp"
#include "batch/results/statistic.hpp"
#include "table/read/table_reader.hpp"

namespace carom {
namespace {

// Null for a column that does not hold measures.
std::optional<std::string_view> ownUnit(const Plan& plan, const OutcomeColumn& column) {
  if (column.type != CellType::Measured && column.type != CellType::Exact) return std::nullopt;
  if (column.source == OutcomeColumn::Source::Time) return "s";
  if (column.source == OutcomeColumn::Source::Own)
    return std::ranges::find(plan.columns, column.index, &PlanColumn::place)->unit;
  if (column.isInput()) return plan.axes[column.axis].variables[column.index].info.quantity.unit;
  const Noise& noise = plan.noise[column.index];
  const PathInfo noisy = Catalog(plan.scenario).infoOf(noise.path);
  return noise.relative ? "" : differenceUnit(noisy.quantity.unit);
}

ColumnScale scaleOf(std::string_view unit, std::string_view own, const OutcomeColumn& column,
                    std::string_view flag) {
  if (const std::optional<UnitConversion> toOwn = unitConversion(unit, own)) return {*toOwn};
  throw InputError(fmt::format("{}: {} cannot be written in {}; expected one of {}", flag, column.name,
                               excerpt(unit), unitsLike(own)));
}

}  // namespace

ColumnUnits::ColumnUnits(const Plan& plan, std::vector<OutcomeColumn> columns,
                         const std::vector<UnitChoice>& choices)
    : plan_(plan), columns_(std::move(columns)) {
  for (const UnitChoice& choice : choices) {
    std::vector<OutcomeColumn> named = columns_;
    std::erase_if(named, [&](const auto& column) { return columnsNamed({column}, choice.column).empty(); });
    for (const OutcomeColumn& column :
         named.empty() ? pickColumns(columns_, {choice.column}, "--unit") : named) {
      const std::optional<std::string_view> own = ownUnit(plan, column);
      if (!own) throw InputError(fmt::format("--unit: {} is not a column of measured numbers", column.name));
      const Change ofValues{choice.unit, scaleOf(choice.unit, *own, column, "--unit")};
      const Change ofDifferences{choice.unit, scaleOf(choice.unit, differenceUnit(*own), column, "--unit")};
      changes_[column.name] = ofValues;
      for (const ColumnSpec& statistic : statisticSchema(column.name))
        changes_[statistic.name] = statistic.name.ends_with(".sd") ? ofDifferences : ofValues;
    }
  }
}

void ColumnUnits::share(const std::string& column, const std::string& other) {
  shared_[other] = column;
  if (changes_.contains(column)) changes_[other] = changes_[column];
}

std::optional<ScaledNumber> ColumnUnits::read(const OutcomeColumn& column, std::string_view text,
                                              std::string_view flag) const {
  if (const std::optional<double> bare = parseNumber(text)) {
    const auto change = changes_.find(column.name);
    return ScaledNumber{*bare, change == changes_.end() ? ColumnScale() : change->second.scale};
  }
  const std::string headed = column.type == CellType::Copied ? splitUnit(column.name).unit : "";
  const std::optional<std::string_view> own =
      isUnit(headed) ? std::optional<std::string_view>(headed) : ownUnit(plan_, column);
  if (!own || !isMeasure(text)) return std::nullopt;
  const Measure measure = splitMeasure(text);
  return ScaledNumber{parseNumber(measure.number).value_or(0), scaleOf(measure.unit, *own, column, flag)};
}

std::vector<Condition> ColumnUnits::read(std::vector<Condition> where) const {
  for (Condition& condition : where) {
    // A column may be called by the header that it is written under, as in `carry (yd)`.
    const TableColumn header = splitUnit(condition.column);
    std::string text = condition.text;
    if (columnsNamed(columns_, condition.column).empty() && isUnit(header.unit)) {
      condition.column = header.name;
      if (parseNumber(text)) text += " " + header.unit;
    }
    const std::vector<OutcomeColumn> named = columnsNamed(columns_, condition.column);
    if (named.empty() && !condition.number) condition.number = parseMeasure(text, "");  // a rate, in percent
    const std::optional<ScaledNumber> given =
        named.size() == 1 ? read(named[0], text, "--where") : std::nullopt;
    if (!given) continue;
    condition.number = given->scale.toOwn(given->number);
    if (condition.number != given->number) condition.scale = given->scale;
  }
  return where;
}

std::string ColumnUnits::unitOf(const std::string& name) const {
  const std::string& meant = shared_.contains(name) ? shared_.at(name) : name;
  for (const OutcomeColumn& column : columns_) {
    if (column.name == meant || (meant.starts_with(column.name + ".") && !meant.ends_with(".count") &&
                                 std::ranges::count(namesOf(statisticSchema(column.name)), meant) > 0))
      return std::string(ownUnit(plan_, column).value_or(""));
  }
  return "";
}

TableSink* ColumnUnits::before(TableSink* sink, Ranker rank) {
  return sink && (sink->isOnScreen() || !changes_.empty())
             ? &converters_.emplace_back(*this, *sink, std::move(rank))
             : sink;
}

void ColumnUnits::Converter::begin(const TableSchema& schema) {
  TableSchema shown = schema;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    if (sink_.isOnScreen()) {
      shown[i].rank = rank_(shown[i]);
      shown[i].unit = units_.unitOf(shown[i].name);
    }
    const auto change = units_.changes_.find(shown[i].name);
    if (change == units_.changes_.end() || shown[i].type == CellType::Integer || holdsWords(shown[i].type))
      continue;
    shown[i].unit = change->second.unit;
    if (!sink_.isOnScreen()) shown[i].name += fmt::format(" ({})", change->second.unit);
    scales_[i] = change->second.scale;
  }
  sink_.begin(shown);
}

std::function<void()> ColumnUnits::Converter::take(const ColumnBlock& block) {
  ColumnBlock shown = block;
  for (const auto& [place, scale] : scales_) {
    BlockColumn& column = shown.columns[place];
    for (double& value : column.values) {
      if (!std::isfinite(value)) continue;
      value = column.type == CellType::Exact ? scale.typedFromOwn(value) : scale.fromOwn(value);
    }
  }
  return sink_.take(shown);
}

}  // namespace carom
