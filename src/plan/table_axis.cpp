#include "plan/table_axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "scenario/cells.hpp"
#include "scenario/values.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostOthersListed = 20;

std::vector<Value> keptNames(const Scenario& scenario) {
  const Value* keep = scenario.general("keep");
  if (!keep) return {};
  std::vector<Value> names = keep->items;
  const bool bareWord = keep->type == Value::Type::Text && keep->line == 0;
  if (bareWord) names.push_back(*keep);
  if (keep->type != Value::Type::List && !bareWord) refuseValue(*keep, "keep", "a list of column names");
  for (const Value& name : names) {
    if (name.type != Value::Type::Text) refuseValue(name, "keep", "a column's name");
  }
  return names;
}

std::string keepAdvice(const TableColumn& column) {
  return fmt::format(" To copy the column to the outcomes instead, add --keep {}", excerpt(column.header));
}

class TableLoader {
 public:
  TableLoader(TableReader& table, std::shared_ptr<const std::string> source) : table_(table) {
    axis_.role = Axis::Role::Table;
    axis_.source = std::move(source);
  }

  // False if there is no such column.
  bool keep(std::string_view name) {
    const std::vector<TableColumn>& columns = table_.columns();
    auto found =
        std::find_if(columns.begin(), columns.end(), [name](const auto& c) { return c.header == name; });
    if (found == columns.end()) {
      found = std::find_if(columns.begin(), columns.end(), [name](const TableColumn& column) {
        return equalIgnoringCase(column.header, name) || equalIgnoringCase(column.name, name);
      });
    }
    if (found == columns.end()) return false;
    const auto column = static_cast<std::size_t>(found - columns.begin());
    if (!isKept(column)) {
      keptColumns_.push_back(column);
      axis_.kept.push_back({std::string(name)});
    }
    return true;
  }

  void matchColumns(Catalog& catalog, std::vector<std::string>& notes) {
    std::vector<std::string> names;
    std::vector<std::size_t> starts{0};
    for (const TableColumn& column : table_.columns()) {
      for (std::string& name : keySpellings(column)) names.push_back(std::move(name));
      starts.push_back(names.size());
    }
    const std::vector<std::vector<std::string>> matches = catalog.match(names);
    const auto bestSpelling = [&](std::size_t column) {
      std::size_t best = starts[column];
      while (best + 1 < starts[column + 1] && matches[best].empty()) ++best;
      return best;
    };
    const auto otherUnknown = [&](std::size_t first) {
      std::vector<std::string> others;
      for (std::size_t column = first + 1; column + 1 < starts.size() && others.size() < kMostOthersListed;
           ++column) {
        if (!isKept(column) && matches[bestSpelling(column)].empty())
          others.push_back(excerpt(table_.columns()[column].header));
      }
      return others.empty() ? "" : ". Also unknown: " + joinText(others);
    };
    for (std::size_t column = 0; column < table_.columns().size(); ++column) {
      if (isKept(column)) continue;
      const std::size_t best = bestSpelling(column);
      const TableColumn& heading = table_.columns()[column];
      if (matches[best].empty()) {
        fail(column, fmt::format("names no path; {}{}{}", catalog.suggest(names[starts[column]]),
                                 keepAdvice(heading), otherUnknown(column)));
      }
      if (matches[best].size() > 1) {
        fail(column, fmt::format("is ambiguous: it could be {}. Name it by more of its path.{}",
                                 joinText(matches[best], " or "), keepAdvice(heading)));
      }
      const std::string& path = matches[best].front();
      addVariable(column, path, catalog.find(path).value_or(PathInfo()));
      if (heading.header != path)
        notes.push_back(fmt::format("column {} is {}", excerpt(heading.header), path));
    }
  }

  Axis load() {
    const std::string header = table_.place();
    reserve(table_.rowsAhead());
    for (; table_.next(); ++axis_.size) {
      checkSize(axis_.size + 1);
      axis_.lines.push_back(table_.line());
      for (std::size_t i = 0; i < cells_.size(); ++i) addCell(i);
      for (std::size_t i = 0; i < keptColumns_.size(); ++i) {
        axis_.kept[i].texts += table_.portableText(keptColumns_[i]);
        axis_.kept[i].ends.push_back(axis_.kept[i].texts.size());
      }
    }
    if (axis_.size == 0) throw InputError(header + ": the table has no rows; expected one for each run");
    return std::move(axis_);
  }

 private:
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

  bool isKept(std::size_t column) const {
    return std::find(keptColumns_.begin(), keptColumns_.end(), column) != keptColumns_.end();
  }

  [[noreturn]] void fail(std::size_t column, const std::string& problem) const {
    throw InputError(fmt::format("{} {}", table_.place(column), problem));
  }

  void addVariable(std::size_t column, const std::string& path, const PathInfo& info) {
    for (const Variable& other : axis_.variables) {
      if (other.path == path) fail(column, "is a second column for " + path);
    }
    axis_.variables.push_back({path, info, info.isNumber()});
    cells_.emplace_back(table_, column, path, info, fmt::format(".{}", keepAdvice(table_.columns()[column])));
    columns_.push_back(column);
    choices_.emplace_back();
  }

  void addCell(std::size_t i) {
    Variable& variable = axis_.variables[i];
    const bool empty = cells_[i].empty();
    variable.hasEmptyCells |= empty;
    if (variable.numeric) return variable.numbers.push_back(empty ? kAbsent : cells_[i].number());
    if (empty) return variable.choices.push_back(Variable::kEmpty);
    const auto [choice, isNew] =
        choices_[i].try_emplace(std::string(table_.text(columns_[i])), variable.values.size());
    if (isNew) variable.values.push_back(cells_[i].value(axis_.source));
    variable.choices.push_back(choice->second);
  }

  TableReader& table_;
  Axis axis_;
  std::vector<std::size_t> keptColumns_;
  std::vector<std::size_t> columns_;  // these three by variable
  std::vector<CellReader> cells_;
  std::vector<std::map<std::string, std::uint32_t>> choices_;
};

}  // namespace

std::optional<Axis> readTable(const Scenario& scenario, Catalog& catalog, std::vector<std::string>& notes) {
  const std::vector<Value> kept = keptNames(scenario);
  const Value* written = scenario.general("table");
  if (!written) {
    if (!kept.empty() && kept.back().line == 0)
      refuse(kept.back(), "", "there is no table; give one with --table");
    return std::nullopt;
  }
  const bool inFile = written->type == Value::Type::Text;
  if (!inFile && written->type != Value::Type::List) {
    refuseValue(*written, "table", "the name of a table file, or a list of objects");
  }
  const auto file = inFile ? scenario.files->loadNamed(*written, "table") : nullptr;
  if (file && file->label() == scenario.label)
    refuse(*written, "table", scenario.label + " is the scenario itself");
  TableReader table = file ? TableReader(*file) : TableReader(*written);
  TableLoader loader(table, file ? std::make_shared<const std::string>(file->label()) : written->source);
  for (const Value& name : kept) {
    // The scenario's own list does not bind a table that a flag has put in the place of its own.
    if (loader.keep(trimmed(name.text)) || (written->line == 0 && name.line > 0)) continue;
    std::vector<std::string> headers;
    for (const TableColumn& column : table.columns()) headers.push_back(column.header);
    refuse(name, "keep",
           fmt::format("{} has no column {}; {}", table.place(), excerpt(name.text),
                       suggestion(name.text, headers)));
  }
  loader.matchColumns(catalog, notes);
  return loader.load();
}

}  // namespace carom
