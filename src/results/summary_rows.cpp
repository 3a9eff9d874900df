#include "results/summary_rows.hpp"

#include "text/numbers.hpp"

namespace carom {

std::vector<std::string> countColumns(const Kind& kind) {
  std::vector<std::string> names{"runs", "made", "missed", "rate", "rate_low", "rate_high"};
  if (findColumn(kind, "points")) names.emplace_back("points");
  names.insert(names.end(), kind.results.begin(), kind.results.end());
  names.emplace_back("invalid");
  return names;
}

void encodeCounts(const Kind& kind, const Tally& tally, RowEncoder& row) {
  const auto count = [&row](std::uint64_t value) { row.integer(static_cast<std::int64_t>(value)); };
  count(tally.runs());
  count(tally.made(kind));
  count(tally.missed(kind));
  const Rate rate = tally.rate(kind);
  for (const double value : {rate.value, rate.low, rate.high}) row.measured(value);
  if (findColumn(kind, "points")) count(tally.points);
  for (std::size_t i = 0; i < kind.results.size(); ++i) count(tally.results[i]);
  count(tally.invalid);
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
