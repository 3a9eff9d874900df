#include "batch/results/summary_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/text/strings.hpp"

namespace carom {

TableSchema countSchema(const Kind& kind) {
  TableSchema schema;
  const auto count = [&schema](std::string_view name) {
    schema.push_back({std::string(name), CellType::Integer});
  };
  for (const char* name : {"runs", "made", "missed"}) count(name);
  schema.insert(schema.end(), {{"rate"}, {"rate_low"}, {"rate_high"}});
  if (findColumn(kind, "points")) count("points");
  for (const std::string_view result : kind.results) count(result);
  count("invalid");
  for (ColumnSpec& column : schema) column.rank = ColumnSpec::Rank::Spare;
  for (const std::size_t place : {0, 1, 3}) schema[place].rank = ColumnSpec::Rank::Main;
  return schema;
}

void addMeasures(const Kind& kind, Group& group, BlockColumn* columns) {
  const Tally& tally = group.tally;
  const auto add = [&columns](auto... values) { ((columns++)->add(static_cast<double>(values)), ...); };
  const Rate rate = tally.rate(kind);
  add(tally.runs(), tally.made(kind), tally.missed(kind), rate.value, rate.low, rate.high);
  if (findColumn(kind, "points")) add(tally.points);
  for (std::size_t i = 0; i < kind.results.size(); ++i) add(tally.results[i]);
  add(tally.invalid);
  for (Statistic& statistic : group.statistics)
    statistic.addCells(std::exchange(columns, columns + Statistic::kNames.size()));
}

std::string sortableBytes(std::uint64_t number) {
  std::string bytes(sizeof number, '\0');
  for (std::size_t i = bytes.size(); i-- > 0; number >>= 8) bytes[i] = static_cast<char>(number);
  return bytes;
}

std::string Group::state() {
  std::string words = "k";
  for (const char byte : key) words += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  for (Statistic& statistic : statistics) statistic.save(words);
  return words;
}

void Group::loadState(std::string_view words) {
  const std::string_view hex = takeWord(words);
  for (std::size_t i = 1; i + 1 < hex.size(); i += 2) {
    unsigned char byte = 0;
    std::from_chars(&hex[i], &hex[i] + 2, byte, 16);
    key += static_cast<char>(byte);
  }
  while (!trimmed(words).empty()) statistics.push_back(Statistic::load(words));
}

void GroupTotals::add(Group piece) {
  if (inOrder_ && !open_.empty() &&
      open_[0].key.compare(0, Group::kInputBytes, piece.key, 0, Group::kInputBytes) != 0)
    finish();
  const bool alone = inOrder_ && piece.key.size() == Group::kInputBytes;
  const std::size_t place = alone ? 0 : placeOf_.try_emplace(piece.key, open_.size()).first->second;
  if (place == open_.size()) return open_.push_back(std::move(piece));
  Group& group = open_[place];
  group.tally += piece.tally;
  for (std::size_t i = 0; i < group.statistics.size(); ++i) group.statistics[i] += piece.statistics[i];
}

void GroupTotals::finish() {
  if (open_.size() > 1 && open_[0].key.size() > Group::kInputBytes) {
    std::unordered_map<std::string, std::size_t> ranks;
    for (const Group& group : open_) ranks.try_emplace(group.key.substr(0, Group::kInputBytes), ranks.size());
    const auto order = [&ranks](const Group& group) {
      return std::pair(ranks[group.key.substr(0, Group::kInputBytes)], std::string_view(group.key));
    };
    std::ranges::sort(open_, {}, order);
  }
  for (Group& group : open_) emit_(group);
  open_.clear();
  if (!placeOf_.empty()) placeOf_ = {};
}

}  // namespace carom
