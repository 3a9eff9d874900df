// The part of Worker that runs trials.

#include <algorithm>

#include "batch/runner/bound_runs.hpp"
#include "batch/runner/worker.hpp"

namespace carom {
namespace {

constexpr std::uint64_t kTrialBlock = 2048;

class TrialRuns final : public BoundRuns {
 public:
  TrialRuns(BoundModel& bound, const Trial& trial, std::size_t width, std::uint32_t row, double* draws)
      : BoundRuns(bound, trial.samples, trial.samples.begin, draws, 0, trial.noisy),
        points_(trial.points),
        width_(width),
        failure_(trial.failure) {
    recording = filming = trial.sink != nullptr;
    if (recording) recorder_.emplace(*trial.sink);
    row_ = row;
    bound_.setFree(points_.first(width_));
  }

  void reject(std::size_t i, const BadValue& reason) override {
    outcomes[i].result = Outcome::kInvalid;
    if (failure_) *failure_ = withPath(reason);
  }

  Recorder* recorder() override {
    if (!recorder_) return nullptr;
    recorder_->start(index_, bound_.setup());
    return &*recorder_;
  }

 private:
  void nextPoint() override {
    points_ = points_.subspan(width_);
    bound_.setFree(points_.first(width_));
  }

  std::span<const double> points_;
  std::size_t width_;
  std::string* failure_;
};

std::size_t freeCount(const Plan& plan) {
  return plan.axes.empty() || plan.axes.back().role != Axis::Role::Free ? 0
                                                                        : plan.axes.back().variables.size();
}

std::size_t pointCount(const Plan& plan, const Trial& trial) {
  return freeCount(plan) == 0 ? 1 : trial.points.size() / freeCount(plan);
}

}  // namespace

std::span<const Outcome> Worker::simulate(const Trial& trial, bool columns) {
  const std::size_t size = pointCount(plan_, trial) * trial.samples.size();
  if (size == 0) return {};
  reserve(size);
  const Places places = plan_.placesOf(trial.combination);
  if (plan_.faultAt(places)) {
    std::fill_n(outcomes_.begin(), size, Outcome());
    return std::span(outcomes_).first(size);
  }
  BoundModel& bound = modelAt(places);
  bound.setCombination(places);
  if (trial.share != 0) bound.moveToward(places, plan_.placesOf(trial.toward), trial.share);
  bound.mute(trial.muted);
  TrialRuns runs(bound, trial, freeCount(plan_), plan_.rowOf(places), draws_.data());
  if (controller_)
    controller_->expect({}, false, [&] { return trial.combination * plan_.samples + runs.sample(); });
  runs.play(std::span(outcomes_).first(size), columns, simd_);
  return runs.outcomes;
}

void Worker::setFree(std::uint64_t combination, std::span<const double> point) {
  modelAt(plan_.placesOf(combination)).setFree(point);
}

std::vector<Tally> Worker::count(const Trial& trial) {
  std::vector<Tally> tallies(pointCount(plan_, trial));
  const std::size_t width = freeCount(plan_);
  const std::optional<std::size_t> pointsColumn = findColumn(plan_.kind(), "points");
  for (std::uint64_t sample = trial.samples.begin; sample < trial.samples.end; sample += kTrialBlock) {
    Trial part = trial;
    part.samples = {sample, std::min(sample + kTrialBlock, trial.samples.end)};
    const std::size_t each = part.samples.size();
    for (std::size_t first = 0; first < tallies.size(); first += kTrialBlock / each) {
      const std::size_t points = std::min<std::size_t>(kTrialBlock / each, tallies.size() - first);
      part.points = trial.points.subspan(first * width, points * width);
      const std::span<const Outcome> outcomes = simulate(part, false);
      for (std::size_t i = 0; i < points; ++i)
        tallies[first + i].add(outcomes.subspan(i * each, each), pointsColumn);
    }
  }
  return tallies;
}

}  // namespace carom
