#pragma once

#include <array>
#include <optional>

#include "ball/physics.hpp"

namespace carom::ball {

// One step of smooth motion. Frames and scoring planes are read off it, so that they never change the steps.
// Times are in seconds from its start.
struct Stretch {
  enum class Form { Smooth, Euler, Pressed };  // Pressed: by the impulse stepper

  State from;
  State to;
  double duration = 0;
  Form form = Form::Smooth;

  State at(double time) const;

  struct Crossing {
    double time;
    bool descending;  // against the plane's normal
  };
  struct Crossings {
    std::array<Crossing, 2> items;
    int count = 0;
    const Crossing* begin() const { return items.data(); }
    const Crossing* end() const { return items.data() + count; }
  };
  // Where the centre crosses the plane dot(x, normal) = level, in order. A point on it counts as below.
  Crossings crossings(const Vec3& normal, double level) const;

  // False only if the centre is never at this height (m). It is quicker than a search.
  bool mayReach(double height) const;

  // The first time at which the centre is moving down, at or below this height (m).
  std::optional<double> fallsTo(double height) const;

  double highestUntil(double time) const;  // m
};

}  // namespace carom::ball
