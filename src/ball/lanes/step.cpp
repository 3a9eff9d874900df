// The kernel that takes a step of free flight among a few solids.

#include <type_traits>

#define CAROM_VECTORS 2  // its parts are short, and more would only spill
#include "ball/lanes/lane_types.hpp"

namespace carom::ball {
namespace {

static_assert(kRowLanes % kGroup == 0);
using RowReader = RowCursor<LoadLanes, const SettingRow>;

// The counterparts of the solids and of Watch.
struct LaneAxes {
  Lanes3 x, y, z;
  bool aligned;
};
struct LaneRing {
  Lanes3 center;
  Lanes radius, tubeRadius;
  LaneAxes axes;
};
struct LaneBox {
  Lanes3 center, halfSize;
  LaneAxes axes;
};
struct LaneCapsule {
  Lanes3 from, to;
  Lanes radius;
};
struct LanePlane {
  Lanes3 point, normal;
};
struct LaneWatch {
  Lanes3 center, normal;
  Lanes halfSpacing, margin, radius, fallingBelow, entryHeight;
  bool measures;
};

// The counterpart of Simulator::stepRungeKutta. Each part of it goes through all lanes before the next, since
// the CPU can overlap the turns of a short loop, but not those of a long one.
template <bool kConstant>
class LaneStep {
 public:
  explicit LaneStep(const LaneJob& job) : job_(job) {}

  void lookAhead() {
    forEachGroup([&](int at) {
      const Lanes3 velocity = load(job_.from->velocity, at);
      const FlightOf<Lanes3> flight = flightAt(at);
      const Pull<Lanes3> pull = pullOn(flight.air, velocity, magnusAt(at));
      const PathBound<Lanes3> path = flightAhead(flight, load(job_.from->position, at), velocity, pull);
      if (!kConstant) store(pull.airSpeed, airSpeed_ + at);
      store(path.acceleration, acceleration_, at);
      store(path.spread, spread_ + at);
      store(path.horizon, horizon_ + at);
      store(path.horizon, job_.step + at);
    });
  }

  void keepClear() {
    for (int i = 0; i < job_.solidCount; ++i) {
      const auto [shape, aligned] = job_.solids[i];
      if (shape == SolidForm::Shape::Ring)
        aligned ? keepClearOf<LaneRing>(i) : keepClearOf<LaneRing, false>(i);
      if (shape == SolidForm::Shape::Box) aligned ? keepClearOf<LaneBox>(i) : keepClearOf<LaneBox, false>(i);
      if (shape == SolidForm::Shape::Capsule) keepClearOf<LaneCapsule>(i);
      if (shape == SolidForm::Shape::Plane) keepClearOf<LanePlane>(i);
    }
  }

  void fly() {
    forEachGroup([&](int at) {
      const Lanes t = load(job_.from->t + at);
      const Lanes endTime = load(job_.constants->endTime + at);
      const Lanes h = lesser(load(job_.step + at), endTime - t);
      store(h, job_.step + at);
      store(choose(h < endTime - t, t + h, endTime), job_.to->t + at);
      Lanes3 position = load(job_.from->position, at);
      Lanes3 velocity = load(job_.from->velocity, at);
      const FlightOf<Lanes3> flight = flightAt(at);
      const Pull<Lanes3> pull{load(acceleration_, at), kConstant ? Lanes(0.0) : load(airSpeed_ + at),
                              magnusAt(at)};
      const Lanes left = rungeKutta(flight.air, pull, h, position, velocity);
      store(position, job_.to->position, at);
      store(velocity, job_.to->velocity, at);
      if (kConstant || !flight.air.decays) return;
      const Lanes3 spin = left * load(job_.from->spin, at);
      const Magnus<Lanes3> magnus = magnusOf(flight.air, spin);
      store(spin, job_.to->spin, at);
      store(magnus.turn, job_.constants->turn, at);
      store(magnus.rate, job_.constants->rate + at);
    });
  }

  std::uint64_t stoppedLanes() const {
    std::uint64_t stopped = 0;
    forEachGroup([&](int at) {
      const Lanes h = load(job_.step + at);
      stopped |= bitsOf(h <= Lanes(0.0) || load(job_.constants->endTime + at) <= load(job_.to->t + at)) << at;
      LaneWatch watch;
      watch.measures = job_.measures;
      passWatch(watch, rowsAt(kWatchRow, at));
      stopped |= bitsOf(isWatched(watch, load(job_.from->position, at), load(job_.from->velocity, at),
                                  load(job_.to->position, at), load(job_.to->velocity, at), h))
                 << at;
    });
    return stopped & job_.active;
  }

 private:
  template <class AnySolid, bool kAligned = true>
  void keepClearOf(int index) {
    forEachGroup([&](int at) __attribute__((always_inline)) {
      AnySolid solid;
      if constexpr (requires { solid.axes; }) solid.axes.aligned = kAligned;
      passSolid(solid, rowsAt(kSolidsRow + index * kRowsPerSolid, at));
      const PathBound<Lanes3> path{load(job_.from->position, at), load(job_.from->velocity, at),
                                   load(acceleration_, at),       load(spread_ + at),
                                   load(horizon_ + at),           flightAt(at).radius};
      Lanes time;
      if constexpr (std::is_same_v<AnySolid, LaneRing>) time = ringClearTime(solid, false, path);
      if constexpr (std::is_same_v<AnySolid, LaneBox>) time = boxClearTime(solid, path);
      if constexpr (std::is_same_v<AnySolid, LaneCapsule>) time = capsuleClearTime(solid, path);
      if constexpr (std::is_same_v<AnySolid, LanePlane>) time = planeClearTime(solid, path);
      store(lesser(time, load(job_.step + at)), job_.step + at);
    });
  }

  HWY_INLINE RowReader rowsAt(int first, int at) const {
    return {job_.settings + (at / kRowLanes * job_.rowCount + first),
            job_.rowCount > 0 ? at & (kRowLanes - 1) : 0};
  }

  HWY_INLINE FlightOf<Lanes3> flightAt(int at) const {
    FlightOf<Lanes3> flight{{job_.air}};
    flight.air.constant = kConstant;
    passFlight(flight, rowsAt(kFlightRow, at));
    return flight;
  }

  HWY_INLINE Magnus<Lanes3> magnusAt(int at) const {
    return {load(job_.constants->turn, at), load(job_.constants->rate + at)};
  }

  template <class Work>
  HWY_INLINE void forEachGroup(const Work& work) const {
    constexpr std::uint64_t kGroupBits = (std::uint64_t{1} << kGroup) - 1;
    for (int at = 0; at < kLaneCount; at += kGroup) {
      if ((job_.active >> at & kGroupBits) != 0) work(at);
    }
  }

  LaneVectors acceleration_;                 // m/s²
  alignas(64) double spread_[kLaneCount];    // m/s²
  alignas(64) double horizon_[kLaneCount];   // s
  alignas(64) double airSpeed_[kLaneCount];  // m/s
  const LaneJob job_;                        // a copy, which no store to a lane can change
};

template <bool kConstant>
HWY_FLATTEN HWY_NOINLINE std::uint64_t stepAll(const LaneJob& job) {
  LaneStep<kConstant> step(job);
  step.lookAhead();
  step.keepClear();
  step.fly();
  return step.stoppedLanes();
}

}  // namespace

std::uint64_t CAROM_KERNEL(const LaneJob& job) {
  return job.air.constant ? stepAll<true>(job) : stepAll<false>(job);
}

}  // namespace carom::ball
