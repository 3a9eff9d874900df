#include "batch/plan/header_paths.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>
#include "base/error.hpp"
#include "base/text/strings.hpp"

namespace carom {
namespace {

constexpr std::string_view kDrawPrefix = "noise.";

// Two columns by which each of carom's own tables is known. The first never names a path.
constexpr std::pair<std::string_view, std::string_view> kOwnTables[] = {
    {"run", "result"},    {"run", "made"},  {"run", "row"},    {"run", "sample"}, {"result", "made"},
    {"rate", "rate_low"}, {"runs", "made"}, {"rms", "points"}, {"from", "to"}};

// A column of a share in %, or of a pure number, may hold amounts or fractions.
bool holdsAmounts(const MappedColumn& column) { return !unitConversion(column.unit, ""); }

CellReader errorCells(const TableReader& table, const HeaderMatch& header, Catalog& catalog) {
  const std::string& path = header.paths[0];
  const bool mayBeShares = isDrawColumn(table.columns()[header.column.index]) && !holdsAmounts(header.column);
  const std::string_view unit = catalog.infoOf(path).quantity.unit;
  return {table,
          header.column,
          "the error of " + path,
          {PathType::Real, {mayBeShares ? "" : differenceUnit(unit), -kNoiseWidth.max, kNoiseWidth.max}}};
}

}  // namespace

TableReader tableAt(const Scenario& scenario, const std::string& key) {
  const Value& written = *scenario.general(key);
  if (written.type != Value::Type::Text) return TableReader(written);
  return TableReader(*scenario.files->loadNamed(written, key));  // which `files` keeps
}

void HeaderMatch::refuseUnclear(const TableReader& table, const std::string& advice) const {
  throw InputError(fmt::format("{} is ambiguous: it could be {}{}. Name it by more of its path.{}",
                               table.place(column.index), joinText(paths, " or "),
                               onlyScenery ? ", but only a whole path moves the scenery" : "", advice));
}

std::vector<HeaderMatch> matchHeaders(const TableReader& table, const ColumnMatcher& matcher,
                                      Catalog& catalog) {
  std::vector<std::string> names;
  for (std::size_t column = 0; column < table.columns().size(); ++column) {
    const TableColumn& heading = table.columns()[column];
    for (const HeaderReading& reading : matcher.readings(column)) {
      const bool isDraw = isDrawColumn(heading) && reading.name.starts_with(kDrawPrefix);
      names.push_back(reading.name.substr(isDraw ? kDrawPrefix.size() : 0));
    }
  }
  const std::vector<Catalog::Match> found = catalog.match(names);
  auto next = found.begin();
  std::vector<HeaderMatch> matches;
  for (std::size_t column = 0; column < table.columns().size(); ++column) {
    HeaderMatch& best = matches.emplace_back(HeaderMatch{{}, {column, table.columns()[column].unit}});
    for (const HeaderReading& reading : matcher.readings(column)) {
      const Catalog::Match& match = *next++;
      if (!best.paths.empty() || match.paths.empty()) continue;
      if (!reading.cutFromName || reading.suits(unitSoughtFor(catalog.infoOf(match.paths[0]))))
        best = {match, {column, reading.unit}};
    }
  }
  return matches;
}

bool isDrawColumn(const TableColumn& column) {
  return column.name.starts_with(kDrawPrefix) && !noiseOfWidthPath(column.name);
}

bool isOwnTable(const TableReader& table, const ColumnMatcher& matcher,
                const std::vector<HeaderMatch>& matches) {
  return std::ranges::any_of(table.columns(), isDrawColumn) ||
         std::ranges::any_of(kOwnTables, [&](const auto& names) {
           const auto first = findHeader(table, names.first);
           return first && !matcher.isTaken(*first) && matches[*first].paths.empty() &&
                  findHeader(table, names.second);
         });
}

ErrorColumn::ErrorColumn(const TableReader& table, const HeaderMatch& header, Catalog& catalog)
    : cells_(errorCells(table, header, catalog)) {
  const TableColumn& heading = table.columns()[header.column.index];
  errors.path = header.paths[0];
  errors.header = heading.header;
  errors.place = fmt::format("{}: column {}", table.label(), excerpt(heading.header));
  errors.areDraws = isDrawColumn(heading);
  if (!errors.areDraws || holdsAmounts(header.column)) errors.relative = false;
  const std::string_view key = splitText(errors.path, '.').back();
  const std::optional<std::size_t> result = findHeader(table, key);
  if (errors.relative || !result || !catalog.isAimed(errors.path)) return;
  results_.emplace(table, MappedColumn{*result, table.columns()[*result].unit}, errors.path,
                   catalog.infoOf(errors.path).quantity.unit);
}

void ErrorColumn::addRow() {
  const double error = empty() ? 0 : cells_.number();
  errors.values.push_back(error);
  if (results_ && !errors.relative) lookForForm(error, results_->read().value_or(kAbsent));
}

// Two samples of one value show, to many digits, whether their draws were added to it or were shares of it.
void ErrorColumn::lookForForm(double draw, double result) {
  const double slack = 1e-9 * std::abs(draw - lastDraw_);
  const bool added = std::abs(result - draw - (lastResult_ - lastDraw_)) < slack;
  const bool scaled =
      std::abs(result * (1 + lastDraw_) - lastResult_ * (1 + draw)) < slack * std::abs(result);
  if (added != scaled) errors.relative = scaled;
  lastDraw_ = draw;
  lastResult_ = result;
}

}  // namespace carom
