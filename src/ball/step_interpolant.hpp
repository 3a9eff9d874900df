#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "ball/physics.hpp"

namespace carom::ball {

template <class T>
struct Cubic;

// One step of smooth motion. Frames and scoring planes are read off it, so that they never change the steps.
// Times are in seconds from its start.
struct StepInterpolant {
  enum class Form { Smooth, Euler, SemiImplicit, Pressed };  // Pressed: by the impulse stepper

  State from;
  State to;
  double duration = 0;
  Form form = Form::Smooth;
  double fading = 0;  // 1/s: the rate at which the air is slowing the spin at its start

  State at(double time) const;
  Cubic<Vec3> path() const;
  State at(double time, const Cubic<Vec3>& ownPath) const;  // the same, for many times

  // False only if the centre is never moving down at or below this height (m). It is quicker than fallsTo.
  bool mayFallTo(double height) const {
    const double bulge = 0.25 * duration * std::abs(to.velocity.z - from.velocity.z);
    return std::min(from.position.z, to.position.z) - bulge <= height &&
           std::min(from.velocity.z, to.velocity.z) < kFalling;
  }

  // The first time at which the centre is moving down, at or below this height; or infinity.
  double fallsTo(double height) const;

  static constexpr double kFalling = -1e-12;  // m/s; rounding gives less to a ball that rolls on the level
};

// Hermite's cubic through both ends of a step, in powers of time. T is a number or a vector.
template <class T>
struct Cubic {
  T c0, c1, c2, c3;

  Cubic(const StepInterpolant& step, const T& from, const T& fromRate, const T& to, const T& toRate)
      : c0(from), c1(fromRate), c2(0), c3(0) {
    // Over a shorter step, rounding in the positions outweighs the cubic term.
    constexpr double kShortestCubic = 1e-4;  // s
    if (step.form == StepInterpolant::Form::Euler || step.duration == 0) return;
    const double inverse = 1 / step.duration;
    if (step.form == StepInterpolant::Form::SemiImplicit) {
      c1 = (to - from) * inverse;
      return;
    }
    c2 = (0.5 * inverse) * (toRate - fromRate);
    if (step.duration < kShortestCubic) return;
    const T excess = (fromRate + toRate - (2 * inverse) * (to - from)) * inverse;
    c2 -= 1.5 * excess;
    c3 = excess * inverse;
  }
  T value(double t) const { return c0 + t * (c1 + t * (c2 + t * c3)); }
  T rate(double t) const { return c1 + t * (2.0 * c2 + (3 * t) * c3); }
};

// The centre's coordinate along one direction over a step, as one or two legs that each go one way.
class Profile {
 public:
  struct Leg {
    double start;  // s
    double end;    // s
    double from;   // m
    double to;     // m

    // A point at the level counts as below it.
    bool crosses(double level) const { return (from > level) != (to > level); }
    bool descendsThrough(double level) const { return from > level && to <= level; }
  };

  Profile(const StepInterpolant& step, const Vec3& direction)
      : Profile(step, dot(step.from.position, direction), dot(step.from.velocity, direction),
                dot(step.to.position, direction), dot(step.to.velocity, direction)) {}
  static Profile ofHeight(const StepInterpolant& step) {
    return {step, step.from.position.z, step.from.velocity.z, step.to.position.z, step.to.velocity.z};
  }

  const Leg* begin() const { return legs_.data(); }
  const Leg* end() const { return legs_.data() + count_; }
  double at(double time) const { return cubic_.value(time); }

  // When a leg crosses the level: exactly, or to within `tolerance` (s).
  double timeAt(const Leg& leg, double level, double tolerance = 0) const;

 private:
  Profile(const StepInterpolant& step, double from, double fromRate, double to, double toRate)
      : cubic_(step, from, fromRate, to, toRate) {
    legs_[0] = {0, step.duration, from, to};
    if (fromRate * toRate < 0) splitAtTurn(step.form);
  }
  void splitAtTurn(StepInterpolant::Form form);

  Cubic<double> cubic_;
  std::array<Leg, 2> legs_;
  int count_ = 1;
};

}  // namespace carom::ball
