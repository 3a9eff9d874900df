#include "batch/plan/steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/text/numbers.hpp"
#include "batch/plan/header_paths.hpp"
#include "batch/plan/table_columns.hpp"
#include "batch/scenario/cells.hpp"
#include "batch/scenario/values.hpp"

namespace carom {
namespace {

class TableLoader {
 public:
  TableLoader(TableReader& table, const TableColumns& columns, Catalog& catalog, bool tolerant)
      : table_(table), tolerant_(tolerant), choices_(columns.fed.size()) {
    axis_.role = Axis::Role::Table;
    axis_.source = std::make_shared<const std::string>(table.label());
    axis_.kept = columns.kept;
    for (const TableColumns::Fed& fed : columns.fed) {
      axis_.variables.push_back({fed.path, fed.info, fed.info.isNumber()});
      cells_.emplace_back(table, fed.column, fed.path, fed.info, fed.advice);
      intended_.emplace_back();
      if (fed.intended) intended_.back().emplace(table, *fed.intended, fed.path, fed.info);
      axis_.isReleased |= fed.isReleased;
    }
    for (const HeaderMatch& header : columns.draws) {
      const auto fed = std::ranges::find(columns.fed, header.paths[0], &TableColumns::Fed::path);
      const bool inRelease = fed != columns.fed.end() && fed->isReleased;
      draws_.push_back({{table, header, catalog}, inRelease ? &cells_[fed - columns.fed.begin()] : nullptr});
      draws_.back().column.errors.areInRelease = inRelease;
    }
    // Outcomes that were themselves replayed have the first run's place among their kept columns.
    const std::string first = findHeader(table, "table.run") && !findHeader(table, "sample") ? "table." : "";
    rowColumn_ = findHeader(table, first + "row");
    sampleColumn_ = findHeader(table, first + "sample");
    hasAddresses_ = columns.areOutcomes && (rowColumn_ || sampleColumn_ || findHeader(table, "made"));
  }

  Axis load() {
    const std::string header = table_.place();
    reserve(table_.rowsAhead());
    for (;; ++axis_.size) {
      bool more = true;
      const bool whole = attempt([&] { more = table_.next(); });
      if (!more) break;
      checkSize(axis_.size + 1);
      axis_.lines.push_back(table_.line());
      for (std::size_t i = 0; i < cells_.size(); ++i) {
        const CellReader& cells = whole && intended_[i] && cells_[i].empty() ? *intended_[i] : cells_[i];
        const bool empty = whole && cells.empty();
        axis_.variables[i].hasEmptyCells |= empty;
        if (!whole || empty || !attempt([&] { addCell(i, cells); })) addEmpty(axis_.variables[i]);
      }
      addDraws(whole);
      for (KeptColumn& kept : axis_.kept) {
        if (whole) kept.texts += table_.portableText(kept.column);
        kept.ends.push_back(kept.texts.size());
      }
    }
    if (axis_.size == 0) throw InputError(header + ": the table has no rows; expected one for each run");
    if (axis_.faults.size() == axis_.size) throw InputError(axis_.faults.begin()->second);
    for (DrawColumn& draws : draws_) axis_.draws.push_back(std::move(draws.column.errors));
    return std::move(axis_);
  }

 private:
  struct DrawColumn {
    ErrorColumn column;
    const CellReader* released;  // the column that has these errors in it, if there is one
  };

  void addDraws(bool whole) {
    for (auto& [column, released] : draws_) {
      if (!whole || !attempt([&draws = column] { draws.addRow(); })) column.errors.values.push_back(0);
      if (whole && released && !released->empty()) column.errors.values.back() = 0;
    }
    if (!hasAddresses_) return;
    const auto count = [&](std::optional<std::size_t> column) {
      return whole && column ? parseUnsigned(table_.text(*column)).value_or(0) : 0;
    };
    axis_.addresses.push_back({static_cast<std::uint32_t>(count(rowColumn_)), count(sampleColumn_)});
  }

  template <class Read>
  bool attempt(const Read& read) {
    try {
      read();
      return true;
    } catch (const InputError& error) {
      if (!tolerant_) throw;
      axis_.faults.try_emplace(static_cast<std::uint32_t>(axis_.size), error.what());
      return false;
    }
  }

  void checkSize(std::size_t rows) const {
    const std::size_t width = std::max<std::size_t>(table_.columns().size(), 1);
    if (rows * width <= kMaxTableCells) return;
    throw InputError(fmt::format("{}: found {} rows of {} columns; a table may have at most {} cells",
                                 table_.place(), rows, width, kMaxTableCells));
  }

  void reserve(std::size_t rows) {
    checkSize(rows);
    axis_.lines.reserve(rows);
    for (Variable& variable : axis_.variables)
      variable.numeric ? variable.numbers.reserve(rows) : variable.choices.reserve(rows);
    for (auto& kept : axis_.kept) kept.ends.reserve(rows);
  }

  static void addEmpty(Variable& variable) {
    variable.numeric ? variable.numbers.push_back(kAbsent) : variable.choices.push_back(Variable::kEmpty);
  }

  void addCell(std::size_t i, const CellReader& cells) {
    Variable& variable = axis_.variables[i];
    if (variable.numeric) return variable.numbers.push_back(cells.number());
    auto choice = choices_[i].find(cells.text());
    if (choice == choices_[i].end()) {
      variable.values.push_back(cells.value(axis_.source));
      choice = choices_[i].emplace(cells.text(), variable.values.size() - 1).first;
    }
    variable.choices.push_back(choice->second);
  }

  TableReader& table_;
  bool tolerant_;
  Axis axis_;
  std::vector<CellReader> cells_;  // these three by variable
  std::vector<std::optional<CellReader>> intended_;
  std::vector<std::map<std::string, std::uint32_t, std::less<>>> choices_;
  std::vector<DrawColumn> draws_;
  std::optional<std::size_t> rowColumn_;
  std::optional<std::size_t> sampleColumn_;
  bool hasAddresses_ = false;  // each row is drawn as the run that it records was
};

// A scenario may hold these for a table that a flag will bring, but a flag that has no table is a mistake.
void refuseIdleFlags(const Scenario& scenario) {
  for (const char* key : {"keep", "map"}) {
    const Value* given = scenario.general(key);
    if (given && !given->items.empty()) given = &given->items.back();
    if (given && given->line == 0 && given->type == Value::Type::Text)
      refuse(*given, "", "there is no table; give one with --table");
  }
}

}  // namespace

std::optional<Axis> readTable(const Scenario& scenario, Catalog& catalog, bool keepGoing,
                              std::vector<std::string>& notes) {
  keptNames(scenario);
  const Value* written = scenario.general("table");
  if (!written) {
    refuseIdleFlags(scenario);
    return std::nullopt;
  }
  if (written->type == Value::Type::Text &&
      scenario.files->loadNamed(*written, "table")->label() == scenario.label)
    refuse(*written, "table", scenario.label + " is the scenario itself");
  TableReader table = tableAt(scenario, "table");
  Axis axis = TableLoader(table, assignColumns(table, scenario, catalog, notes), catalog, keepGoing).load();
  notes.insert(notes.end(), table.notes().begin(), table.notes().end());
  return axis;
}

}  // namespace carom
