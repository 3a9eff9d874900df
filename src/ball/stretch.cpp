#include "ball/stretch.hpp"

#include <algorithm>

namespace carom::ball {
namespace {

// Over a shorter stretch, rounding in the positions outweighs the cubic term.
constexpr double kShortestCubic = 1e-4;  // s

// Hermite's cubic through both ends, in powers of time. T is a number or a vector.
template <class T>
struct Cubic {
  T c0, c1, c2, c3;

  Cubic(const Stretch& stretch, const T& from, const T& fromRate, const T& to, const T& toRate)
      : c0(from), c1(fromRate), c2(0), c3(0) {
    if (stretch.form == Stretch::Form::Euler || stretch.duration == 0) return;
    const double inverse = 1 / stretch.duration;
    c2 = (0.5 * inverse) * (toRate - fromRate);
    if (stretch.duration < kShortestCubic) return;
    const T excess = (fromRate + toRate - (2 * inverse) * (to - from)) * inverse;
    c2 -= 1.5 * excess;
    c3 = excess * inverse;
  }
  T value(double t) const { return c0 + t * (c1 + t * (c2 + t * c3)); }
  T rate(double t) const { return c1 + t * (2.0 * c2 + (3 * t) * c3); }
};

Cubic<double> along(const Stretch& s, const Vec3& direction, double level) {
  return {s, dot(s.from.position, direction) - level, dot(s.from.velocity, direction),
          dot(s.to.position, direction) - level, dot(s.to.velocity, direction)};
}

// When the rate changes sign, if it does so between the ends.
std::optional<double> turningTime(const Cubic<double>& c, double duration) {
  if ((c.c1 > 0) == (c.rate(duration) > 0)) return std::nullopt;
  if (c.c1 == 0) return 0;
  const double root = std::sqrt(std::max(c.c2 * c.c2 - 3 * c.c3 * c.c1, 0.0));
  const double time = c.c1 / (std::copysign(root, c.c1) - c.c2);
  return time >= 0 && time < duration ? time : duration;
}

// Newton's method, kept by bisection between two times whose values lie on either side of zero.
double rootBetween(const Cubic<double>& c, double early, double earlyValue, double late, double lateValue) {
  const double tolerance = 1e-7 * (late - early);  // the last step squares it
  double t = early + (late - early) * (earlyValue / (earlyValue - lateValue));
  for (int i = 0; i < 60; ++i) {
    const double value = c.value(t);
    if (value == 0) break;
    ((value > 0) == (earlyValue > 0) ? early : late) = t;
    const double next = t - value / c.rate(t);
    const bool inside = next >= early && next <= late;
    if (inside && std::abs(next - t) <= tolerance) return next;
    t = inside ? next : 0.5 * (early + late);
  }
  return t;
}

}  // namespace

State Stretch::at(double time) const {
  if (time >= duration) return to;
  const Cubic<Vec3> path(*this, from.position, from.velocity, to.position, to.velocity);
  const double share = time / duration;
  return {from.t + time, path.value(time),
          form == Form::Euler ? from.velocity + share * (to.velocity - from.velocity) : path.rate(time),
          from.spin + share * (to.spin - from.spin)};
}

Stretch::Crossings Stretch::crossings(const Vec3& normal, double level) const {
  const Cubic<double> c = along(*this, normal, level);
  Crossings found;
  const auto search = [&](double early, double earlyValue, double late, double lateValue) {
    if ((earlyValue > 0) == (lateValue > 0)) return;
    found.items[found.count++] = {rootBetween(c, early, earlyValue, late, lateValue), earlyValue > 0};
  };
  const double last = dot(to.position, normal) - level;
  if (const auto turn = turningTime(c, duration)) {
    search(0, c.c0, *turn, c.value(*turn));
    search(*turn, c.value(*turn), duration, last);
  } else {
    search(0, c.c0, duration, last);
  }
  return found;
}

bool Stretch::mayReach(double height) const {
  const double bulge = 0.25 * duration * std::abs(to.velocity.z - from.velocity.z);
  return height >= std::min(from.position.z, to.position.z) - bulge &&
         height <= std::max(from.position.z, to.position.z) + bulge;
}

std::optional<double> Stretch::fallsTo(double height) const {
  constexpr double kFalling = -1e-12;  // m/s; rounding gives less to a ball that rolls on the level
  if (height == -kInfinity) return std::nullopt;
  if (from.velocity.z >= kFalling && to.velocity.z >= kFalling) return std::nullopt;
  if (from.position.z > height && !mayReach(height)) return std::nullopt;
  if (from.velocity.z < kFalling && from.position.z <= height) return 0;
  const Cubic<double> c = along(*this, kUnitZ, height);
  if (from.velocity.z >= kFalling) {
    const double turn = from.velocity.z > 0 ? turningTime(c, duration).value_or(duration) : 0;
    if (c.value(turn) <= 0) return turn;
  }
  for (const Crossing& crossing : crossings(kUnitZ, height)) {
    if (crossing.descending) return crossing.time;
  }
  return std::nullopt;
}

double Stretch::highestUntil(double time) const {
  const Cubic<double> c = along(*this, kUnitZ, 0);
  return std::max(c.c0, c.value(std::min(turningTime(c, duration).value_or(time), time)));
}

}  // namespace carom::ball
