#include "ball/trace.hpp"

#include <algorithm>

namespace carom::ball {
namespace {

// The turn made in `duration` by a spin that changes evenly. Turns about different axes do not add, so a
// spin whose axis moves is followed in parts.
Quat turnOver(const Vec3& from, const Vec3& to, double duration) {
  const int parts = 1 + static_cast<int>(std::min(50 * length(cross(from, to)) * duration * duration, 63.0));
  Quat turn;
  for (int i = 0; i < parts; ++i)
    turn = turnBy((from + (to - from) * ((i + 0.5) / parts)) * (duration / parts)) * turn;
  return turn;
}

// A cubic through two steps of the impulse stepper can show more energy than either; this takes it out.
void evenEnergy(const Physics& physics, const StepInterpolant& step, double share, State& state) {
  const auto energy = [&](const State& s) {
    return kineticEnergy(physics, s) + physics.air.gravity * (s.position.z - state.position.z);
  };
  const double wanted = energy(step.from) + share * (energy(step.to) - energy(step.from));
  const double kinetic = kineticEnergy(physics, state);
  if (kinetic <= 0) return;
  const double scale = std::sqrt(std::clamp(wanted / kinetic, 0.25, 4.0));
  state.velocity *= scale;
  state.spin *= scale;
}

}  // namespace

Trace::Trace(const Physics& physics, Recorder& recorder, double fps, double start, std::string_view body)
    : physics_(physics),
      recorder_(recorder),
      clock_(fps, start, recorder.times),
      body_(body),
      since_(start) {}

Quat Trace::orientationAt(double t) const { return turnBy(spin_ * (t - since_)) * orientation_; }

void Trace::frame(const State& state, const Quat& orientation) {
  recorder_.frame({state.t, body_, state.position, state.velocity, orientation, state.spin});
}

void Trace::follow(const StepInterpolant& step, double duration) {
  if (!recorder_.wantsFrames) return;
  const State& from = step.from;
  const bool steady = from.spin == step.to.spin;
  if (!steady || from.spin != spin_) {
    orientation_ = normalized(orientationAt(from.t));
    since_ = from.t;
    spin_ = from.spin;
  }
  const double end = duration < step.duration ? from.t + duration : step.to.t;
  clock_.takeBefore(end, [&](double t) {
    const double time = std::max(t - from.t, 0.0);
    State state = step.at(time);
    state.t = t;
    Quat orientation;
    if (recorder_.times.empty())
      orientation = steady ? orientationAt(t) : turnOver(from.spin, state.spin, time) * orientation_;
    if (step.form == StepInterpolant::Form::Pressed && time > 0)
      evenEnergy(physics_, step, time / step.duration, state);
    frame(state, orientation);
  });
  if (steady) return;
  spin_ = step.at(duration).spin;
  orientation_ = turnOver(from.spin, spin_, duration) * orientation_;
  since_ = end;
}

void Trace::event(std::string_view event, const State& state, std::string_view other, const Vec3* normal) {
  if (!recorder_.wantsEvents) return;
  const double speed =
      normal != nullptr ? std::max(-dot(state.velocity, *normal), 0.0) : length(state.velocity);
  recorder_.event(
      {state.t, event, body_, other, state.position, speed, normal != nullptr ? *normal : kAbsentVector});
}

void Trace::finish(const State& state) {
  if (recorder_.wantsFrames) frame(state, orientationAt(state.t));
  event("end", state);
}

}  // namespace carom::ball
