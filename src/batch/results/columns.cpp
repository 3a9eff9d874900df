#include "batch/results/columns.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/json.hpp"
#include "base/text/strings.hpp"
#include "batch/results/summary_rows.hpp"
#include "batch/scenario/let.hpp"
#include "batch/scenario/values.hpp"
#include "table/write/table_writer.hpp"

namespace carom {
namespace {

using Source = OutcomeColumn::Source;

// An input gives way to the outcomes, and to the summary's counts too, so that it has one name in every
// table. Only a varied number such as `laps` keeps its name against a kind's column, so that the outcomes
// replay.
void makeDistinct(const Plan& plan, std::vector<OutcomeColumn>& columns) {
  TableSchema schema = schemaOf(columns);
  for (const OutcomeColumn& input : columns) {
    if (input.source != Source::Variable || !plan.axes[input.axis].variables[input.index].numeric) continue;
    if (const std::optional<std::size_t> own = findColumn(plan.kind(), input.name))
      schema[schema.size() - plan.columns.size() + *own].origin = Origin::Outcome;
  }
  // Any that the outcomes have already come second, and so change nothing.
  for (ColumnSpec& count : countSchema(plan.kind())) schema.push_back(std::move(count));
  schema.insert(schema.end(), {{"row"}, {"sample"}, {std::string(kPartColumn)}});
  schema = withDistinctNames(std::move(schema));
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i].name = schema[i].name;
}

std::string_view withoutOrigin(std::string_view name) {
  for (const std::string_view origin : {"table.", "sweep.", "outcome."}) {
    if (name.starts_with(origin)) return name.substr(origin.size());
  }
  return name;
}

CellType numberTypeOf(const Variable& variable) {
  return variable.info.type == PathType::Whole ? CellType::Integer : CellType::Exact;
}

CellType typeOf(const Variable& variable) {
  const bool number = variable.numeric && (variable.fallback.type == Value::Type::Null ||
                                           variable.fallback.type == Value::Type::Number);
  return number ? numberTypeOf(variable) : CellType::Mixed;
}

bool hasLabels(const KeptColumn& kept) {
  for (std::size_t row = 0; row + 1 < kept.ends.size(); ++row) {
    if (isLabel(kept.text(row))) return true;
  }
  return false;
}

CellType typeOf(ColumnType type) {
  if (type == ColumnType::Text) return CellType::Text;
  return type == ColumnType::Count ? CellType::Integer : CellType::Measured;
}

void addValue(const Variable& variable, const Value& value, BlockColumn& cells) {
  switch (value.type) {
    case Value::Type::Null:
      return cells.addEmpty();
    case Value::Type::Flag:
      return cells.add(Word{CellType::Flag, "", value.flag ? 1.0 : 0.0});
    case Value::Type::Number:
      return holdsWords(cells.type) ? cells.add(Word{numberTypeOf(variable), "", value.number})
                                    : cells.add(value.number);
    case Value::Type::Text:
      return cells.add(value.text);
    default:
      return cells.add(formatJsonLine(value));
  }
}

// The samples of one combination share its cell.
void fillInput(const Plan& plan, const OutcomeColumn& column, RunRange range, BlockColumn& cells) {
  Places places = plan.placesOf(range.begin / plan.samples);
  std::uint64_t end = range.begin - range.begin % plan.samples;
  for (; end < range.end; plan.advance(places)) {
    end += plan.samples;
    addInput(plan, column, places, cells);
    cells.values.resize(std::min(end, range.end) - range.begin, double{cells.values.back()});
  }
}

// Fills the rows from `begin` up to `end`.
void fillOutput(const Plan& plan, const OutcomeColumn& column, const Block& block, std::size_t begin,
                std::size_t end, BlockColumn& cells) {
  const auto fill = [&](const auto& cellOf) {
    for (std::size_t i = begin; i < end; ++i) cells.values[i] = cellOf(i, block.outcomes[i]);
  };
  const auto valid = [](const Outcome& outcome) { return outcome.result != Outcome::kInvalid; };
  const Kind& kind = plan.kind();
  const std::uint64_t first = block.range.begin;
  switch (column.source) {
    case Source::Run:
      return fill([&](std::size_t i, auto&) { return static_cast<double>(first + i); });
    case Source::Sample:
      return fill([&](std::size_t i, auto&) { return static_cast<double>((first + i) % plan.samples); });
    case Source::Draw:
      return fill([&](std::size_t i, auto&) { return block.draws[i * plan.noise.size() + column.index]; });
    case Source::Made:
      return fill([&](auto, auto& run) { return valid(run) && run.result < kind.madeResults ? 1.0 : 0.0; });
    case Source::Result:
      for (std::size_t i = cells.words.size(); i <= kind.results.size(); ++i)
        cells.words.push_back(
            {CellType::Text, std::string(i < kind.results.size() ? kind.results[i] : "invalid")});
      return fill([&](auto, auto& run) {
        return valid(run) ? run.result : static_cast<double>(kind.results.size());
      });
    case Source::Time:
      return fill([&](auto, auto& run) { return valid(run) ? run.time : kAbsent; });
    default:
      if (column.type == CellType::Text)
        return fill([&](auto, auto& run) {
          return valid(run) ? cells.valueOf(wordOfNumber(run.at(column.index))) : kAbsent;
        });
      return fill(
          [&, index = column.index](auto, auto& run) { return valid(run) ? run.at(index) : kAbsent; });
  }
}

}  // namespace

OutcomeColumn outputColumn(const Kind& kind, std::string_view name) {
  if (name == "made") return {"made", CellType::Flag, Source::Made};
  if (name == "result") return {"result", CellType::Text, Source::Result};
  const std::optional<std::size_t> own = findColumn(kind, name);
  if (own) return {std::string(name), typeOf(kind.columns[*own].type), Source::Own, *own};
  return {"time", CellType::Measured, Source::Time};
}

