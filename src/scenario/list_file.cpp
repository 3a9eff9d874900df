#include "scenario/list_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "scenario/values.hpp"
#include "support/error.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

constexpr std::array<std::string_view, 8> kTimeNames{"time",    "time_s",  "t_s",          "time_sec",
                                                     "seconds", "elapsed", "elapsed_time", "timestamp"};

}  // namespace

ListFile::ListFile(const InputFile& file, const Field::List& list)
    : table_(file), source_(std::make_shared<const std::string>(file.label())), row_(objectValue()) {
  std::vector<std::string> known;
  std::vector<PathInfo> infos;
  list.resize(1);
  walkPaths([&list](Fields& fields) { list.declareItem(fields, 0); }, Reach::Possible,
            [&](const std::string& path, const Slot& slot) {
              known.push_back(path);
              infos.push_back(slot.info);
              return false;
            });
  list.resize(0);

  // A log of a drive or a game holds more than its controls.
  const bool isLog = std::find(known.begin(), known.end(), "t") != known.end();
  const bool hasT = findHeader(table_, "t").has_value();
  std::vector<std::size_t> unknown;
  for (std::size_t column = 0; column < table_.columns().size(); ++column) {
    std::vector<std::string> spellings = keySpellings(table_.columns()[column]);
    const bool isTime = std::find(kTimeNames.begin(), kTimeNames.end(), spellings[0]) != kTimeNames.end();
    if (isLog && isTime && !hasT) spellings = {"t"};
    const auto key = std::find_first_of(known.begin(), known.end(), spellings.begin(), spellings.end());
    if (key == known.end()) {
      unknown.push_back(column);
      continue;
    }
    if (std::find(keys_.begin(), keys_.end(), *key) != keys_.end()) {
      throw InputError(
          fmt::format("{}: a second column for {}; remove the duplicate", table_.place(column), *key));
    }
    keys_.push_back(*key);
    cells_.emplace_back(table_, column, *key, infos[key - known.begin()]);
  }
  // With no time or no action, a column that was not understood is likely to be the one that is missing.
  const bool complete =
      isLog && keys_.size() > 1 && std::find(keys_.begin(), keys_.end(), "t") != keys_.end();
  std::vector<std::string> passed;
  for (const std::size_t column : unknown) {
    passed.push_back(excerpt(table_.columns()[column].header));
    if (complete) continue;
    throw InputError(fmt::format("{}: unknown key; {}", table_.place(column),
                                 suggestion(keySpellings(table_.columns()[column])[0], known)));
  }
  if (!passed.empty()) {
    notes_.push_back(fmt::format("{}: passed over the column{} {}; the controls are {}", table_.place(),
                                 passed.size() > 1 ? "s" : "", joinText(passed), joinText(known)));
  }
  TableReader counter(file);
  while (counter.next()) ++size_;
  notes_.insert(notes_.end(), counter.notes().begin(), counter.notes().end());
  row_.source = source_;
}

const Value& ListFile::next() {
  table_.next();
  row_.items.clear();
  row_.line = table_.line();
  for (std::size_t column = 0; column < cells_.size(); ++column) {
    if (!cells_[column].empty()) addMember(row_, keys_[column], cells_[column].value(source_));
  }
  return row_;
}

Value curveInFile(const InputFile& file, const std::string& path, const Field::Curve& curve,
                  const Quantity& y) {
  TableReader table(file);
  const std::vector<TableColumn>& columns = table.columns();
  if (columns.size() != 2 || columns[0].name.find_first_not_of("0123456789+-.,eE") == std::string::npos) {
    throw InputError(fmt::format(
        "{}: {}: expected a header that names two columns: x, and then the value at x", table.place(), path));
  }
  const auto isSpeed = [](const TableColumn& column) { return lowered(column.name) == "speed"; };
  const auto isRatio = [](const TableColumn& column) {
    const std::string name = lowered(column.name);
    return name == "re" || name == "reynolds" || name == "spin_factor" || name == "spin factor";
  };
  if (isSpeed(columns[1]) || isRatio(columns[1])) {
    throw InputError(fmt::format("{}: {}: is the second column; expected x first, and then the value at x",
                                 table.place(1), path));
  }
  if (curve.x.unit.empty() ? isSpeed(columns[0]) : isRatio(columns[0]))
    throw InputError(fmt::format("{}: {}: is not what the table's key `by` names", table.place(0), path));
  const auto source = std::make_shared<const std::string>(file.label());
  const CellReader xs(table, 0, path, {PathType::Real, curve.x});
  const CellReader ys(table, 1, path, {PathType::Real, y});
  Value rows = placed(listValue(), source, 1);
  while (table.next()) {
    if (xs.empty() || ys.empty())
      throw InputError(
          fmt::format("{}: {}: is empty; expected a number", table.place(xs.empty() ? 0 : 1), path));
    rows.items.push_back(placed(listValue({xs.value(source), ys.value(source)}), source, table.line()));
  }
  return rows;
}

}  // namespace carom
