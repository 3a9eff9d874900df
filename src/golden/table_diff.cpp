#include "golden/table_diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <exception>
#include <map>

#include "scenario/values.hpp"
#include "support/error.hpp"
#include "tables/table_reader.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

namespace carom {
namespace {

// One of the two tables, seen through the columns that are compared.
class Table {
 public:
  explicit Table(const InputFile& file) : reader_(file), label_(file.label()), used_(columns().size()) {
    // A whole header is the better match, so it comes first.
    for (std::size_t i = 0; i < columns().size(); ++i) byName_.emplace(lowered(columns()[i].header), i);
    for (std::size_t i = 0; i < columns().size(); ++i) byName_.emplace(lowered(columns()[i].name), i);
  }

  const std::vector<TableColumn>& columns() const { return reader_.columns(); }

  std::optional<std::size_t> find(std::string_view name) const {
    const auto found = byName_.find(lowered(name));
    return found == byName_.end() || used_[found->second] ? std::nullopt : std::optional(found->second);
  }

  // Compares the column next, in the unit that `other` names, or else in the one that carom would write.
  void use(std::size_t column, const TableColumn& other, bool leads) {
    used_[column] = true;
    const TableColumn& own = columns()[column];
    if (own.unit.empty() || (leads && !other.unit.empty())) return picks_.push_back({column});
    const std::string name = lowered(own.name);
    std::vector<std::string_view> targets{"m", "m/s", "s", "rad/s", "kg", "m/s^2", "kg/m^3", "deg", ""};
    if (name.ends_with("_hz")) targets = {"Hz"};
    if (name.ends_with("_ft")) targets = {"ft"};
    if (!other.unit.empty()) targets = {other.unit};
    for (const std::string_view target : targets) {
      if (const auto conversion = unitConversion(own.unit, target))
        return picks_.push_back({column, *conversion});
    }
    throw InputError(fmt::format("{}: its unit cannot be converted to that of {} in the other table",
                                 reader_.place(column), excerpt(other.header)));
  }

  std::string describeUnused() const {
    std::string names;
    for (std::size_t i = 0; i < used_.size(); ++i)
      names += used_[i] ? "" : (names.empty() ? "" : ", ") + columns()[i].header;
    return names.empty() ? "" : fmt::format("not compared, only in {}: {}\n", label_, names);
  }

  bool next(Comparison::Side& side) {
    if (!reader_.next()) return false;
    ++rows;
    side.line = reader_.line();
    ambiguous_.clear();
    for (std::size_t i = 0; i < picks_.size(); ++i) {
      side.cells[i] = {reader_.text(picks_[i].column), std::nullopt};
      try {
        if (const auto number = reader_.number(picks_[i].column))
          side.cells[i].number = picks_[i].convert(*number);
      } catch (const InputError&) {
        ambiguous_.emplace_back(i, std::current_exception());
      }
    }
    return true;
  }

  // A cell like 1,234 need not be understood if the other table spells it the same way.
  void refuseAmbiguous(const Comparison& comparison) const {
    for (const auto& [cell, error] : ambiguous_) {
      if (comparison.a.cells[cell].text != comparison.b.cells[cell].text) std::rethrow_exception(error);
    }
  }

  std::uint64_t rows = 0;

 private:
  struct Pick {
    std::size_t column;
    UnitConversion convert;
  };

