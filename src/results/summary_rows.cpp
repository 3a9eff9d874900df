#include "results/summary_rows.hpp"

#include "text/numbers.hpp"

namespace carom {
namespace {

template <class Visit>
void forEachCount(const Kind& kind, const Visit& visit) {
  for (std::size_t i = 0; i < kind.results.size(); ++i) {
    visit(static_cast<int>(i));
    if (i + 1 == kind.firstRelease.results) visit(Outcome::kInvalid);
  }
}

}  // namespace

TableSchema countSchema(const Kind& kind) {
  TableSchema schema;
  const auto count = [&schema](std::string_view name) {
    schema.push_back({std::string(name), CellType::Integer});
  };
  for (const char* name : {"runs", "made", "missed"}) count(name);
  schema.insert(schema.end(), {{"rate"}, {"rate_low"}, {"rate_high"}});
  if (findColumn(kind, "points")) count("points");
  forEachCount(kind,
               [&](int result) { count(result == Outcome::kInvalid ? "invalid" : kind.results[result]); });
  return schema;
}

void addCounts(const Kind& kind, const Tally& tally, BlockColumn* columns) {
  const auto add = [&columns](auto... values) { ((columns++)->add(static_cast<double>(values)), ...); };
  const Rate rate = tally.rate(kind);
  add(tally.runs(), tally.made(kind), tally.missed(kind), rate.value, rate.low, rate.high);
  if (findColumn(kind, "points")) add(tally.points);
  forEachCount(kind,
               [&](int result) { add(result == Outcome::kInvalid ? tally.invalid : tally.results[result]); });
}

Tally decodeCounts(const Kind& kind, std::span<const std::string_view> cells) {
  std::size_t next = cells.size() - kind.results.size() - 1;
  Tally tally;
  if (findColumn(kind, "points")) tally.points = parseUnsigned(cells[next - 1]).value_or(0);
  forEachCount(kind, [&](int result) {
    (result == Outcome::kInvalid ? tally.invalid : tally.results[result]) =
        parseUnsigned(cells[next++]).value_or(0);
  });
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
