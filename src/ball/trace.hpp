#pragma once

#include <string_view>

#include "ball/step_interpolant.hpp"
#include "model/frame_clock.hpp"
#include "model/records.hpp"

namespace carom::ball {

// Turns a ball's steps into frames and events. It only looks on, and never changes the run.
class Trace {
 public:
  Trace(const Physics& physics, Recorder& recorder, double fps, double start = 0,
        std::string_view body = "ball");

  void follow(const StepInterpolant& step, double duration);  // its first `duration` seconds
  void event(std::string_view event, const State& state, std::string_view other = {},
             const Vec3* normal = nullptr);
  void finish(const State& state);  // the last frame, and the event `end`

 private:
  void frame(const State& state, const Quat& orientation);
  Quat orientationAt(double t) const;

  const Physics& physics_;
  Recorder& recorder_;
  FrameClock clock_;
  std::string_view body_;
  // Since this instant the ball has turned from this orientation with a constant spin.
  double since_;  // s
  Quat orientation_;
  Vec3 spin_;  // rad/s
};

}  // namespace carom::ball
