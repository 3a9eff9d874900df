#include "batch/results/grouping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "batch/scenario/values.hpp"
#include "table/write/row_encoder.hpp"

namespace carom {
namespace {

// Throws InputError for a cell of text.
double numberIn(const BlockColumn& cells, std::size_t row, const OutcomeColumn& column) {
  if (!holdsWords(cells.type) || cells.isEmpty(row)) return cells.values[row];
  const Word& word = cells.word(row);
  const std::optional<double> number = holdsWords(word.type) ? parseNumber(trimmed(word.text)) : word.number;
  if (!number) {
    throw InputError(fmt::format("{}: found {}; expected a number or an empty cell, for statistics and bins",
                                 column.name, excerpt(word.text)));
  }
  return *number;
}

// Widths are decimals, so that the third edge of 0.1 is 0.3.
double edgeOf(double bin, double width) {
  constexpr int kDecimalDigits = 15;
  return std::isfinite(bin * width) ? roundedToDigits(bin * width, kDecimalDigits) : kAbsent;
}

double binOf(double value, double width) {
  const double place = value / width;
  const double nearest = std::round(place);
  if (!(std::abs(place - nearest) < 1e-6)) return std::floor(place);
  return value < edgeOf(nearest, width) ? nearest - 1 : nearest;
}

// Empty cells come last.
std::string sortableNumber(double number) {
  const auto bits = std::bit_cast<std::uint64_t>(std::isfinite(number) ? number + 0.0 : HUGE_VAL);
  const std::uint64_t sign = std::uint64_t{1} << 63;
  return sortableBytes(bits & sign ? ~bits : bits | sign);
}

void requireNumbers(const OutcomeColumn& column, std::string_view flag) {
  if (column.type != CellType::Text) return;
  throw InputError(fmt::format("{0}: {1} holds words, not numbers; --by {1} counts each", flag, column.name));
}

}  // namespace

Grouping::Digit Grouping::classify(std::size_t axis) const {
  const Axis& along = plan_.axes[axis];
  std::vector<OutcomeColumn> chosen;
  for (const Key& key : keys_) {
    if (key.isInput() && key.column.axis == axis) chosen.push_back(key.column);
  }
  if (chosen.empty()) return {axis, 1};
  const auto isRow = [](const OutcomeColumn& column) { return column.source == OutcomeColumn::Source::Row; };
  const bool isRange = along.role == Axis::Role::Sweep && along.variables[0].range;
  if (isRange || std::ranges::any_of(chosen, isRow)) return {axis, along.size};

  Digit digit{axis, 0};
  std::unordered_map<std::string, std::uint32_t> known;
  constexpr std::size_t kRowsInBlock = 1024;
  RowEncoder text;
  ColumnBlock cells(schemaOf(chosen));
  for (Places places(plan_.axes.size()); places[axis] < along.size; cells.clear()) {
    for (; places[axis] < along.size && cells.rows() < kRowsInBlock; ++places[axis]) {
      for (std::size_t i = 0; i < chosen.size(); ++i) addInput(plan_, chosen[i], places, cells.columns[i]);
    }
    text.encode(cells);
    for (std::size_t row = 0; row < cells.rows(); ++row)
      digit.classes.push_back(known.try_emplace(std::string(text.row(row)), known.size()).first->second);
  }
  digit.count = known.size();
  return digit;
}

std::uint64_t Grouping::idAt(const Places& places) const {
  std::uint64_t id = 0;
  for (const Digit& digit : digits_) {
    const std::uint32_t place = places[digit.axis];
    id = id * digit.count + (digit.classes.empty() ? place : digit.classes[place]);
  }
  return id;
}

double Grouping::Key::binEdge(double value) const {
  const double scaled = scale.typedFromOwn(value);
  if (std::abs(scaled) / width >= 1e14) {
    throw InputError(fmt::format(
        "--by: {}: bins of {} are too narrow to tell apart at {}; make them wider, or give no width",
        column.name, formatNumber(width), formatNumber(scaled)));
  }
  return scale.toOwn(edgeOf(binOf(scaled, width), width));
}

// Sorts one block's runs into groups.
class Grouping::Pieces {
 public:
  Pieces(const Grouping& grouping, const Block& block)
      : grouping_(grouping),
        block_(block),
        cells_(outcomeBlock(grouping.plan_, grouping.read_, block)),
        points_(findColumn(grouping.plan_.kind(), "points")) {}

