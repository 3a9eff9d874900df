#include "batch/plan/bound_model.hpp"

#include <fmt/core.h>

#include "base/text/numbers.hpp"
#include "batch/scenario/values.hpp"

namespace carom {

BoundModel::BoundModel(const Plan& plan, const Places& places, bool isSeen)
    : plan_(plan),
      setup_(readSetup(plan.scenario, plan.overridesAt(places))),
      isSeen_(isSeen),
      moreCells_(plan.modelCells + plan.formulas.operands.size()) {
  if (plan.table()) replayed_ = plan.table()->addresses;
  setup_->model->seed = plan.seed;
  Variation& variation = setup_->model->variation;
  for (const Noise& noise : plan.noise) {
    const Slot slot = slotOf(noise.path);
    double* width = &(noise.measured.empty() ? widths_[noise.widthPath()] = noise.width : widths_[""] = 1);
    disturbances_.push_back({&noise, Draws(plan.seed, noise), width, slot.real ? *slot.real : 0, slot});
    variation.track({slot.real, nullptr, slot.traits.part});
    drawsOnlyErrors_ &= slot.aimed != nullptr;
    mixes_ |= !noise.mixture.empty();
    // Noise on what aiming settles comes after aiming in any case.
    if (noise.unseen == true && slot.real && !slot.aimed) bindSeen(places);
  }
  for (std::size_t i = 0; i < plan.axes.size(); ++i) {
    structures_.push_back(plan.axes[i].structureAt(places[i]));
    for (const Variable& variable : plan.axes[i].variables) {
      if (variable.numeric && variable.has(places[i])) setters_.push_back({i, &variable, targetOf(variable)});
    }
  }
  bindFormulas(places);
  variation.join(plan.sharedWork, std::vector<double>(structures_.begin(), structures_.end()));
}

void BoundModel::bindSeen(const Places& places) {
  if (isSeen_ || seen_) return;
  seen_ = std::make_unique<BoundModel>(plan_, places, true);
  setup_->model->seen = seen_->setup_->model.get();
}

Slot BoundModel::slotOf(const std::string& path) {
  return findSlot(setup_->declarations(), Reach::Offered, path).value_or(Slot());
}

BoundModel::Target BoundModel::targetOf(const Variable& variable) {
  if (variable.path == "seed") return {&variedSeed_};
  if (const auto width = widths_.find(variable.path); width != widths_.end()) return {&width->second};
  for (Disturbance& disturbance : disturbances_) {
    if (variable.path == disturbance.noise->path && !disturbance.slot.aimed) return {&disturbance.base};
  }
  const Slot slot = slotOf(variable.path);
  if (!slot.real && !slot.whole) {
    throw InputError(fmt::format("{}: {}: has no effect in this scenario, so it cannot be varied",
                                 plan_.scenario.label, variable.path));
  }
  return setup_->model->variation.track({slot.real, slot.whole, slot.traits.part});
}

bool BoundModel::fits(const Places& places) const {
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (plan_.axes[i].structureAt(places[i]) != structures_[i]) return false;
  }
  return true;
}

void BoundModel::setCombination(const Places& places) {
  for (const Setter& setter : setters_) {
    if (plan_.axes[setter.axis].role == Axis::Role::Free) break;
    write(setter.target, setter.variable->number(places[setter.axis]));
  }
  if (variedSeed_ >= 0) useSeed();
  muted_ = {};
  row_ = plan_.rowOf(places);
  if (seen_) seen_->setCombination(places);
}

void BoundModel::moveToward(const Places& places, const Places& other, double share) {
  for (const Setter& setter : setters_) {
    const double from = setter.variable->number(places[setter.axis]);
    const double to = setter.variable->number(other[setter.axis]);
    if (to != from) write(setter.target, from + share * (to - from));
  }
  if (seen_) seen_->moveToward(places, other, share);
}

