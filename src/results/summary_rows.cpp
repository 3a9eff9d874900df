#include "results/summary_rows.hpp"

#include "text/numbers.hpp"

namespace carom {

TableSchema countSchema(const Kind& kind) {
  TableSchema schema;
  const auto count = [&schema](std::string_view name) { schema.push_back({std::string(name), CellType::Integer}); };
  for (const char* name : {"runs", "made", "missed"}) count(name);
  schema.insert(schema.end(), {{"rate"}, {"rate_low"}, {"rate_high"}});
  if (findColumn(kind, "points")) count("points");
  for (const std::string_view result : kind.results) count(result);
  count("invalid");
  return schema;
}

void addCounts(const Kind& kind, const Tally& tally, BlockColumn* columns) {
  const auto add = [&columns](auto... values) { ((columns++)->add(static_cast<double>(values)), ...); };
  const Rate rate = tally.rate(kind);
  add(tally.runs(), tally.made(kind), tally.missed(kind), rate.value, rate.low, rate.high);
  if (findColumn(kind, "points")) add(tally.points);
  for (std::size_t i = 0; i < kind.results.size(); ++i) add(tally.results[i]);
  add(tally.invalid);
}

Tally decodeCounts(const Kind& kind, std::span<const std::string_view> cells) {
  std::size_t next = cells.size();
  const auto previous = [&] { return parseUnsigned(cells[--next]).value_or(0); };
  Tally tally;
  tally.invalid = previous();
  for (std::size_t i = kind.results.size(); i-- > 0;) tally.results[i] = previous();
  if (findColumn(kind, "points")) tally.points = previous();
  return tally;
}

void GroupTotals::add(const Group& piece) {
  if (inOrder_ && !open_.empty() && open_[0].id != piece.id) finish();
  const std::size_t place = inOrder_ ? 0 : placeOf_.try_emplace(piece.id, open_.size()).first->second;
  if (place == open_.size()) {
    open_.push_back(piece);
  } else {
    open_[place].tally += piece.tally;
  }
}

void GroupTotals::finish() {
  for (const Group& group : open_) emit_(group);
  open_.clear();
}

}  // namespace carom
