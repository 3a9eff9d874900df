#include "batch/scenario/cells.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <utility>
#include "base/error.hpp"
#include "base/nearest.hpp"
#include "base/text/strings.hpp"
#include "batch/scenario/values.hpp"

namespace carom {
namespace {

const std::vector<std::string_view> kTimeNames{"t",       "time",         "seconds",
                                               "elapsed", "elapsed_time", "timestamp"};

bool isCalled(const ColumnMatcher& matcher, std::size_t column,
              std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(matcher.readings(column), [names](const HeaderReading& reading) {
    return std::ranges::count(names, reading.name) > 0;
  });
}

}  // namespace

CellReader::CellReader(const TableReader& table, const MappedColumn& column, const std::string& path,
                       const PathInfo& info, std::string advice)
    : table_(&table),
      info_(info),
      advice_(std::move(advice)),
      numbers_(table, column, path, info.isNumber() ? info.quantity.unit : "") {
  if (!info.isNumber() && (column.flipped || !column.unit.empty())) {
    throw InputError(fmt::format("{}: {} is not a number, so it has no {}", table.place(column.index), path,
                                 column.flipped ? "sign to flip" : "unit"));
  }
}

double CellReader::number() const {
  const bool whole = info_.type == PathType::Whole;
  const std::optional<double> cell = numbers_.read();
  if (!cell || !allows(info_.quantity, whole, *cell))
    numbers_.refuseCell(describeNumber(info_.quantity, whole) + (cell ? "" : advice_));
  return *cell;
}

bool CellReader::flag() const {
  if (const std::optional<bool> word = parseFlag(text())) return *word;
  const std::optional<double> number = table_->number(numbers_.index());
  if (number != 0.0 && number != 1.0) numbers_.refuseCell("true or false, or 1 or 0" + advice_);
  return number == 1.0;
}

Value CellReader::value(const std::shared_ptr<const std::string>& source) const {
  const int line = table_->line();
  if (info_.isNumber()) return placed(numberValue(number()), source, line);
  if (info_.type == PathType::Flag) return placed(flagValue(flag()), source, line);
  if (info_.type == PathType::Text) return placed(textValue(text()), source, line);
  return jsonOrText(text(), source, line);
}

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

  ColumnMatcher matcher(table_);
  std::vector<std::string> lacking;
  for (std::size_t i = 0; i < known.size(); ++i) {
    const std::optional<MappedColumn> column = matcher.takeNamed(
        known[i] == "t" ? kTimeNames : std::vector<std::string_view>{known[i]}, unitSoughtFor(infos[i]));
    (column ? keys_ : lacking).push_back(known[i]);
    if (column) cells_.emplace_back(table_, *column, known[i], infos[i]);
  }
  // A log of a drive or a game holds more than its controls. But with no time or no action, or with a name
  // like that of one which is lacking, a column that was not understood is likely to be meant.
  const bool complete = keys_.size() > 1 && std::ranges::count(keys_, "t") > 0;
  std::vector<std::string> passed;
  for (std::size_t column = 0; column < table_.columns().size(); ++column) {
    if (matcher.isTaken(column)) continue;
    const std::string& name = matcher.readings(column)[0].name;
    if (!complete || !nearNames(name, lacking, 1).empty())
      throw InputError(fmt::format("{}: unknown key; {}", table_.place(column), suggestion(name, known)));
    passed.push_back(excerpt(table_.columns()[column].header));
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
  ColumnMatcher matcher(table);
  const auto isSpeed = [&matcher](std::size_t column) {
    return isCalled(matcher, column, {"speed", "velocity"}) ||
           std::ranges::any_of(matcher.readings(column), [](const HeaderReading& reading) {
             return !reading.unit.empty() && unitConversion(reading.unit, "m/s");
           });
  };
  const auto isRatio = [&matcher](std::size_t column) {
    return isCalled(matcher, column, {"re", "reynolds", "reynolds_number", "spin_factor", "spin_ratio"});
  };
  if (isSpeed(1) || isRatio(1)) {
    throw InputError(fmt::format("{}: {}: is the second column; expected x first, and then the value at x",
                                 table.place(1), path));
  }
  if (curve.x.unit.empty() ? isSpeed(0) : isRatio(0))
    throw InputError(fmt::format("{}: {}: is not what the table's key `by` names", table.place(0), path));
  const auto source = std::make_shared<const std::string>(file.label());
  const CellReader xs(table, matcher.takeMapped(columns[0].header, curve.x.unit, path), path,
                      {PathType::Real, curve.x});
  const CellReader ys(table, matcher.takeMapped(columns[1].header, y.unit, path), path, {PathType::Real, y});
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
