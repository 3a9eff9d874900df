#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "batch/plan/plan.hpp"
#include "batch/plan/selection.hpp"
#include "batch/runner/controller_link.hpp"
#include "batch/runner/tally.hpp"
#include "model/camera.hpp"

namespace carom {

class BoundModel;

// Takes the frames and events of a block of runs, in order. The camera's frames are among them.
class RecordSink {
 public:
  RecordSink(bool frames, bool events) : wantsFrames(frames), wantsEvents(events) {}
  virtual ~RecordSink() = default;

  // Both parts of `pixel` are kAbsent where there is no camera, and behind it.
  virtual void frame(std::uint64_t run, const Frame& frame, const Vec2& pixel) = 0;
  virtual void event(std::uint64_t run, const Event& event) = 0;

  const bool wantsFrames;
  const bool wantsEvents;
  std::span<const double> times;  // as Recorder::times
};

struct InvalidRun {
  std::uint64_t run = 0;
  std::string reason;
};

// The results of consecutive runs.
struct Block {
  RunRange range;
  std::span<const Outcome> outcomes;  // an invalid one has only its `result`
  std::span<const double> draws;      // for each run, one for each of the plan's noises
  std::optional<InvalidRun> firstInvalid;
};

// Runs outside the plan's numbering: one combination at chosen values of its free paths.
struct Trial {
  std::uint64_t combination = 0;
  std::span<const double> points;  // for each point, one value for each free path, within its range
  bool noisy = false;
  RunRange samples{0, 1};       // each point gets the same draws; any numbers will do, so they can be fresh
  std::span<const char> muted;  // for each of the plan's noises, whether it is left out; or empty
  // The numbers lie this share of the way to those of another combination, which has the same structure and
  // whole numbers.
  std::uint64_t toward = 0;
  double share = 0;
  RecordSink* sink = nullptr;
  std::string* failure = nullptr;  // takes the reason why a point cannot be simulated
};

// One thread's means of simulating a plan. It keeps its models from call to call. Every call may throw
// InputError; what one returns is valid until the next.
class Worker {
 public:
  explicit Worker(const Plan& plan, bool simd = true, const ControllerFactory& controller = {});
  ~Worker();

  // Without `columns`, only each outcome's result and points are sure to be filled.
  const Block& simulate(RunRange range, bool columns = true, RecordSink* sink = nullptr);

  // The outcomes of each point in turn. A point that cannot be simulated is invalid, not an error.
  std::span<const Outcome> simulate(const Trial& trial, bool columns = true);

  // Gives the free paths the values that the next runs of that combination will have.
  void setFree(std::uint64_t combination, std::span<const double> point);

  // A tally for each point, in bounded memory however many samples there are.
  std::vector<Tally> count(const Trial& trial);

  // Checks a combination without its noise, and without simulating.
  void validate(std::uint64_t combination);

  // The model, loaded with one run's values and checked. An invalid run is an error. After changing the
  // model, as by makeExplicit(), use this worker no further.
  Setup& load(std::uint64_t run, bool noisy = true);

  // Ends its controller, whose answers are only then known to be sound.
  void finish();

 private:
  class PlannedRuns;

  BoundModel& modelAt(const Places& places);
  std::uint64_t runsOfStructure(const BoundModel& bound, RunRange range) const;
  void reserve(std::size_t runs);
  void blame(std::uint64_t run, const BadValue& reason, const Setup& setup);

  const Plan& plan_;
  bool simd_;
  std::optional<ControllerLink> controller_;
  std::vector<std::unique_ptr<BoundModel>> models_;  // the last used first
  std::vector<Outcome> outcomes_;
  std::vector<double> draws_;
  Block block_;
  std::unique_ptr<Worker> checker_;  // tries a combination without noise while a model here is busy
  std::optional<std::uint64_t> checkedCombination_;
};

}  // namespace carom
