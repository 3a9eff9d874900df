// Compiled once for each instruction set. All but CAROM_KERNEL is internal to this file, or the linker could
// pick one of these copies for code that must run anywhere.

#include "ball/lanes/kernel.hpp"

#include <hwy/highway.h>

#ifdef CAROM_KERNEL_TARGET
static_assert(HWY_TARGET == CAROM_KERNEL_TARGET,
              "the compiler flags do not select the intended Highway target");
#endif

namespace carom::ball {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<double>;
constexpr int kWidth = static_cast<int>(hn::MaxLanes(Tag()));

// A step is one long chain of dependent operations, so several vectors go through it side by side.
constexpr int kVectors = 2;
constexpr int kGroup = kWidth * kVectors;

#define CAROM_EACH(Result, expression)                                                      \
  Result result;                                                                            \
  _Pragma("GCC unroll 4") for (int i = 0; i < kVectors; ++i) result.part[i] = (expression); \
  return result

struct Lanes {
  hn::Vec<Tag> part[kVectors];

  Lanes() = default;
  HWY_INLINE explicit Lanes(double x) {
    for (auto& each : part) each = hn::Set(Tag(), x);
  }
};

struct Flags {
  hn::Mask<Tag> part[kVectors];
};

HWY_INLINE Lanes operator+(const Lanes& a, const Lanes& b) {
  CAROM_EACH(Lanes, hn::Add(a.part[i], b.part[i]));
}
HWY_INLINE Lanes operator-(const Lanes& a, const Lanes& b) {
  CAROM_EACH(Lanes, hn::Sub(a.part[i], b.part[i]));
}
HWY_INLINE Lanes operator*(const Lanes& a, const Lanes& b) {
  CAROM_EACH(Lanes, hn::Mul(a.part[i], b.part[i]));
}
HWY_INLINE Lanes operator/(const Lanes& a, const Lanes& b) {
  CAROM_EACH(Lanes, hn::Div(a.part[i], b.part[i]));
}
HWY_INLINE Lanes squareRoot(const Lanes& a) { CAROM_EACH(Lanes, hn::Sqrt(a.part[i])); }
HWY_INLINE Lanes magnitude(const Lanes& a) { CAROM_EACH(Lanes, hn::Abs(a.part[i])); }
HWY_INLINE Flags operator<(const Lanes& a, const Lanes& b) {
  CAROM_EACH(Flags, hn::Lt(a.part[i], b.part[i]));
}
HWY_INLINE Flags operator<=(const Lanes& a, const Lanes& b) {
  CAROM_EACH(Flags, hn::Le(a.part[i], b.part[i]));
}
HWY_INLINE Flags operator&&(const Flags& a, const Flags& b) {
  CAROM_EACH(Flags, hn::And(a.part[i], b.part[i]));
}
HWY_INLINE Flags operator||(const Flags& a, const Flags& b) {
  CAROM_EACH(Flags, hn::Or(a.part[i], b.part[i]));
}
HWY_INLINE Lanes choose(const Flags& flags, const Lanes& yes, const Lanes& no) {
  CAROM_EACH(Lanes, hn::IfThenElse(flags.part[i], yes.part[i], no.part[i]));
}
#if HWY_ARCH_X86
// Here these instructions treat NaN and -0 just as the forms built on choose() do.
HWY_INLINE Lanes lesser(const Lanes& a, const Lanes& b) { CAROM_EACH(Lanes, hn::Min(a.part[i], b.part[i])); }
HWY_INLINE Lanes greater(const Lanes& a, const Lanes& b) { CAROM_EACH(Lanes, hn::Max(a.part[i], b.part[i])); }
#endif
HWY_INLINE Lanes load(const double* numbers) { CAROM_EACH(Lanes, hn::Load(Tag(), numbers + i * kWidth)); }

HWY_INLINE bool allOf(const Flags& flags) {
  auto all = flags.part[0];
  for (const auto& each : flags.part) all = hn::And(all, each);
  return hn::AllTrue(Tag(), all);
}

HWY_INLINE void store(const Lanes& lanes, double* numbers) {
  for (int i = 0; i < kVectors; ++i) hn::Store(lanes.part[i], Tag(), numbers + i * kWidth);
}

HWY_INLINE std::uint64_t bitsOf(const Flags& flags) {
  std::uint64_t bits = 0;
  for (int i = 0; i < kVectors; ++i) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(Tag(), flags.part[i], bytes);
    bits |= std::uint64_t{bytes[0]} << (i * kWidth);
  }
  return bits;
}

// Vec3's counterpart, with its operations in the same order.
struct Lanes3 {
  Lanes x, y, z;

  HWY_INLINE Lanes3(const Lanes& a, const Lanes& b, const Lanes& c) : x(a), y(b), z(c) {}
  HWY_INLINE explicit Lanes3(const Vec3& v) : x(v.x), y(v.y), z(v.z) {}
};

HWY_INLINE Lanes3 operator+(const Lanes3& a, const Lanes3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Lanes3 operator-(const Lanes3& a, const Lanes3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Lanes3 operator*(const Lanes& s, const Lanes3& a) { return {s * a.x, s * a.y, s * a.z}; }
HWY_INLINE Lanes dot(const Lanes3& a, const Lanes3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Lanes3 cross(const Lanes3& a, const Lanes3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE Lanes3 load(const LaneVectors& v, int at) {
  return {load(v.x + at), load(v.y + at), load(v.z + at)};
}
HWY_INLINE void store(const Lanes3& lanes, LaneVectors& v, int at) {
  store(lanes.x, v.x + at);
  store(lanes.y, v.y + at);
  store(lanes.z, v.z + at);
}

// The counterpart of Simulator::stepRungeKutta. Each part of it goes through all lanes before the next, since
// the CPU can overlap the turns of a short loop, but not those of a long one.
class LaneStep {
 public:
  explicit LaneStep(const LaneJob& job) : job_(job), physics_(*job.physics) {}

  void lookAhead() {
    forEachGroup([&](int at) {
      const Lanes3 velocity = load(job_.from->velocity, at);
      const PathBound<Lanes3> path = flightAhead(physics_, load(job_.from->position, at), velocity,
                                                 pullOn(physics_.air, velocity, magnusAt(at)));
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
                                   load(horizon_ + at),           physics_.radius};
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
      rungeKutta(physics_.air, Pull<Lanes3>{load(acceleration_, at), {}, magnusAt(at)}, h, position,
                 velocity);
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

  LaneVectors acceleration_;                // m/s²
  alignas(64) double spread_[kLaneCount];   // m/s²
  alignas(64) double horizon_[kLaneCount];  // s
  const LaneJob job_;                       // a copy, which no store to a lane can change
  const Physics& physics_;
};

}  // namespace

HWY_FLATTEN std::uint64_t CAROM_KERNEL(const LaneJob& job) {
  LaneStep step(job);
  step.lookAhead();
  forEachSolid(*job.solids, [&](const auto& solid) { step.keepClearOf(solid); });
  step.fly();
  return step.stoppedLanes();
}

}  // namespace carom::ball