void BoundModel::setFree(std::span<const double> point) {
  const std::size_t first = setters_.size() - point.size();
  for (std::size_t i = 0; i < point.size(); ++i) write(setters_[first + i].target, point[i]);
  if (variedSeed_ >= 0) useSeed();
  if (seen_) seen_->setFree(point);
}

void BoundModel::useSeed() {
  const auto seed = static_cast<std::uint64_t>(variedSeed_);
  if (seed == setup_->model->seed) return;
  setup_->model->seed = seed;
  for (Disturbance& disturbance : disturbances_) disturbance.draws = Draws(seed, *disturbance.noise);
}

// Noise on a path that this structure lacks is drawn all the same, and does nothing. A draw that is clamped
// becomes what is left of it.
bool BoundModel::disturb(Disturbance& disturbance, double& draw) {
  if (disturbance.waits) {
    disturbance.held = draw;
    return true;
  }
  const Slot& slot = disturbance.slot;
  const Noise& noise = *disturbance.noise;
  const Quantity& range = slot.info.quantity;
  if (slot.aimed) {
    slot.aimed->noise = draw;
    slot.aimed->relative = noise.relative;
    slot.aimed->heldWithin = noise.clamp == true ? &range : nullptr;
  }
  if (!slot.real) return true;
  const double base = slot.aimed ? *slot.real : disturbance.base;
  double value = base + (noise.relative ? base * draw : draw);
  if (noise.clamp == true && (value < range.min || value > range.max)) {
    value = std::clamp(value, range.min, range.max);
    draw = (value - base) / (noise.relative ? base : 1);
  }
  if (!slot.aimed) write({slot.real, nullptr, slot.traits.part}, value);
  return value >= range.min && value <= range.max;
}

void BoundModel::loadWithoutNoise() {
  setup_->model->draw.reset();
  for (Disturbance& disturbance : disturbances_) {
    double none = 0;
    disturb(disturbance, none);
  }
  if (calculator_) workOutPaths(nullptr);
  if (seen_) seen_->loadWithoutNoise();
}

// A mixture takes only from earlier noises and its own, so going backwards it finds them still independent.
void BoundModel::drawMixed(std::uint32_t row, std::uint64_t sample, double* draws) {
  for (std::size_t i = 0; i < disturbances_.size(); ++i) draws[i] = disturbances_[i].draws.at(row, sample);
  for (std::size_t i = plan_.noise.size(); i-- > 0;) {
    const std::vector<Noise::Term>& mixture = plan_.noise[i].mixture;
    if (mixture.empty()) continue;
    double sum = 0;
    for (const Noise::Term& term : mixture) sum += term.weight * draws[term.noise];
    draws[i] = sum;
  }
}

[[gnu::flatten]] bool BoundModel::loadSample(std::uint32_t row, std::uint64_t sample, double* draws) {
  outOfRange_ = nullptr;
  setup_->model->draw = replayed_.empty() ? Model::DrawAddress{row, sample} : replayed_[row];
  const std::size_t count = disturbances_.size();
  if (mixes_) drawMixed(row, sample, draws);
  for (std::size_t i = 0; i < count; ++i) {
    Disturbance& disturbance = disturbances_[i];
    double draw = mixes_ ? draws[i] : disturbance.draws.at(row, sample);
    draw = !muted_.empty() && muted_[i] ? 0 : *disturbance.width * draw;
    if (seen_) {
      double noticed = disturbance.noise->unseen == true ? 0 : draw;
      seen_->disturb(seen_->disturbances_[i], noticed);
    }
    if (!disturb(disturbance, draw) && !outOfRange_) outOfRange_ = &disturbance;
    draws[i] = draw;
  }
  if (calculator_ && !outOfRange_) {
    workOutPaths(draws);
    if (seen_) seen_->workOutPaths(nullptr);
  }
  return !outOfRange_;
}

BadValue BoundModel::leftRange() const {
  const Slot& slot = outOfRange_->slot;
  return {outOfRange_->noise->path,
          fmt::format("noise took it to {}; expected {}", formatNumber(read(slot), 6),
                      describeNumber(slot.info.quantity, false))};
}

}  // namespace carom
