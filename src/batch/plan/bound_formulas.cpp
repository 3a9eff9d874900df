// The part of BoundModel that works out a run's formulas.

#include <fmt/core.h>

#include <algorithm>

#include "base/text/numbers.hpp"
#include "batch/plan/bound_model.hpp"
#include "batch/scenario/values.hpp"

namespace carom {

void BoundModel::bindFormulas(const Places& places) {
  const std::vector<PlanColumn> own = setup_->model->moreColumns();
  const auto shared = std::span(plan_.columns).subspan(plan_.kind().columns.size(), plan_.modelCells);
  if (!std::ranges::equal(own, shared, {}, &PlanColumn::name, &PlanColumn::name)) {
    for (const PlanColumn& column : own)
      morePlaces_.push_back(std::ranges::find(shared, column.name, &PlanColumn::name) - shared.begin());
  }
  const std::vector<Operand>& operands = plan_.formulas.operands;
  if (operands.empty()) return;
  calculator_.emplace(plan_.formulas);
  bool readsError = false;
  bool movesAim = false;
  for (const Operand& operand : operands) {
    Term& term = terms_.emplace_back();
    if (operand.source != Operand::Source::Path) continue;
    term.slot = slotOf(operand.name);
    const auto noisy = std::ranges::find(plan_.noise, operand.name, &Noise::path) - plan_.noise.begin();
    const bool hasNoise = noisy < std::ssize(plan_.noise);
    readsError |= hasNoise && term.slot.aimed != nullptr;
    if (!plan_.scenario.letPaths.contains(operand.name)) continue;
    term.target = targetOf({operand.name});
    if (hasNoise) (term.disturbance = &disturbances_[noisy])->waits = true;
    drawsOnlyErrors_ = false;
    movesAim |= term.slot.traits.unseen;
  }
  // An error that comes after aiming must not reach the aim by way of a formula.
  if (readsError && movesAim) bindSeen(places);
}

double BoundModel::read(const Slot& slot) const {
  if (!slot.real) return slot.whole ? *slot.whole : kAbsent;
  return slot.aimed && !isSeen_ ? slot.aimed->withNoise(*slot.real) : *slot.real;
}

void BoundModel::workOutPaths(double* draws) {
  const std::vector<Operand>& operands = plan_.formulas.operands;
  std::vector<double>& cells = calculator_->cells;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].source == Operand::Source::Path) cells[i] = read(terms_[i].slot);
    if (operands[i].source == Operand::Source::Table) cells[i] = operands[i].values[row_];
  }
  for (const Formula& formula : plan_.formulas.early) {
    calculator_->workOut(formula);
    const Operand& given = operands[formula.gives];
    if (given.source != Operand::Source::Path) continue;
    const auto& [slot, target, disturbance] = terms_[formula.gives];
    double& value = cells[formula.gives];
    const bool whole = slot.info.type == PathType::Whole;
    if (std::isnan(value)) {
      const auto empty =
          std::ranges::find_if(formula.needed, [&](std::size_t i) { return std::isnan(cells[i]); });
      throw BadValue(
          "let." + given.name,
          empty == formula.needed.end()
              ? "gives no finite number"
              : fmt::format("gives no number, since {} has none before the run", operands[*empty].name));
    }
    if (!allows(slot.info.quantity, whole, value))
      throw BadValue("let." + given.name, fmt::format("gives {}; expected {}", formatNumber(value, 6),
                                                      describeNumber(slot.info.quantity, whole)));
    write(target, value);
    if (disturbance == nullptr) continue;
    disturbance->waits = false;
    if (!disturb(*disturbance, disturbance->held) && !outOfRange_) outOfRange_ = disturbance;
    disturbance->waits = true;
    if (draws) draws[disturbance - disturbances_.data()] = disturbance->held;
    value = read(slot);
  }
}

// Later runs are loaded before this one ends, so it carries what its formulas will read.
void BoundModel::keepOperands(Outcome& outcome) const {
  outcome.more.resize(moreCells_);
  std::fill_n(outcome.more.data(), plan_.modelCells, kAbsent);
  if (calculator_) std::ranges::copy(calculator_->cells, outcome.more.data() + plan_.modelCells);
}

void BoundModel::finish(std::span<Outcome> outcomes) {
  using Source = Operand::Source;
  const auto& [operands, early, late] = plan_.formulas;
  if (morePlaces_.empty() && late.empty()) return;
  for (Outcome& outcome : outcomes) {
    if (outcome.result == Outcome::kInvalid) continue;
    if (!morePlaces_.empty()) {
      const std::vector<double> own = outcome.more;
      std::fill_n(outcome.more.data(), plan_.modelCells, kAbsent);
      for (std::size_t i = 0; i < morePlaces_.size(); ++i) outcome.more[morePlaces_[i]] = own[i];
    }
    if (late.empty()) continue;
    double* kept = outcome.more.data() + plan_.modelCells;
    std::vector<double>& cells = calculator_->cells;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const Operand& operand = operands[i];
      cells[i] = operand.source < Source::Made       ? kept[i]
                 : operand.source == Source::Outcome ? outcome.at(operand.place)
                 : operand.source == Source::Time    ? outcome.time
                 : operand.source == Source::Result
                     ? operand.values[outcome.result]
                     : static_cast<double>(outcome.result < plan_.kind().madeResults);
    }
    for (const Formula& formula : late) {
      calculator_->workOut(formula);
      kept[formula.gives] = cells[formula.gives];
    }
  }
}

}  // namespace carom
