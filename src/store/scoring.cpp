#include "store/scoring.hpp"

#include <vector>

namespace carom {
namespace {

// The column's value in each valid run.
std::vector<double> valuesOf(const Kind& kind, std::string_view column, const Block& block) {
  std::vector<double> values;
  if (column.empty()) return values;
  const std::optional<std::size_t> own = findColumn(kind, column);
  const bool isTime = column == "time";
  for (const Outcome& outcome : block.outcomes) {
    if (outcome.result == Outcome::kInvalid) continue;
    const double made = outcome.result < kind.madeResults ? 1 : 0;
    values.push_back(own ? outcome.own[*own] : isTime ? outcome.time : made);
  }
  return values;
}

}  // namespace

Delivery Scorer::observe(const Block& block) {
  Tally tally;
  tally.add(block.outcomes);
  return [this, tally, values = valuesOf(kind_, kind_.score.column, block),
          tries = valuesOf(kind_, kind_.score.tries, block)] {
    tally_ += tally;
    for (const double value : values) total_ += value;
    for (const double count : tries) tries_ += count;
  };
}

Score Scorer::score() const {
  Score score{total_, tally_.runs(), tally_.made(kind_), tries_};
  if (kind_.score.race && score.made < score.runs) score.value.reset();
  return score;
}

Score scoreOf(const Plan& plan, const Selection& selection, const Machine& machine) {
  Scorer scorer(plan.kind());
  Runner(plan, machine).run(selection, [&scorer](Worker& worker, RunRange range, const AwaitTurn&) {
    return scorer.observe(worker.simulate(range));
  });
  return scorer.score();
}

}  // namespace carom
