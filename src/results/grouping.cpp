#include "results/grouping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "tables/table_sink.hpp"

namespace carom {

Grouping::Grouping(const Plan& plan, const std::vector<std::string>& by, bool wanted)
    : plan_(plan), columns_(outcomeColumns(plan)) {
  std::erase_if(columns_, [&](const OutcomeColumn& column) {
    return !column.isInput() || (by.empty() && plan.axes[column.axis].role != Axis::Role::Sweep);
  });
  if (columns_.empty() && !by.empty()) {
    throw InputError(fmt::format("--by {}: the batch has no table or sweep to group by", by.front()));
  }
  if (!by.empty()) columns_ = pickColumns(columns_, by, "--by");
  if (!wanted) columns_.clear();

  // Groups come back again once a slower axis can move without ending them.
  bool slowerAxisMerges = false;
  std::uint64_t groups = 1;
  for (std::size_t axis = 0; axis < plan.axes.size(); ++axis) {
    Digit digit = classify(axis);
    const bool merges = digit.count < plan.axes[axis].size;
    if (digit.count > 1) {
      inOrder_ &= !slowerAxisMerges && std::is_sorted(digit.classes.begin(), digit.classes.end());
      groups *= digit.count;
      digits_.push_back(std::move(digit));
    }
    slowerAxisMerges |= merges;
  }
  if (!inOrder_ && groups > kMaxOpenGroups) {
    throw InputError(
        fmt::format("--summary: {} groups would be open at once, and at most {} are allowed; "
                    "group --by fewer columns, or by the slowest ones too",
                    groups, kMaxOpenGroups));
  }
}

Grouping::Digit Grouping::classify(std::size_t axis) const {
  const Axis& along = plan_.axes[axis];
  std::vector<OutcomeColumn> chosen = columns_;
  std::erase_if(chosen, [axis](const OutcomeColumn& column) { return column.axis != axis; });
  if (chosen.empty()) return {axis, 1};
  const auto isRow = [](const OutcomeColumn& column) { return column.source == OutcomeColumn::Source::Row; };
  const bool isRange = along.role == Axis::Role::Sweep && along.variables[0].range;
  if (isRange || std::any_of(chosen.begin(), chosen.end(), isRow)) return {axis, along.size};

  Digit digit{axis, 0};
  std::unordered_map<std::string, std::uint32_t> known;
  RowEncoder text(TableLayout{});
  ColumnBlock cells(schemaOf(chosen));
  for (Places places(plan_.axes.size()); places[axis] < along.size; ++places[axis], cells.clear()) {
    for (std::size_t i = 0; i < chosen.size(); ++i) addInput(plan_, chosen[i], places, cells.columns[i]);
    encodeRow(cells, 0, text);
    digit.classes.push_back(known.try_emplace(text.take(), known.size()).first->second);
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

std::vector<Group> Grouping::tally(const Block& block) const {
  const std::optional<std::size_t> points = findColumn(plan_.kind(), "points");
  std::uint64_t combination = block.range.begin / plan_.samples;
  Places places = plan_.placesOf(combination);
  std::uint64_t length =
      digits_.empty() ? block.range.size() : plan_.samples - block.range.begin % plan_.samples;
  std::vector<Group> groups;
  for (std::span<const Outcome> rest = block.outcomes; !rest.empty(); length = plan_.samples, ++combination) {
    const std::uint64_t id = idAt(places);
    if (groups.empty() || groups.back().id != id) groups.push_back({id, combination});
    length = std::min<std::uint64_t>(length, rest.size());
    groups.back().tally.add(rest.first(length), points);
    rest = rest.subspan(length);
    plan_.advance(places);
  }
  return groups;
}

}  // namespace carom
