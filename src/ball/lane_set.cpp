#include "ball/lane_set.hpp"

#include <cstddef>
#include <memory>

#include "ball/vector_unit.hpp"

namespace carom::ball {
namespace {

constexpr int kRowBlocks = kLaneCount / kRowLanes;

using RowWriter = RowCursor<WriteNumber, SettingRow>;

SolidForm formOf(const Ring& ring) { return {SolidForm::Shape::Ring, ring.axes.aligned}; }
SolidForm formOf(const SolidBox& box) { return {SolidForm::Shape::Box, box.axes.aligned}; }
SolidForm formOf(const Capsule&) { return {SolidForm::Shape::Capsule, true}; }
SolidForm formOf(const Plane&) { return {SolidForm::Shape::Plane, true}; }

// Each arena has its own copy of a scenario's tables.
bool isSameTable(const std::shared_ptr<const CurveTable>& a, const std::shared_ptr<const CurveTable>& b) {
  return a && b && (a == b || *a == *b);
}

void putVector(LaneVectors& lanes, int lane, const Vec3& v) {
  lanes.x[lane] = v.x;
  lanes.y[lane] = v.y;
  lanes.z[lane] = v.z;
}

}  // namespace

bool LaneSet::adopt(const Arena& arena) {
  active_ = 0;
  if (fits(arena)) return true;
  const FewSolids* few = arena.scene.onlyFewSolids();
  kernel_ = nullptr;
  if (arena.physics.integrator != Integrator::RungeKutta || few == nullptr) return false;
  kernel_ = vectorUnit().step;
  model_ = arena.physics;
  measures_ = arena.watch.measures;
  solids_.clear();
  forEachSolid(*few, [&](const auto& solid) { solids_.push_back(formOf(solid)); });
  rows_.resize(kRowBlocks * (kSolidsRow + kRowsPerSolid * solids_.size()));
  editions_.fill(0);
  latestEdition_ = 0;
  return kernel_ != nullptr;
}

bool LaneSet::fits(const Arena& arena) const {
  const Physics& physics = arena.physics;
  if (kernel_ == nullptr || physics.integrator != Integrator::RungeKutta) return false;
  AirForm form = physics.air;
  if (form.dragCurve != nullptr && isSameTable(physics.dragTable, model_.dragTable))
    form.dragCurve = model_.dragTable.get();
  if (form.liftCurve != nullptr && isSameTable(physics.liftTable, model_.liftTable))
    form.liftCurve = model_.liftTable.get();
  if (form != static_cast<const AirForm&>(model_.air)) return false;
  const FewSolids* few = arena.scene.onlyFewSolids();
  if (few == nullptr || arena.watch.measures != measures_) return false;
  std::size_t count = 0;
  bool same = true;
  forEachSolid(*few, [&](const auto& solid) {
    same = same && count < solids_.size() && solids_[count++] == formOf(solid);
  });
  return same && count == solids_.size();
}

void LaneSet::writeSetting(int lane, const Arena& arena) {
  SettingRow* rows = rows_.data() + static_cast<std::size_t>(lane / kRowLanes) * (rows_.size() / kRowBlocks);
  const int at = lane % kRowLanes;
  passFlight(arena.physics, RowWriter{rows + kFlightRow, at});
  const Watch watch = arena.fullWatch();
  passWatch(watch, RowWriter{rows + kWatchRow, at});
  rows += kSolidsRow;
  forEachSolid(*arena.scene.onlyFewSolids(), [&](const auto& solid) {
    passSolid(solid, RowWriter{rows, at});
    rows += kRowsPerSolid;
  });
}

void LaneSet::occupy(int lane, const Arena& arena, std::uint64_t edition, double endTime) {
  const std::uint64_t bit = std::uint64_t{1} << lane;
  if (editions_[lane] != edition) writeSetting(lane, arena);
  withLatest_ = edition == latestEdition_ ? withLatest_ | bit : bit;
  editions_[lane] = latestEdition_ = edition;
  constants_.endTime[lane] = endTime;
  active_ |= bit;
}

void LaneSet::vacate(int lane) {
  active_ &= ~(std::uint64_t{1} << lane);
  constants_.endTime[lane] = states_[round_ & 1].t[lane];  // an idle lane stands still
}

void LaneSet::put(int lane, const Air& air, const State& state) {
  LaneStates& states = states_[round_ & 1];
  putVector(states.position, lane, state.position);
  putVector(states.velocity, lane, state.velocity);
  if (air.decays) putVector(states.spin, lane, state.spin);
  states.t[lane] = state.t;
  const Magnus<Vec3> magnus = magnusOf(air, state.spin);
  putVector(constants_.turn, lane, magnus.turn);
  constants_.rate[lane] = magnus.rate;
}

std::uint64_t LaneSet::step() {
  const int rowCount = withLatest_ == ~std::uint64_t{0} ? 0 : static_cast<int>(rows_.size() / kRowBlocks);
  ++round_;
  return kernel_({model_.air, solids_.data(), static_cast<int>(solids_.size()), measures_, rows_.data(),
                  rowCount, &constants_, &states_[~round_ & 1], &states_[round_ & 1], step_.data(), active_});
}

}  // namespace carom::ball
