#include "results/columns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "results/summary_rows.hpp"
#include "scenario/values.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

using Source = OutcomeColumn::Source;

// The user's columns give way to the program's, in the outcomes and in the summary, and kept ones to paths.
// Case makes no difference, as it makes none to those who read the table.
void makeDistinct(const Plan& plan, std::vector<OutcomeColumn>& columns) {
  const std::vector<std::string> counts = countColumns(plan.kind());
  std::set<std::string> taken{"row", "sample", std::string(kPartColumn)};
  taken.insert(counts.begin(), counts.end());
  for (const OutcomeColumn& column : columns) {
    if (!column.isInput()) taken.insert(column.name);
  }
  for (const Source source : {Source::Variable, Source::Kept}) {
    for (OutcomeColumn& column : columns) {
      while (column.source == source && !taken.insert(lowered(column.name)).second) {
        column.name.insert(0, plan.axes[column.axis].role == Axis::Role::Table ? "table." : "sweep.");
      }
    }
  }
}

void encodeValue(const Value& value, RowEncoder& row) {
  switch (value.type) {
    case Value::Type::Null:
      return row.absent();
    case Value::Type::Flag:
      return row.flag(value.flag);
    case Value::Type::Number:
      return row.exact(value.number);
    case Value::Type::Text:
      return row.text(value.text);
    default:
      return row.text(formatJsonLine(value));
  }
}

void encodeOwn(const Column& column, double value, const Outcome& outcome, RowEncoder& row) {
  if (outcome.result == Outcome::kInvalid) return row.absent();
  if (column.type == ColumnType::Text) return row.text(outcome.text);
  if (column.type == ColumnType::Measured) return row.measured(value);
  return std::abs(value) < 1e18 ? row.integer(static_cast<std::int64_t>(value)) : row.absent();
}

void encodeResult(const Kind& kind, const OutcomeColumn& column, const Outcome& outcome, RowEncoder& row) {
  const bool valid = outcome.result != Outcome::kInvalid;
  switch (column.source) {
    case Source::Made:
      return row.flag(valid && outcome.result < kind.madeResults);
    case Source::Result:
      return row.text(valid ? kind.results[outcome.result] : "invalid");
    case Source::Time:
      return row.measured(valid ? outcome.time : kAbsent);
    default:
      return encodeOwn(kind.columns[column.index], outcome.own[column.index], outcome, row);
  }
}

}  // namespace

std::vector<OutcomeColumn> outcomeColumns(const Plan& plan) {
  std::vector<OutcomeColumn> columns{{"run", Source::Run}};
  if (plan.table()) columns.push_back({"row", Source::Row});
  if (plan.samples > 1) columns.push_back({"sample", Source::Sample});
  for (std::size_t a = 0; a < plan.axes.size() && plan.axes[a].role != Axis::Role::Free; ++a) {
    const Axis& axis = plan.axes[a];
    for (std::size_t i = 0; i < axis.kept.size(); ++i)
      columns.push_back({axis.kept[i].name, Source::Kept, i, a});
    for (std::size_t i = 0; i < axis.variables.size(); ++i) {
      columns.push_back({axis.variables[i].path, Source::Variable, i, a});
    }
  }
  for (std::size_t i = 0; i < plan.noise.size(); ++i) {
    columns.push_back({"noise." + plan.noise[i].path, Source::Draw, i});
  }
  columns.insert(columns.end(), {{"made", Source::Made}, {"result", Source::Result}, {"time", Source::Time}});
  for (std::size_t i = 0; i < plan.kind().columns.size(); ++i) {
    columns.push_back({std::string(plan.kind().columns[i].name), Source::Own, i});
  }
  makeDistinct(plan, columns);
  return columns;
}

std::vector<OutcomeColumn> pickColumns(const std::vector<OutcomeColumn>& columns,
                                       const std::vector<std::string>& names, std::string_view flag) {
  std::vector<OutcomeColumn> picked;
  for (const std::string& name : names) {
    std::vector<OutcomeColumn> matches;
    for (const OutcomeColumn& column : columns) {
      if (column.name == name) {
        matches = {column};
        break;
      }
      if (column.isInput() && lowered("." + column.name).ends_with(lowered("." + name)))
        matches.push_back(column);
    }
    if (matches.size() != 1) {
      throw InputError(fmt::format("{}: {} {}", flag, excerpt(name),
                                   matches.empty()
                                       ? "is not a column for it; " + suggestion(name, namesOf(columns))
                                       : "is ambiguous: it could be " + joinText(namesOf(matches), " or ")));
    }
    if (std::any_of(picked.begin(), picked.end(),
                    [&](const auto& other) { return other.name == matches[0].name; })) {
      throw InputError(fmt::format("{}: {} is named twice", flag, excerpt(name)));
    }
    picked.push_back(matches[0]);
  }
  return picked;
}

std::vector<std::string> namesOf(const std::vector<OutcomeColumn>& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const OutcomeColumn& column : columns) names.push_back(column.name);
  return names;
}

void encodeInput(const Plan& plan, const OutcomeColumn& column, const Places& places, RowEncoder& row) {
  const Axis& axis = plan.axes[column.axis];
  const std::uint32_t at = places[column.axis];
  if (column.source == Source::Row) return row.integer(at);
  if (column.source == Source::Kept) return row.copied(axis.kept[column.index].text(at));
  const Variable& variable = axis.variables[column.index];
  if (!variable.has(at)) return encodeValue(variable.fallback, row);
  return variable.numeric ? row.exact(variable.number(at))
                          : encodeValue(variable.values[variable.choices[at]], row);
}

void encodeOutcomes(const Plan& plan, const std::vector<OutcomeColumn>& columns, const Block& block,
                    RowEncoder& rows) {
  Places places = plan.placesOf(block.range.begin / plan.samples);
  std::uint64_t sample = block.range.begin % plan.samples;
  for (std::size_t i = 0; i < block.outcomes.size(); ++i) {
    for (const OutcomeColumn& column : columns) {
      if (column.source == Source::Run || column.source == Source::Sample) {
        rows.integer(
            static_cast<std::int64_t>(column.source == Source::Run ? block.range.begin + i : sample));
      } else if (column.source == Source::Draw) {
        rows.measured(block.draws[i * plan.noise.size() + column.index]);
      } else if (column.isInput()) {
        encodeInput(plan, column, places, rows);
      } else {
        encodeResult(plan.kind(), column, block.outcomes[i], rows);
      }
    }
    rows.endRow();
    if (++sample < plan.samples) continue;
    sample = 0;
    plan.advance(places);
  }
}

}  // namespace carom
