#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "ball/shot/launch.hpp"
#include "ball/simulator.hpp"
#include "ball/trace.hpp"
#include "model/kind.hpp"

namespace carom {

// What is built from the keys outside `shot`. A run keeps its setting while the values of later runs are
// loaded.
struct Setting {
  explicit Setting(int number) : index(number) {}

  ball::Scene scene;  // if it is the first to have it
  ball::Arena arena{&scene};
  int index;                  // by which a kind finds its own part of it
  double maxTime = 0;         // s
  std::uint64_t edition = 0;  // new whenever the arena changes
};

// One run of a kind with a single shot: its rules, and what they have seen so far.
class Attempt : public ball::Referee {
 public:
  // Fills in the outcome of the ended shot. One that could not be aimed has not begun, and has no ending.
  virtual void conclude(Outcome& outcome) = 0;

  void takeRelease(const Launched& launched) {
    shot.state = launched.state;
    release = launched.release;
    wheelHz = launched.wheelHz;
  }

  ball::Shot shot;
  std::vector<double> more;  // for Outcome::more
  ball::Release release;
  double wheelHz = kAbsent;
};

// Loaded runs that are aimed and played together on the lanes, and then concluded in order. Their scenes and
// physics have one form.
class Wave {
 public:
  static constexpr int kMostSettings = 256;

  // Settles an aim that has been followed. It may throw BadValue.
  using Settle = std::function<void(Setting&, ball::AimTask&)>;

  struct Entry {
    std::size_t run;
    Setting* setting;
    Attempt* attempt;  // with all of its shot set, but for the state
  };

  Wave(ball::Simulator& simulator, Settle settle) : simulator_(simulator), settle_(std::move(settle)) {}

  void open(Runs& runs);  // begins a block

  int size() const { return static_cast<int>(entries_.size()); }
  bool endsWith(const Setting& setting) const {
    return !entries_.empty() && entries_.back().setting == &setting;
  }
  // Only its first can be an old one.
  bool uses(const ball::Scene& scene) const {
    return !entries_.empty() && entries_[0].setting->arena.scene == &scene;
  }
  bool hasRoomFor(const Setting& setting) const {
    return entries_.size() < most_ && (endsWith(setting) || hasRoomForNew(setting));
  }

  void add(const Entry& entry, const Launched* launched);  // null if it cannot be aimed

  // `believed` is the launcher as the shooter takes it to be.
  void addToAim(const Entry& entry, const Launch& launch, const ball::Stance& stance,
                const Launcher& believed, const ball::AimTask& task);

  void play();
  void clear();

  const std::optional<ball::AimTask>& lastAimed() const { return lastAimed_; }

 private:
  // Holds a run's events until those of all earlier runs are written.
  struct Log final : ball::EventLog {
    void event(const Event& event) override {
      writeTo != nullptr ? writeTo->recordEvent(run, event) : events.push_back(event);
    }

    std::size_t run = 0;
    Runs* writeTo = nullptr;
    std::optional<ball::Trace> trace;
  };

  struct Waiting {
    std::size_t entry;
    std::size_t task;
    Launch launch;
    ball::Stance stance;
    Launcher believed;
  };

  bool hasRoomForNew(const Setting& setting) const;
  void enter(const Entry& entry);
  void aimWaiting();
  void conclude(std::size_t index);

  ball::Simulator& simulator_;
  Settle settle_;
  Runs* runs_ = nullptr;
  std::size_t most_ = 0;
  std::vector<Entry> entries_;  // with no attempt once it is rejected
  int settings_ = 0;
  ball::Watch watch_;
  std::vector<ball::Shot*> shots_;
  std::deque<Log> logs_;
  std::vector<Waiting> waiting_;
  std::vector<ball::AimTask> tasks_;
  std::optional<ball::AimTask> lastAimed_;
};

}  // namespace carom
