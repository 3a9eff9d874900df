#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "ball/scene.hpp"
#include "model/frame_clock.hpp"
#include "model/records.hpp"

namespace carom::ball {

inline constexpr double kEvenSpin = 1.0 / 32;  // s, for which a changing spin is taken to change evenly

// The turn made in `duration` by a spin that changes evenly.
Quat turnOver(const Vec3& from, const Vec3& to, double duration);

void frameMovers(std::span<const Mover> movers, double t, Recorder& recorder);

// Holds events that cannot be written yet.
struct EventLog : Recorder {
  EventLog() : Recorder(false, true) {}
  void frame(const Frame& /*frame*/) override {}
  void event(const Event& event) override { events.push_back(event); }
  std::vector<Event> events;
};

// Turns a ball's arcs into frames and events. It only looks on, and never changes the run.
class Trace {
 public:
  Trace(const Physics& physics, const Scene& scene, Recorder& recorder, double fps,
        std::string_view body = "ball");

  bool takesFrames() const { return recorder_.wantsFrames; }
  void follow(const Arc& arc, double duration);  // its first `duration` seconds
  void event(std::string_view event, const State& state, std::string_view other = {},
             const Vec3* normal = nullptr);

  // The event `leave`, which is held back until the next, since rejoin() may undo it.
  void leave(const State& state, std::string_view other, const Vec3& normal);
  // The ball takes up another face of a surface that it has just left, or is about to leave: neither is told.
  void rejoin(std::string_view other);

  // An event that is told in its turn among the others, if it is confirmed.
  void expect(std::string_view event, const State& state, std::string_view other);
  void confirm(double until);  // and drops the later ones

  void finish(const State& state);  // the last frame, and the event `end`

 private:
  void frame(const State& state, const Quat& orientation);
  Event eventAt(std::string_view event, const State& state, std::string_view other, const Vec3* normal) const;
  void flush();
  void tellExpected(double until);
  Quat orientationAt(double t) const;
  void takeFrames(const Arc& arc, double until, const State* start);

  const Physics& physics_;
  std::span<const Mover> movers_;
  Recorder& recorder_;
  std::string_view body_;
  FrameClock clock_;
  std::optional<Event> leaving_;
  std::vector<Event> expected_;  // the latest first
  std::string_view rejoined_;
  int leavesUndone_ = 0;  // the next ones, of that surface
  // Since this instant the ball has turned from this orientation with a constant spin.
  double since_ = 0;  // s
  Quat orientation_;
  Vec3 spin_;  // rad/s
};

}  // namespace carom::ball