  // Rows from `begin` up to `end`, which have the same inputs.
  void add(std::size_t begin, std::size_t end, const std::string& inputs, std::uint64_t combination) {
    const std::size_t keys = grouping_.varying_.size();
    for (std::size_t row = begin; row < end;) {
      Group& group = groupOf(row, inputs, combination);
      const std::size_t next = keys > 0 ? row + 1 : end;
      group.tally.add(block_.outcomes.subspan(row, next - row), points_);
      for (std::size_t i = keys; i < cells_.columns.size(); ++i) {
        for (std::size_t at = row; at < next; ++at) group.statistics[i - keys].add(number(i, at));
      }
      row = next;
    }
  }

  Group& open(std::string key, std::uint64_t combination) {
    groups_.push_back({std::move(key), combination});
    groups_.back().statistics.resize(cells_.columns.size() - grouping_.varying_.size());
    return groups_.back();
  }

  std::vector<Group> take() {
    for (Group& group : groups_) {
      for (Statistic& statistic : group.statistics) statistic.settle();
    }
    return std::move(groups_);
  }

 private:
  double number(std::size_t i, std::size_t row) const {
    return numberIn(cells_.columns[i], row, grouping_.read_[i]);
  }

  double keyValue(std::size_t i, std::size_t row) const {
    const Key& key = grouping_.varying_[i];
    return key.width > 0 ? key.binEdge(number(i, row)) : cells_.columns[i].values[row];
  }

  Group& groupOf(std::size_t row, const std::string& inputs, std::uint64_t combination) {
    const std::vector<Key>& keys = grouping_.varying_;
    if (keys.empty())
      return groups_.empty() || groups_.back().key != inputs ? open(inputs, combination) : groups_.back();
    key_ = inputs;
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const BlockColumn& cells = cells_.columns[i];
      if (keys[i].column.type != CellType::Text || keys[i].column.source == OutcomeColumn::Source::Result) {
        key_ += sortableNumber(keyValue(i, row));
      } else {
        key_.append(cells.isEmpty(row) ? std::string_view("\xff") : cells.word(row).text).push_back('\0');
      }
    }
    const auto [entry, isNew] = placeOf_.try_emplace(key_, groups_.size());
    if (!isNew) return groups_[entry->second];
    Group& group = open(key_, combination);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      const BlockColumn& cells = cells_.columns[i];
      const bool isWord = keys[i].column.type == CellType::Text && !cells.isEmpty(row);
      group.cells.push_back(isWord ? cells.word(row) : Word{CellType::Exact, "", keyValue(i, row)});
    }
    return group;
  }

  const Grouping& grouping_;
  const Block& block_;
  ColumnBlock cells_;
  std::optional<std::size_t> points_;
  std::vector<Group> groups_;
  std::unordered_map<std::string, std::size_t> placeOf_;
  std::string key_;
};

void Grouping::readKeys(const ColumnUnits& units, const std::vector<std::string>& by) {
  const std::vector<OutcomeColumn> all = outcomeColumns(plan_);
  std::vector<OutcomeColumn> inputs = all;
  std::erase_if(inputs, [](const OutcomeColumn& column) { return !column.isInput(); });
  for (const OutcomeColumn& column : inputs) {
    if (by.empty() && plan_.axes[column.axis].role == Axis::Role::Sweep) keys_.push_back({column});
  }
  for (const std::string& word : by) {
    // An input comes first, so that `speed` is a swept shot.speed although the outcomes have a `speed`.
    const bool isInput = !columnsNamed(inputs, word).empty();
    const std::size_t colon = isInput ? std::string::npos : word.rfind(':');
    Key key{
        pickColumns(isInput ? inputs : all, {std::string(trimmed(word.substr(0, colon)))}, "--by").front()};
    if (colon != std::string::npos) {
      requireNumbers(key.column, "--by");
      const ScaledNumber width =
          units.read(key.column, trimmed(word.substr(colon + 1)), "--by").value_or(ScaledNumber());
      key.width = width.number;
      key.scale = width.scale;
      if (key.width < 1e-100)
        throw InputError(fmt::format("--by: found {}; expected a bin width above 0, like {}:0.5",
                                     excerpt(word), key.column.name));
    }
    if (std::ranges::any_of(keys_, [&key](const Key& other) { return other.column.name == key.column.name; }))
      throw InputError(fmt::format("--by: {} is named twice", excerpt(word)));
    keys_.push_back(key);
  }
}

