#include "commands/diff/compared_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "base/error.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"

namespace carom {
namespace {

// That of carom's frames, for one of their columns.
SoughtUnit unitInFrames(std::string_view name) {
  const std::string lower = lowered(name);
  const bool ofAxis = !lower.empty() && lower.back() >= 'x' && lower.back() <= 'z';
  if (lower == "t" || lower == "time") return "s";
  if (ofAxis && lower.size() == 1) return "m";
  if (lower == "speed" || (ofAxis && lower.size() == 2 && lower[0] == 'v')) return "m/s";
  if (ofAxis && lower.size() == 2 && lower[0] == 'w') return "rad/s";
  return {};
}

}  // namespace

ComparedTable::ComparedTable(TableReader& reader, std::span<const Renaming> renamings, UpAxis up)
    : reader_(reader) {
  ColumnMatcher matcher(reader_);
  std::set<std::string> mapped;
  for (const auto& [name, spelt] : renamings) {
    const MappedColumn source = matcher.takeMapped(spelt, unitInFrames(name), "--map");
    if (!mapped.insert(lowered(name)).second)
      throw InputError(fmt::format("--map: {} is given two columns", excerpt(name)));
    add({{0, reader_.columns()[source.index].header, name, source}}, up);
  }
  for (std::size_t i = 0; i < reader_.columns().size(); ++i) {
    if (matcher.isTaken(i)) continue;
    const TableColumn& column = reader_.columns()[i];
    std::vector<Column> readings{{0, column.header, column.name, {i, column.unit}, false, column.repeated}};
    for (const HeaderReading& reading : matcher.readings(i)) {
      if (reading.suits(unitInFrames(reading.name)))
        readings.push_back(
            {0, column.header, reading.name, {i, reading.unit}, reading.cutFromName, column.repeated});
    }
    // A column whose name is given to another is left with none.
    if (std::ranges::any_of(readings, [&](const Column& own) { return mapped.contains(lowered(own.name)); }))
      readings = {{0, column.header, "", {i}}};
    add(std::move(readings), up);
  }
}

void ComparedTable::add(std::vector<Column> readings, UpAxis up) {
  for (Column own : readings) {
    const TurnedColumn turned = turnColumn(own.name, up);
    if (equalIgnoringCase(turned.name, own.name) && turned.sign > 0) continue;
    own.name = turned.name;
    own.source.flipped ^= turned.sign < 0;
    readings = {own};  // its header no longer names it
    break;
  }
  for (Column& own : readings) {
    own.place = columns_.size();
    if (own.name.empty()) continue;
    byName_.emplace(lowered(own.name), readings_.size());
    if (readings.size() > 1 && &own == readings.data())
      byName_.emplace(lowered(own.header), readings_.size());
    readings_.push_back(own);
  }
  columns_.push_back(readings.front());
  used_.push_back(false);
}

bool ComparedTable::has(std::string_view name) const { return byName_.contains(lowered(name)); }

const ComparedTable::Column* ComparedTable::find(std::string_view name) const {
  const Column* cut = nullptr;
  for (auto [entry, end] = byName_.equal_range(lowered(name)); entry != end; ++entry) {
    const Column& own = readings_[entry->second];
    if (isUsed(own)) continue;
    if (!own.cutFromName) return &own;
    if (!cut) cut = &own;
  }
  return cut;
}

NumberColumn ComparedTable::pick(const Column& column, const std::string& unit) const {
  const std::string name = lowered(column.name);
  std::vector<std::string_view> targets{"m",      "m/s", "s",  "rad/s", "kg", "m/s^2",
                                        "kg/m^3", "deg", "°C", "px",    ""};
  if (name.ends_with("_hz")) targets = {"Hz"};
  if (name.ends_with("_ft")) targets = {"ft"};
  if (column.source.unit.empty()) targets = {unitInFrames(name).value_or("")};
  if (!unit.empty()) targets = {unit};
  for (const std::string_view target : targets) {
    if (unitConversion(column.source.unit, target)) return {reader_, column.source, column.name, target};
  }
  throw InputError(fmt::format("{}: its unit cannot be converted to that of {} in the other table",
                               reader_.place(column.source.index), excerpt(column.name)));
}

void ComparedTable::use(const Column& column, const Column& other, bool leads) {
  if (column.repeated && !other.repeated)
    throw InputError(reader_.place(column.source.index) +
                     ": is a duplicate column, so it is unclear which to compare");
  markUsed(column);
  picks_.push_back(
      pick(column, leads && !other.source.unit.empty() ? column.source.unit : other.source.unit));
}

void ComparedTable::setClock(const Column& column, std::optional<double> until) {
  clock_ = pick(column, until ? "" : column.source.unit);
  until_ = until;
}

bool ComparedTable::next(Comparison::Side& side) {
  do {
    if (!reader_.next()) return false;
    if (!until_) break;
    side.time = clock_->read();
    if (!side.time)
      throw InputError(fmt::format("{}: found {}; expected a time", reader_.place(clock_->index()),
                                   excerpt(reader_.text(clock_->index()))));
    if (std::isnan(start_)) start_ = *side.time;
    *side.time -= start_;
  } while (*side.time > *until_ + kTimeSlack);
  if (clock_ && !until_) side.time = parseNumber(reader_.portableText(clock_->index()));
  ++rows_;
  side.line = reader_.line();
  ambiguous_.clear();
  for (std::size_t i = 0; i < picks_.size(); ++i) {
    const std::string_view text = reader_.text(picks_[i].index());
    side.cells[i] = {isMissing(text) ? "" : text, std::nullopt};
  }
  return true;
}

void ComparedTable::readNumber(Comparison::Side& side, std::size_t cell) {
  try {
    side.cells[cell].number = picks_[cell].read();
  } catch (const InputError&) {
    ambiguous_.emplace_back(cell, std::current_exception());
  }
}

void ComparedTable::readNumbers(Comparison::Side& side) {
  for (std::size_t i = 0; i < picks_.size(); ++i) readNumber(side, i);
}

std::string ComparedTable::cell(std::string_view name) const {
  const auto found = byName_.find(std::string(name));
  return found == byName_.end() ? "" : std::string(reader_.text(readings_[found->second].source.index));
}

void ComparedTable::refuseAmbiguous(const Comparison& comparison) const {
  for (const auto& [cell, error] : ambiguous_) {
    if (comparison.a.cells[cell].text != comparison.b.cells[cell].text) std::rethrow_exception(error);
  }
}

std::vector<std::string> ComparedTable::unusedHeaders() const {
  std::vector<std::string> headers;
  for (const Column& column : columns_) {
    if (!isUsed(column)) headers.push_back(column.header);
  }
  return headers;
}

}  // namespace carom