std::vector<OutcomeColumn> outcomeColumns(const Plan& plan) {
  std::vector<OutcomeColumn> columns{{"run"}};
  if (plan.table()) columns.push_back({"row", CellType::Integer, Source::Row});
  if (plan.samples > 1) columns.push_back({"sample", CellType::Integer, Source::Sample});
  for (std::size_t a = 0; a < plan.axes.size() && plan.axes[a].role != Axis::Role::Free; ++a) {
    const Axis& axis = plan.axes[a];
    for (std::size_t i = 0; i < axis.kept.size(); ++i)
      columns.push_back(
          {axis.kept[i].name, CellType::Copied, Source::Kept, i, a, Origin::Kept, hasLabels(axis.kept[i])});
    for (std::size_t i = 0; i < axis.variables.size(); ++i) {
      const Variable& variable = axis.variables[i];
      if (i == 0 || variable.name() != axis.variables[i - 1].name())
        columns.push_back({variable.name(), typeOf(variable), Source::Variable, i, a,
                           axis.role == Axis::Role::Table ? Origin::Tabled : Origin::Swept});
    }
  }
  for (std::size_t i = 0; i < plan.noise.size(); ++i)
    columns.push_back({"noise." + plan.noise[i].path, CellType::Measured, Source::Draw, i});
  for (const char* name : {"made", "result", "time"}) columns.push_back(outputColumn(plan.kind(), name));
  for (const PlanColumn& own : plan.columns)
    columns.push_back({own.name, typeOf(own.type), Source::Own, own.place});
  makeDistinct(plan, columns);
  return columns;
}

std::vector<OutcomeColumn> columnsNamed(const std::vector<OutcomeColumn>& columns, const std::string& name) {
  std::vector<OutcomeColumn> matches;
  for (const OutcomeColumn& column : columns) {
    if (column.name == name) return {column};
    if (column.isInput() ? lowered("." + column.name).ends_with(lowered("." + name))
                         : name == "outcome." + column.name)
      matches.push_back(column);
  }
  return matches;
}

std::vector<std::string> namesAsNow(std::vector<std::string> recorded, const std::vector<std::string>& now) {
  const auto made = std::ranges::find(now, "made");
  std::span<const std::string> side(now.begin(), made);  // the inputs, and from `made` on the outcomes
  for (std::string& name : recorded) {
    if (name == "made") side = {made, now.end()};
    const auto moved = std::ranges::find(side, withoutOrigin(name), withoutOrigin);
    if (moved != side.end() && std::ranges::count(side, name) == 0) name = *moved;
  }
  return recorded;
}

std::vector<OutcomeColumn> pickColumns(const std::vector<OutcomeColumn>& columns,
                                       const std::vector<std::string>& names, std::string_view flag) {
  std::vector<OutcomeColumn> picked;
  for (const std::string& name : names) {
    std::vector<OutcomeColumn> matches = columnsNamed(columns, name);
    const auto isKeptAs = [&name](const OutcomeColumn& column) {
      return column.source == Source::Kept && isHeaderFor(column.name, name);
    };
    if (matches.empty()) std::ranges::copy_if(columns, std::back_inserter(matches), isKeptAs);
    if (matches.size() != 1) {
      throw InputError(fmt::format("{}: {} {}", flag, excerpt(name),
                                   matches.empty()
                                       ? "is not a column for it; " + suggestion(name, namesOf(columns))
                                       : "is ambiguous: it could be " + joinText(namesOf(matches), " or ")));
    }
    if (std::ranges::count(picked, matches[0].name, &OutcomeColumn::name) > 0)
      throw InputError(fmt::format("{}: {} is named twice", flag, excerpt(name)));
    picked.push_back(matches[0]);
  }
  return picked;
}

TableSchema schemaOf(const std::vector<OutcomeColumn>& columns) {
  TableSchema schema;
  for (const OutcomeColumn& column : columns)
    schema.push_back({column.name, column.type, column.origin, column.hasLabels});
  return schema;
}

void addInput(const Plan& plan, const OutcomeColumn& column, const Places& places, BlockColumn& cells) {
  const Axis& axis = plan.axes[column.axis];
  const std::uint32_t at = places[column.axis];
  if (column.source == Source::Row) return cells.add(at);
  if (column.source == Source::Kept) return cells.add(axis.kept[column.index].text(at));
  const Variable& variable = axis.variables[column.index];
  if (!variable.has(at))
    return axis.faults.contains(at) ? cells.addEmpty() : addValue(variable, variable.fallback, cells);
  if (!holdsWords(cells.type)) return cells.add(variable.number(at));
  addValue(variable,
           variable.numeric ? numberValue(variable.number(at)) : variable.values[variable.choices[at]],
           cells);
}

ColumnBlock outcomeBlock(const Plan& plan, const std::vector<OutcomeColumn>& columns, const Block& block) {
  ColumnBlock rows(schemaOf(columns));
  for (std::size_t i = 0; i < columns.size(); ++i) {
    BlockColumn& cells = rows.columns[i];
    cells.values.reserve(block.range.size());
    columns[i].isInput() ? fillInput(plan, columns[i], block.range, cells)
                         : cells.values.resize(block.outcomes.size());
  }
  constexpr std::size_t kOutcomesInCache = 64;
  for (std::size_t begin = 0; begin < block.outcomes.size(); begin += kOutcomesInCache) {
    const std::size_t end = std::min(begin + kOutcomesInCache, block.outcomes.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (!columns[i].isInput()) fillOutput(plan, columns[i], block, begin, end, rows.columns[i]);
    }
  }
  return rows;
}

}  // namespace carom
