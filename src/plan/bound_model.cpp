#include "plan/bound_model.hpp"

#include <fmt/core.h>

#include "scenario/values.hpp"
#include "text/numbers.hpp"

namespace carom {

BoundModel::BoundModel(const Plan& plan, const Places& places)
    : plan_(plan), setup_(readSetup(plan.scenario, plan.overridesAt(places))) {
  setup_->model->seed = plan.seed;
  for (const Noise& noise : plan.noise) {
    const Slot slot = slotOf(noise.path);
    disturbances_.push_back({&noise, Draws(plan.seed, noise.path, noise.uniform), noise.width,
                             slot.real ? *slot.real : 0, slot, isSetting(noise.path)});
  }
  for (std::size_t i = 0; i < plan.axes.size(); ++i) {
    structures_.push_back(plan.axes[i].structureAt(places[i]));
    for (const Variable& variable : plan.axes[i].variables) {
      if (variable.numeric && variable.has(places[i])) setters_.push_back({i, &variable, targetOf(variable)});
    }
  }
}

Slot BoundModel::slotOf(const std::string& path) {
  return findSlot([this](Fields& fields) { setup_->declare(fields); }, Reach::Offered, path).value_or(Slot());
}

bool BoundModel::isSetting(const std::string& path) {
  const bool ofCamera = isWithin(path, "camera");
  cameraVaries_ |= ofCamera;
  return !ofCamera && !plan_.isPlay(path);
}

BoundModel::Target BoundModel::targetOf(const Variable& variable) {
  if (variable.path == "seed") return {&variedSeed_};
  for (Disturbance& disturbance : disturbances_) {
    if (variable.path == disturbance.noise->widthPath()) return {&disturbance.width};
    if (variable.path == disturbance.noise->path && !disturbance.slot.aimed) return {&disturbance.base};
  }
  const Slot slot = slotOf(variable.path);
  if (!slot.real && !slot.whole) {
    throw InputError(fmt::format("{}: {}: has no effect in this scenario, so it cannot be varied",
                                 plan_.scenario.label, variable.path));
  }
  return {slot.real, slot.whole, isSetting(variable.path)};
}

bool BoundModel::fits(const Places& places) const {
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (plan_.axes[i].structureAt(places[i]) != structures_[i]) return false;
  }
  return true;
}

void BoundModel::write(const Target& target, double value) {
  if (target.setting && value != (target.real ? *target.real : *target.whole))
    setup_->model->settingChanged = true;
  if (target.real) {
    *target.real = value;
  } else {
    *target.whole = static_cast<int>(value);
  }
}

void BoundModel::setCombination(const Places& places) {
  for (const Setter& setter : setters_) {
    if (plan_.axes[setter.axis].role == Axis::Role::Free) break;
    write(setter.target, setter.variable->number(places[setter.axis]));
  }
  if (variedSeed_ >= 0) useSeed();
}

void BoundModel::setFree(std::span<const double> point) {
  const std::size_t first = setters_.size() - point.size();
  for (std::size_t i = 0; i < point.size(); ++i) write(setters_[first + i].target, point[i]);
  if (variedSeed_ >= 0) useSeed();
}

void BoundModel::useSeed() {
  const auto seed = static_cast<std::uint64_t>(variedSeed_);
  if (seed == setup_->model->seed) return;
  setup_->model->seed = seed;
  setup_->model->settingChanged = true;
  for (Disturbance& disturbance : disturbances_)
    disturbance.draws = Draws(seed, disturbance.noise->path, disturbance.noise->uniform);
}

// Noise on a path that this structure lacks is drawn all the same, and does nothing.
bool BoundModel::disturb(Disturbance& disturbance, double draw) {
  const Slot& slot = disturbance.slot;
  double value = 0;
  if (slot.aimed) {
    write({&slot.aimed->noise, nullptr, disturbance.setting}, draw);
    slot.aimed->relative = disturbance.noise->relative;
    if (!slot.real) return true;
    value = slot.aimed->withNoise(*slot.real);
  } else {
    if (!slot.real) return true;
    value = disturbance.base + (disturbance.noise->relative ? disturbance.base * draw : draw);
    write({slot.real, nullptr, disturbance.setting}, value);
  }
  return value >= slot.info.quantity.min && value <= slot.info.quantity.max;
}

void BoundModel::loadWithoutNoise() {
  for (Disturbance& disturbance : disturbances_) disturb(disturbance, 0);
}

bool BoundModel::loadSample(std::uint32_t row, std::uint64_t sample, double* draws) {
  outOfRange_ = nullptr;
  for (Disturbance& disturbance : disturbances_) {
    *draws = disturbance.width * disturbance.draws.at(row, sample);
    if (!disturb(disturbance, *draws++) && !outOfRange_) outOfRange_ = &disturbance;
  }
  return !outOfRange_;
}

BadValue BoundModel::leftRange() const {
  const Slot& slot = outOfRange_->slot;
  const double value = slot.aimed ? slot.aimed->withNoise(*slot.real) : *slot.real;
  return {outOfRange_->noise->path, fmt::format("noise took it to {}; expected {}", formatNumber(value, 6),
                                                describeNumber(slot.info.quantity, false))};
}

}  // namespace carom
