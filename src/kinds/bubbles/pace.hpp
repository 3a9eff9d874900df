#pragma once

#include <algorithm>

#include "kinds/bubbles/settings.hpp"

namespace carom::bubbles {

// The common speed under the controls, and the map that it makes between time (s) and travel (m).
class Pace {
 public:
  explicit Pace(const Settings& settings) : limits_(settings.speedLimits), speed_(settings.speed) {}

  void apply(const Control& control) {
    travel_ = travelAt(control.t);
    since_ = control.t;
    if (control.speed) speed_ = std::clamp(speed_ + *control.speed, limits_.x, limits_.y);
    paused_ = control.pause.value_or(paused_);
  }

  // These hold from the last control applied until the next.
  double speed() const { return paused_ ? 0 : speed_; }  // m/s
  double travelAt(double t) const { return travel_ + speed() * (t - since_); }
  double timeAt(double travel) const { return speed() > 0 ? since_ + (travel - travel_) / speed() : since_; }

 private:
  Vec2 limits_;   // m/s
  double speed_;  // m/s
  bool paused_ = false;
  double since_ = 0;   // s
  double travel_ = 0;  // m, by then
};

}  // namespace carom::bubbles
