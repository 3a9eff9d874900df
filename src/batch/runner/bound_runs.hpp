#pragma once

#include "batch/plan/bound_model.hpp"
#include "batch/runner/worker.hpp"

namespace carom {

// Passes what a kind records to a sink, with the run's number and what the camera sees.
class RunRecorder final : public Recorder {
 public:
  explicit RunRecorder(RecordSink& sink) : Recorder(sink.wantsFrames, sink.wantsEvents), sink_(sink) {
    times = sink.times;
  }

  void start(std::uint64_t run, const Setup& setup) {
    run_ = run;
    filming_ = wantsFrames && setup.camera.present;
    instant_ = -kInfinity;
    if (filming_) camera_.start(setup.camera);
  }

  void frame(const Frame& frame) override {
    if (!filming_) return sink_.frame(run_, frame, {kAbsent, kAbsent});
    if (frame.t != instant_) {
      instant_ = frame.t;
      camera_.advanceTo(frame.t);
      sink_.frame(run_, camera_.frame(), {kAbsent, kAbsent});
    }
    sink_.frame(run_, frame, camera_.pixel(frame.position));
  }

  void event(const Event& event) override { sink_.event(run_, event); }

 private:
  RecordSink& sink_;
  std::uint64_t run_ = 0;
  bool filming_ = false;
  Camera camera_;
  double instant_ = 0;  // s
};

inline std::string withPath(const BadValue& reason) { return reason.path() + ": " + reason.what(); }

// Runs on one bound, going through `samples` for one point after another.
class BoundRuns : public Runs {
 public:
  void play(std::span<Outcome> into, bool columns, bool useSimd) {
    outcomes = into;
    wantsColumns = columns;
    simd = useSimd;
    bound_.setup().model->simulate(*this);
    if (columns) bound_.finish(outcomes);
  }

  bool load(std::size_t i) final {
    onlyErrorsChanged = i > 0 && bound_.drawsOnlyErrors();
    for (; index_ < i; ++index_) {
      if (++sample_ != samples_.end) continue;
      sample_ = samples_.begin;
      nextPoint();
      onlyErrorsChanged = false;
    }
    Outcome& outcome = outcomes[i];
    if (constexpr std::size_t kAhead = 4; i + kAhead < outcomes.size()) {
      __builtin_prefetch(&outcomes[i + kAhead], 1);
      __builtin_prefetch(draws_ + (i + kAhead) * drawsPerRun_, 1);
      if (wantsColumns) __builtin_prefetch(&outcomes[i + kAhead].own.back(), 1);
    }
    outcome.result = Outcome::kInvalid;
    outcome.time = 0;
    if (wantsColumns) outcome.own.fill(0);
    try {
      if (!noisy_) {
        bound_.loadWithoutNoise();
      } else if (!bound_.loadSample(row_, sample_, draws_ + i * drawsPerRun_)) {
        leftRange(i);
        return false;
      }
      if (wantsColumns) bound_.open(outcome);
      bound_.checkCamera();
    } catch (const BadValue& reason) {
      reject(i, reason);
      return false;
    }
    return true;
  }

  std::size_t loaded() const { return index_; }
  std::uint64_t sample() const { return sample_; }

 protected:
  BoundRuns(BoundModel& bound, RunRange samples, std::uint64_t firstSample, double* draws,
            std::size_t drawsPerRun, bool noisy)
      : bound_(bound),
        samples_(samples),
        sample_(firstSample),
        draws_(draws),
        drawsPerRun_(drawsPerRun),
        noisy_(noisy) {}

  virtual void nextPoint() = 0;
  virtual void leftRange(std::size_t /*i*/) {}

  BoundModel& bound_;
  std::uint32_t row_ = 0;
  std::size_t index_ = 0;
  std::optional<RunRecorder> recorder_;

 private:
  RunRange samples_;
  std::uint64_t sample_;
  double* draws_;
  std::size_t drawsPerRun_;
  bool noisy_;
};

}  // namespace carom
