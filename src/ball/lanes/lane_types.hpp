#pragma once
// The numbers and vectors on which the templates run in a kernel: Highway's, or plain ones for a single ball.
// A kernel is compiled once for each instruction set, so all of it but its entries must be internal.
// Otherwise the linker could pick one of those copies for code that must run anywhere.

#include <cstdint>
#include <utility>

#include "ball/lanes/kernel.hpp"

#ifndef CAROM_SINGLE
#include <hwy/highway.h>
#endif

#ifdef CAROM_KERNEL_TARGET
static_assert(HWY_TARGET == CAROM_KERNEL_TARGET,
              "the compiler flags do not select the intended Highway target");
#endif

#define CAROM_JOINED(a, b) a##b
#define CAROM_NAMED(job, unit) CAROM_JOINED(job, unit)
#define CAROM_ENTRY(job) CAROM_NAMED(job, CAROM_UNIT)
#define CAROM_INLINED __attribute__((always_inline))  // for a lambda

namespace carom::ball {
namespace {  // NOLINT(cert-dcl59-cpp, google-build-namespaces)

#ifdef CAROM_SINGLE

constexpr int kGroup = 1;
constexpr int kGroups = 1;
using Lanes = double;
using Lanes3 = Vec3;
using Flags = bool;

template <class Number>
CAROM_INLINE double lanesOf(const Number& number) {
  return number(0);
}
CAROM_INLINE double laneOf(double number, int /*lane*/) { return number; }
CAROM_INLINE std::uint64_t bitsOf(bool flag) { return flag ? 1 : 0; }

#else

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::ScalableTag<double>;
constexpr int kWidth = static_cast<int>(hn::MaxLanes(Tag()));
constexpr int kVectors = CAROM_VECTORS;  // that go through a long chain of operations side by side
constexpr int kGroup = kWidth * kVectors;
constexpr int kGroups = kChunk / kGroup;

#define CAROM_EACH(Result, expression)                                                      \
  Result result;                                                                            \
  _Pragma("GCC unroll 4") for (int i = 0; i < kVectors; ++i) result.part[i] = (expression); \
  return result

struct Lanes {
  hn::Vec<Tag> part[kVectors];

  Lanes() = default;
  HWY_INLINE Lanes(double x) {  // NOLINT(google-explicit-constructor)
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
#else
HWY_INLINE Lanes lesser(const Lanes& a, const Lanes& b) { return choose(a < b, a, b); }
HWY_INLINE Lanes greater(const Lanes& a, const Lanes& b) { return choose(b < a, a, b); }
#endif
HWY_INLINE bool allOf(const Flags& flags) {
  auto all = flags.part[0];
  for (const auto& each : flags.part) all = hn::And(all, each);
  return hn::AllTrue(Tag(), all);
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

template <class Number, int... kLane>
HWY_INLINE hn::Vec<Tag> vectorOf(const Number& number, int first,
                                 std::integer_sequence<int, kLane...> /*lanes*/) {
  return hn::Vec<Tag>{decltype(hn::Vec<Tag>().raw){number(first + kLane)...}};
}

// `number(lane)` in each lane. That is quicker than the instructions that gather.
template <class Number>
HWY_INLINE Lanes lanesOf(const Number& number) {
  CAROM_EACH(Lanes, vectorOf(number, i * kWidth, std::make_integer_sequence<int, kWidth>()));
}

HWY_INLINE double laneOf(const Lanes& lanes, int lane) {
  return lanes.part[lane / kWidth].raw[lane % kWidth];
}

HWY_INLINE Lanes entryAt(const double* numbers, const Lanes& place) {
  return lanesOf([&](int lane)
                     CAROM_INLINED { return numbers[static_cast<std::int64_t>(laneOf(place, lane))]; });
}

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

#endif

// `vector(lane)` gives a reference to each lane's Vec3.
template <class Vector>
CAROM_INLINE Lanes3 vectorsOf(const Vector& vector) {
  return Lanes3(lanesOf([&](int lane) CAROM_INLINED { return vector(lane).x; }),
                lanesOf([&](int lane) CAROM_INLINED { return vector(lane).y; }),
                lanesOf([&](int lane) CAROM_INLINED { return vector(lane).z; }));
}

CAROM_INLINE void take(const Lanes3& lanes, int lane, Vec3& vector) {
  vector.x = laneOf(lanes.x, lane);
  vector.y = laneOf(lanes.y, lane);
  vector.z = laneOf(lanes.z, lane);
}

CAROM_INLINE Lanes3 zeros() { return Lanes3(Lanes(0.0), Lanes(0.0), Lanes(0.0)); }

}  // namespace
}  // namespace carom::ball