  TableReader reader_;
  std::string label_;
  std::vector<bool> used_;
  std::map<std::string, std::size_t> byName_;
  std::vector<Pick> picks_;
  std::vector<std::pair<std::size_t, std::exception_ptr>> ambiguous_;  // the current row's cells
};

std::vector<std::string> pairColumns(Table& a, Table& b, const std::vector<std::string>& wanted) {
  std::vector<std::string> names;
  const auto pair = [&](std::string_view name) {
    const auto left = a.find(name);
    const auto right = b.find(name);
    if (!left || !right) return;
    a.use(*left, b.columns()[*right], true);
    b.use(*right, a.columns()[*left], false);
    names.push_back(a.columns()[*left].name);
  };
  if (wanted.empty()) {
    for (const TableColumn& column : a.columns()) pair(b.find(column.header) ? column.header : column.name);
    return names;
  }
  for (const std::string& name : wanted) {
    if (!a.find(name) || !b.find(name))
      throw InputError(fmt::format("--columns: the {} table has no column {}",
                                   a.find(name) ? "second" : "first", excerpt(name)));
  }
  pair("run");  // it lines the rows up
  for (const std::string& name : wanted) pair(name);
  return names;
}

bool isNumbering(const std::string& column) {
  return equalIgnoringCase(column, "run") || equalIgnoringCase(column, "row") ||
         equalIgnoringCase(column, "sample");
}

std::string tableName(const Table& table) {
  if (table.find("event")) return "events";
  if (table.find("body") || table.find("t")) return "frames";
  return "";
}

// A run with more rows on one side must not shift the runs after it.
void compareAll(Comparison& comparison, Table& a, Table& b, std::size_t run) {
  bool hasA = a.next(comparison.a);
  bool hasB = b.next(comparison.b);
  while (hasA || hasB) {
    bool takeA = hasA;
    bool takeB = hasB;
    if (hasA && hasB && run < comparison.a.cells.size()) {
      const double left = comparison.a.cells[run].number.value_or(-1);
      const double right = comparison.b.cells[run].number.value_or(-1);
      takeA = left <= right;
      takeB = right <= left;
    }
    if (takeA && takeB) {
      a.refuseAmbiguous(comparison);
      b.refuseAmbiguous(comparison);
      comparison.compareRows();
    } else {
      comparison.addLoneRow(takeA ? comparison.a : comparison.b);
    }
    if (takeA) hasA = a.next(comparison.a);
    if (takeB) hasB = b.next(comparison.b);
  }
}

std::string describeDifferences(const Comparison& comparison, const Difference& first,
                                const std::string& scenario) {
  std::string text = fmt::format("  first:   {}\n", describe(first));
  if (comparison.largest) text += fmt::format("  largest: {}\n", describe(*comparison.largest));
  if (comparison.hasMade()) text += fmt::format("  {}\n", describeFlips(comparison));
  if (parseUnsigned(first.run)) text += fmt::format("  rerun:   {}\n", rerunCommand(scenario, first));
  return text;
}

}  // namespace

DiffResult diffTables(const InputFile& fileA, const InputFile& fileB, const DiffSettings& settings) {
  Table a(fileA);
  Table b(fileB);
  const std::string table = tableName(a);
  const std::vector<std::string> names = pairColumns(a, b, settings.columns);
  // JSON with no rows has no columns either, and can still be compared.
  const bool leavesOut = names.size() < std::max(a.columns().size(), b.columns().size());
  if (settings.columns.empty() && leavesOut && std::all_of(names.begin(), names.end(), isNumbering) &&
      !a.columns().empty() && !b.columns().empty()) {
    throw InputError(fmt::format("{} and {} have no column in common{}, so there is nothing to compare",
                                 fileA.label(), fileB.label(),
                                 names.empty() ? "" : " but " + joinText(names)));
  }

  Comparison comparison(table, names, settings.tolerance, {"in " + fileA.label(), fileA.label()},
                        {"in " + fileB.label(), fileB.label()});
  const auto isRun = [](const std::string& name) { return equalIgnoringCase(name, "run"); };
  compareAll(comparison, a, b, std::find_if(names.begin(), names.end(), isRun) - names.begin());

  std::string report;
  if (comparison.first) {
    report = fmt::format("the tables differ in {}: {} has {} and {} has {}\n",
                         counted(comparison.differingRows, "row"), fileA.label(), counted(a.rows, "row"),
                         fileB.label(), b.rows) +
             describeDifferences(comparison, *comparison.first, settings.scenario);
  } else {
    const double off = comparison.largestTolerated;
    report = fmt::format("the tables match{}: {}, {}\n", off > 0 ? " to within " + formatNumber(off, 3) : "",
                         counted(a.rows, "row"), counted(names.size(), "column"));
  }
  if (settings.columns.empty()) report += a.describeUnused() + b.describeUnused();
  return {!comparison.first, report};
}

}  // namespace carom