Grouping::Grouping(const Plan& plan, const ColumnUnits& units, const std::vector<std::string>& by,
                   const std::vector<std::string>& stats, bool wanted)
    : plan_(plan) {
  readKeys(units, by);
  if (!wanted) keys_.clear();
  // Groups come back again once a slower axis can move without ending them.
  bool slowerAxisMerges = false;
  for (std::size_t axis = 0; axis < plan.axes.size(); ++axis) {
    const Digit& digit = digits_.emplace_back(classify(axis));
    ids_ *= digit.count;
    if (digit.count > 1) inOrder_ &= !slowerAxisMerges && std::ranges::is_sorted(digit.classes);
    slowerAxisMerges |= digit.count < plan.axes[axis].size;
    if (digit.count <= 1) digits_.pop_back();
  }
  for (const Key& key : keys_) {
    if (!key.isInput()) read_.push_back(varying_.emplace_back(key).column);
  }
  for (const OutcomeColumn& column : pickColumns(outcomeColumns(plan), stats, "--stats")) {
    requireNumbers(column, "--stats");
    if (wanted) read_.push_back(column);
  }
  if (!inOrder()) checkOpen(ids_);
}

void Grouping::checkOpen(std::uint64_t groups) const {
  const std::size_t most = readsOutcomes() ? kMaxMeasuredGroups : kMaxOpenGroups;
  if (groups <= most) return;
  if (!varying_.empty()) {
    throw InputError(
        fmt::format("--by: the summary has more than the {} groups that may be open at once; "
                    "put numbers in bins, as in --by {}:WIDTH, or in wider ones",
                    most, varying_.back().column.name));
  }
  throw InputError(
      fmt::format("--summary: {} groups would be open at once, and at most {} are allowed; "
                  "group --by fewer columns, or by the slowest ones too",
                  groups, most));
}

std::vector<Group> Grouping::tally(const Block& block, const std::vector<bool>& kept) const {
  Pieces pieces(*this, block);
  // A summary with no groups has its row even if nothing is kept.
  if (keys_.empty()) pieces.open(sortableBytes(0), 0);
  const std::size_t size = block.outcomes.size();
  std::uint64_t combination = block.range.begin / plan_.samples;
  Places places = plan_.placesOf(combination);
  std::uint64_t end = ids_ == 1 ? size : plan_.samples - block.range.begin % plan_.samples;
  for (std::size_t row = 0; row < size; end += plan_.samples, ++combination, plan_.advance(places)) {
    const std::string inputs = sortableBytes(idAt(places));
    const std::size_t last = std::min<std::uint64_t>(end, size);
    if (kept.empty()) pieces.add(std::exchange(row, last), last, inputs, combination);
    for (; row < last; ++row) {
      if (kept[row]) pieces.add(row, row + 1, inputs, combination);
    }
  }
  return pieces.take();
}

TableSchema Grouping::schema() const {
  TableSchema schema;
  for (const Key& key : keys_) {
    const bool whole = key.column.type == CellType::Integer && key.width == std::floor(key.width);
    const bool exact = !whole && (key.width > 0 || key.column.type == CellType::Measured);
    schema.push_back({key.column.name, exact ? CellType::Exact : key.column.type,
                      key.column.isInput() ? key.column.origin : Origin::Outcome,
                      !exact && key.column.hasLabels});
  }
  for (ColumnSpec& count : countSchema(plan_.kind())) schema.push_back(std::move(count));
  for (std::size_t i = varying_.size(); i < read_.size(); ++i) {
    for (ColumnSpec& column : statisticSchema(read_[i].name)) schema.push_back(std::move(column));
  }
  schema = withDistinctNames(std::move(schema));
  // Having given way to the counts, an outcome keeps its name against a kept column when --unit extends it.
  for (ColumnSpec& column : schema)
    column.origin = column.origin == Origin::Outcome ? Origin::Own : column.origin;
  return schema;
}

void Grouping::addRow(Group& group, BlockColumn* columns) const {
  const Places places = plan_.placesOf(group.example);
  auto cell = group.cells.begin();
  for (const Key& key : keys_) {
    if (key.isInput()) {
      addInput(plan_, key.column, places, *columns++);
    } else {
      holdsWords(columns->type) ? columns->add(cell->text) : columns->add(cell->number);
      ++columns, ++cell;
    }
  }
  addMeasures(plan_.kind(), group, columns);
}

}  // namespace carom
