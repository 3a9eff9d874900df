// Compiled once for each instruction set. All but CAROM_KERNEL is internal to this file, or the linker could
// pick one of these copies for code that must run anywhere.

#include "ball/lanes/kernel.hpp"

#include "ball/lanes/lane_types.hpp"

#ifdef CAROM_KERNEL_TARGET
static_assert(HWY_TARGET == CAROM_KERNEL_TARGET,
              "the compiler flags do not select the intended Highway target");
#endif

namespace carom::ball {
namespace {

// The counterpart of Simulator::stepRungeKutta. Each part of it goes through all lanes before the next, since
// the CPU can overlap the turns of a short loop, but not those of a long one.
template <bool kConstant>
class LaneStep {
 public:
  explicit LaneStep(const LaneJob& job) : job_(job), physics_(*job.physics) {}

  void lookAhead() {
    forEachGroup([&](int at) {
      const Lanes3 velocity = load(job_.from->velocity, at);
      const FlightOf<Lanes3> flight = flightAt();
      const Pull<Lanes3> pull = pullOn(flight.air, velocity, magnusAt(at));
      const PathBound<Lanes3> path = flightAhead(flight, load(job_.from->position, at), velocity, pull);
      if (!kConstant) store(pull.airSpeed, airSpeed_ + at);
      store(path.acceleration, acceleration_, at);
      store(path.spread, spread_ + at);
      store(path.horizon, horizon_ + at);
      store(path.horizon, job_.step + at);
    });
  }

  template <class Form>
  void keepClearOf(const Form& solid) {
    forEachGroup([&](int at) {
      const PathBound<Lanes3> path{load(job_.from->position, at), load(job_.from->velocity, at),
                                   load(acceleration_, at),       load(spread_ + at),
                                   load(horizon_ + at),           Lanes(physics_.radius)};
      store(lesser(clearTime(solid, path), load(job_.step + at)), job_.step + at);
    });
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
      const AirOf<Lanes3> air = flightAt().air;
      const Pull<Lanes3> pull{load(acceleration_, at), kConstant ? Lanes(0.0) : load(airSpeed_ + at),
                              magnusAt(at)};
      const Lanes left = rungeKutta(air, pull, h, position, velocity);
      if (!kConstant && air.decays) {
        const Lanes3 spin = left * load(job_.from->spin, at);
        const Magnus<Lanes3> magnus = magnusOf(air, spin);
        store(spin, job_.to->spin, at);
        store(magnus.turn, job_.constants->turn, at);
        store(magnus.rate, job_.constants->rate + at);
      }
      store(position, job_.to->position, at);
      store(velocity, job_.to->velocity, at);
    });
  }

  std::uint64_t stoppedLanes() const {
    const Watch& watch = *job_.watch;
    std::uint64_t stopped = 0;
    forEachGroup([&](int at) {
      const Lanes h = load(job_.step + at);
      const Flags watched = isWatched(watch, load(job_.from->position, at), load(job_.from->velocity, at),
                                      load(job_.to->position, at), load(job_.to->velocity, at), h);
      const Flags ended = load(job_.constants->endTime + at) <= load(job_.to->t + at);
      stopped |= bitsOf(h <= Lanes(0.0) || ended || watched) << at;
    });
    return stopped & job_.active;
  }

 private:
  HWY_INLINE FlightOf<Lanes3> flightAt() const {
    const Air& air = physics_.air;
    FlightOf<Lanes3> flight{{air, Lanes(air.gravity), Lanes(air.drag), Lanes(air.lift), Lanes3(air.wind),
                             Lanes(air.decay), Lanes(air.damping), Lanes(air.radius), Lanes(air.reynolds)},
                            Lanes(physics_.radius),
                            Lanes(physics_.flightStep)};
    flight.air.constant = kConstant;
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
  const Physics& physics_;
};

template <bool kConstant>
HWY_FLATTEN HWY_NOINLINE std::uint64_t stepLanes(const LaneJob& job) {
  LaneStep<kConstant> step(job);
  step.lookAhead();
  forEachSolid(*job.solids, [&](const auto& solid) { step.keepClearOf(solid); });
  step.fly();
  return step.stoppedLanes();
}

}  // namespace

std::uint64_t CAROM_KERNEL(const LaneJob& job) {
  return job.physics->air.constant ? stepLanes<true>(job) : stepLanes<false>(job);
}

}  // namespace carom::ball
