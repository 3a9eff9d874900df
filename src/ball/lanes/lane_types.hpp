#pragma once
// The numbers and vectors on which the templates run in a kernel. A kernel is compiled once for each
// instruction set, so all of it but CAROM_KERNEL must be internal. Otherwise the linker could pick one of
// those copies for code that must run anywhere.

#include <hwy/highway.h>

#include <cstdint>

#include "ball/lanes/kernel.hpp"

#ifdef CAROM_KERNEL_TARGET
static_assert(HWY_TARGET == CAROM_KERNEL_TARGET,
              "the compiler flags do not select the intended Highway target");
#endif

namespace carom::ball {
namespace {  // NOLINT(cert-dcl59-cpp, google-build-namespaces)

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<double>;
constexpr int kWidth = static_cast<int>(hn::MaxLanes(Tag()));

// A step is one long chain of dependent operations, so several vectors go through it side by side.
constexpr int kVectors = CAROM_VECTORS;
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
  // g++ makes a default copy through memory in halves, and the next load then stalls.
  HWY_INLINE Lanes(const Lanes& other) { *this = other; }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it only copies numbers
  HWY_INLINE Lanes& operator=(const Lanes& other) {
    _Pragma("GCC unroll 4") for (int i = 0; i < kVectors; ++i) part[i].raw = other.part[i].raw;
    return *this;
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
HWY_INLINE Lanes operator-(const Lanes& a) { CAROM_EACH(Lanes, hn::Neg(a.part[i])); }
HWY_INLINE Lanes squareRoot(const Lanes& a) { CAROM_EACH(Lanes, hn::Sqrt(a.part[i])); }
HWY_INLINE Lanes magnitude(const Lanes& a) { CAROM_EACH(Lanes, hn::Abs(a.part[i])); }
HWY_INLINE Lanes withSignOf(const Lanes& size, const Lanes& x) {
  CAROM_EACH(Lanes, hn::CopySign(size.part[i], x.part[i]));
}
HWY_INLINE Flags operator<(const Lanes& a, const Lanes& b) {
  CAROM_EACH(Flags, hn::Lt(a.part[i], b.part[i]));
}
HWY_INLINE Flags operator<=(const Lanes& a, const Lanes& b) {
  CAROM_EACH(Flags, hn::Le(a.part[i], b.part[i]));
}
HWY_INLINE Flags operator==(const Lanes& a, const Lanes& b) {
  CAROM_EACH(Flags, hn::Eq(a.part[i], b.part[i]));
}
HWY_INLINE Flags operator&&(const Flags& a, const Flags& b) {
  CAROM_EACH(Flags, hn::And(a.part[i], b.part[i]));
}
HWY_INLINE Flags operator||(const Flags& a, const Flags& b) {
  CAROM_EACH(Flags, hn::Or(a.part[i], b.part[i]));
}
HWY_INLINE Flags operator!(const Flags& a) { CAROM_EACH(Flags, hn::Not(a.part[i])); }
HWY_INLINE Lanes choose(const Flags& flags, const Lanes& yes, const Lanes& no) {
  CAROM_EACH(Lanes, hn::IfThenElse(flags.part[i], yes.part[i], no.part[i]));
}
#if HWY_ARCH_X86
// Here these instructions treat NaN and -0 just as the forms built on choose() do.
HWY_INLINE Lanes lesser(const Lanes& a, const Lanes& b) { CAROM_EACH(Lanes, hn::Min(a.part[i], b.part[i])); }
HWY_INLINE Lanes greater(const Lanes& a, const Lanes& b) { CAROM_EACH(Lanes, hn::Max(a.part[i], b.part[i])); }
#endif
HWY_INLINE Lanes load(const double* numbers) { CAROM_EACH(Lanes, hn::Load(Tag(), numbers + i * kWidth)); }

// Adding 2^52 to a whole number leaves it in the lowest bits.
HWY_INLINE Lanes entryAt(const double* numbers, const Lanes& place) {
  const hn::RebindToSigned<Tag> whole;
  const auto shift = hn::Set(Tag(), 0x1p52);
  CAROM_EACH(Lanes, hn::GatherIndex(Tag(), numbers,
                                    hn::BitCast(whole, hn::Xor(hn::Add(place.part[i], shift), shift))));
}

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

struct LoadLanes {
  static HWY_INLINE void pass(Lanes& lanes, const double* numbers) { lanes = load(numbers); }
};
struct StoreLanes {
  static HWY_INLINE void pass(const Lanes& lanes, double* numbers) { store(lanes, numbers); }
};

// Vec3's counterpart, with its operations in the same order.
struct Lanes3 {
  Lanes x, y, z;

  Lanes3() = default;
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

}  // namespace
}  // namespace carom::ball
