#include "golden/compared_table.hpp"

#include <fmt/core.h>

#include <memory>
#include <set>

#include "scenario/cells.hpp"
#include "scenario/values.hpp"
#include "support/error.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace carom {

ComparedTable::ComparedTable(const InputFile& file, std::span<const Renaming> renamings, UpAxis up)
    : reader_(file), label_(file.label()) {
  for (const TableColumn& column : reader_.columns()) columns_.push_back({column, columns_.size()});
  rename(renamings);
  for (Column& column : columns_) {
    const TurnedColumn turned = turnColumn(column.name, up);
    column.renamed |= !equalIgnoringCase(turned.name, column.name);
    column.name = turned.name;
    column.sign *= turned.sign;
  }
  index();
}

// A column whose name is given to another is left with none.
void ComparedTable::rename(std::span<const Renaming> renamings) {
  std::vector<Column> renamed;
  std::set<std::string> names;
  std::set<std::size_t> sources;
  for (const auto& [name, spelt] : renamings) {
    const auto flag = std::make_shared<const std::string>("--map");
    const auto [source, unit, flipped] = findMapped(reader_, placed(textValue(spelt), flag, 0), name);
    if (!names.insert(lowered(name)).second)
      throw InputError(fmt::format("--map: {} is given two columns", excerpt(name)));
    sources.insert(source);
    renamed.push_back({{columns_[source].header, name, unit}, source, flipped ? -1.0 : 1.0, true});
  }
  for (const Column& column : columns_) {
    if (sources.contains(column.source)) continue;
    renamed.push_back(names.contains(lowered(column.name)) ? Column{{column.header}, column.source, 1, true}
                                                           : column);
  }
  columns_ = std::move(renamed);
}

// A whole header is the better match, so it comes first.
void ComparedTable::index() {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (!columns_[i].renamed) byName_.emplace(lowered(columns_[i].header), i);
  }
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (!columns_[i].name.empty()) byName_.emplace(lowered(columns_[i].name), i);
  }
}

bool ComparedTable::has(std::string_view name) const { return byName_.contains(lowered(name)); }

std::optional<std::size_t> ComparedTable::find(std::string_view name) const {
  for (auto [entry, end] = byName_.equal_range(lowered(name)); entry != end; ++entry) {
    if (!columns_[entry->second].used) return entry->second;
  }
  return {};
}

ComparedTable::Pick ComparedTable::pick(std::size_t column, const std::string& unit) const {
  const Column& own = columns_[column];
  if (own.unit.empty() || own.unit == unit) return {own.source, own.sign};
  const std::string name = lowered(own.name);
  std::vector<std::string_view> targets{"m", "m/s", "s", "rad/s", "kg", "m/s^2", "kg/m^3", "deg", ""};
  if (name.ends_with("_hz")) targets = {"Hz"};
  if (name.ends_with("_ft")) targets = {"ft"};
  if (!unit.empty()) targets = {unit};
  for (const std::string_view target : targets) {
    if (const auto conversion = unitConversion(own.unit, target)) return {own.source, own.sign, *conversion};
  }
  throw InputError(fmt::format("{}: its unit cannot be converted to that of {} in the other table",
                               reader_.place(own.source), excerpt(own.name)));
}

void ComparedTable::use(std::size_t column, const TableColumn& other, bool leads) {
  if (columns_[column].repeated && !other.repeated)
    throw InputError(reader_.place(columns_[column].source) +
                     ": is a duplicate column, so it is unclear which to compare");
  markUsed(column);
  picks_.push_back(pick(column, leads && !other.unit.empty() ? columns_[column].unit : other.unit));
}

void ComparedTable::setClock(std::size_t column, std::optional<double> until) {
  clock_ = pick(column, until ? "" : columns_[column].unit);
  until_ = until;
}

std::optional<double> ComparedTable::read(const Pick& pick) const {
  const std::optional<double> number = reader_.number(pick.source);
  return number ? std::optional(pick.sign * pick.convert(*number)) : std::nullopt;
}

bool ComparedTable::next(Comparison::Side& side) {
  do {
    if (!reader_.next()) return false;
    if (!until_) break;
    side.time = read(*clock_);
    if (!side.time)
      throw InputError(fmt::format("{}: found {}; expected a time", reader_.place(clock_->source),
                                   excerpt(reader_.text(clock_->source))));
  } while (*side.time > *until_ + kTimeSlack);
  if (clock_ && !until_) side.time = parseNumber(reader_.portableText(clock_->source));
  ++rows_;
  side.line = reader_.line();
  ambiguous_.clear();
  for (std::size_t i = 0; i < picks_.size(); ++i) {
    side.cells[i] = {reader_.text(picks_[i].source), std::nullopt};
    try {
      side.cells[i].number = read(picks_[i]);
    } catch (const InputError&) {
      ambiguous_.emplace_back(i, std::current_exception());
    }
  }
  return true;
}

std::string ComparedTable::cell(std::string_view name) const {
  const auto found = byName_.find(std::string(name));
  return found == byName_.end() ? "" : std::string(reader_.text(columns_[found->second].source));
}

void ComparedTable::refuseAmbiguous(const Comparison& comparison) const {
  for (const auto& [cell, error] : ambiguous_) {
    if (comparison.a.cells[cell].text != comparison.b.cells[cell].text) std::rethrow_exception(error);
  }
}

std::vector<std::string> ComparedTable::unusedHeaders() const {
  std::vector<std::string> headers;
  for (const Column& column : columns_) {
    if (!column.used) headers.push_back(column.header);
  }
  return headers;
}

}  // namespace carom
