#include "plan/measured_noise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "scenario/cells.hpp"
#include "scenario/values.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

constexpr std::string_view kDrawPrefix = "noise.";

struct ErrorColumn {
  std::size_t index;
  std::string path;
  CellReader cells;
  std::vector<double> errors;
};

bool isDrawColumn(const TableColumn& column) {
  return column.name.starts_with(kDrawPrefix) && !noiseOfWidthPath(column.name);
}

std::string pathOfErrors(const TableReader& table, std::size_t index, Catalog& catalog) {
  TableColumn column = table.columns()[index];
  if (isDrawColumn(column)) column.name.erase(0, kDrawPrefix.size());
  const std::vector<std::string> spellings = keySpellings(column);
  for (const std::vector<std::string>& paths : catalog.match(spellings)) {
    if (paths.size() == 1) return paths[0];
    if (paths.empty()) continue;
    throw InputError(fmt::format("{} is ambiguous: it could be {}. Name it by more of its path.",
                                 table.place(index), joinText(paths, " or ")));
  }
  throw InputError(fmt::format("{} names no path; {}", table.place(index), catalog.suggest(spellings[0])));
}

// Of a table of outcomes, only the draws are errors.
std::vector<ErrorColumn> errorColumns(const TableReader& table, Catalog& catalog) {
  const bool outcomes = std::any_of(table.columns().begin(), table.columns().end(), isDrawColumn) &&
                        table.columns()[0].name == "run";
  std::vector<ErrorColumn> columns;
  for (std::size_t i = 0; i < table.columns().size(); ++i) {
    if (outcomes && !isDrawColumn(table.columns()[i])) continue;
    const std::string path = pathOfErrors(table, i, catalog);
    if (std::any_of(columns.begin(), columns.end(),
                    [&path](const auto& other) { return other.path == path; }))
      throw InputError(fmt::format("{} is a second column for {}", table.place(i), path));
    const std::string_view unit = catalog.find(path).value_or(PathInfo()).quantity.unit;
    const PathInfo error{PathType::Real, {unit, -kNoiseWidth.max, kNoiseWidth.max}};
    columns.push_back({i, path, CellReader(table, i, "the error of " + path, error), {}});
  }
  return columns;
}

std::vector<ErrorColumn> readErrors(TableReader& table, Catalog& catalog) {
  const std::string header = table.place();
  std::vector<ErrorColumn> columns = errorColumns(table, catalog);
  while (table.next()) {
    for (ErrorColumn& column : columns) {
      if (column.cells.empty())
        throw InputError(table.place(column.index) +
                         ": is empty; a sample draws a whole row, so write 0 for no error");
      column.errors.push_back(column.cells.number());
    }
  }
  if (columns.empty() || columns[0].errors.empty())
    throw InputError(header + ": the table has no rows; expected measured errors, a column for each path");
  return columns;
}

}  // namespace

void addMeasuredNoise(Plan& plan, Catalog& catalog) {
  const Value* written = plan.scenario.general("noise_from");
  if (!written) return;
  const bool inFile = written->type == Value::Type::Text;
  if (!inFile && written->type != Value::Type::List)
    refuseValue(*written, "noise_from", "the name of a table file, or a list of objects");
  const auto file = inFile ? plan.scenario.files->loadNamed(*written, "noise_from") : nullptr;
  TableReader table = file ? TableReader(*file) : TableReader(*written);
  for (ErrorColumn& column : readErrors(table, catalog)) {
    const std::string place = fmt::format("{}: column {}", file ? file->label() : "noise_from",
                                          excerpt(table.columns()[column.index].header));
    auto noise = placeOfNoise(plan.noise, column.path);
    if (noise == plan.noise.end() || noise->path != column.path) {
      noise = plan.noise.insert(noise, Noise{column.path});
      if (table.columns()[column.index].header != column.path)
        plan.noiseNotes.push_back(
            fmt::format("{} is the error of {}, as an amount and not a share", place, column.path));
    } else {
      plan.noiseNotes.push_back(fmt::format("{} takes the place of {}", place, noise->widthPath()));
    }
    noise->relative = false;
    noise->written = placed(Value(), written->source, written->line);
    noise->measured = std::move(column.errors);
  }
}

}  // namespace carom
