#include "batch/runner/worker.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/numbers.hpp"
#include "batch/runner/bound_runs.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostModels = 16;
constexpr double kMaxFrames = 1e9;  // instants of one run, as sim.fps x sim.max_time

}  // namespace

class Worker::PlannedRuns final : public BoundRuns {
 public:
  PlannedRuns(Worker& owner, BoundModel& bound, std::uint64_t firstRun, double* draws, RecordSink* sink)
      : BoundRuns(bound, {0, owner.plan_.samples}, firstRun % owner.plan_.samples, draws,
                  owner.plan_.noise.size(), true),
        owner_(owner),
        sink_(sink),
        firstRun_(firstRun),
        places_(owner.plan_.placesOf(firstRun / owner.plan_.samples)) {
    recording = sink && (sink->wantsFrames || sink->wantsEvents);
    filming = recording && sink->wantsFrames;
    if (recording) recorder_.emplace(*sink);
    setPoint();
  }

  void reject(std::size_t i, const BadValue& reason) override {
    outcomes[i].result = Outcome::kInvalid;
    owner_.blame(firstRun_ + i, reason, bound_.setup());
  }

  Recorder* recorder() override {
    if (!recorder_) return nullptr;
    if (recorded_ == index_) return &*recorder_;
    recorded_ = index_;
    if (recorder_->wantsFrames) checkFrameCount();
    recorder_->start(firstRun_ + index_, bound_.setup());
    return &*recorder_;
  }

  void recordEvent(std::size_t i, const Event& event) override { sink_->event(firstRun_ + i, event); }

 private:
  void setPoint() {
    row_ = owner_.plan_.rowOf(places_);
    bound_.setCombination(places_);
  }

  void nextPoint() override {
    owner_.plan_.advance(places_);
    setPoint();
  }

  void leftRange(std::size_t i) override {
    if (!owner_.block_.firstInvalid)
      owner_.block_.firstInvalid = {firstRun_ + i, withPath(bound_.leftRange())};
  }

  void checkFrameCount() const {
    const SimSettings& sim = bound_.setup().model->sim();
    if (sim.fps * sim.maxTime <= kMaxFrames) return;
    const BadValue bad(
        "sim.fps", fmt::format("{} frames a second for a sim.max_time of {} s could be more than "
                               "the limit of {} frames in one run",
                               formatNumber(sim.fps), formatNumber(sim.maxTime), formatNumber(kMaxFrames)));
    throw InputError(owner_.plan_.describe(bad, (firstRun_ + index_) / owner_.plan_.samples, bound_.setup()));
  }

  Worker& owner_;
  RecordSink* sink_;
  std::uint64_t firstRun_;
  Places places_;
  std::optional<std::size_t> recorded_;
};

Worker::Worker(const Plan& plan, bool simd, const ControllerFactory& controller) : plan_(plan), simd_(simd) {
  if (controller && plan.kind().takesController) controller_.emplace(controller);
}

Worker::~Worker() = default;

void Worker::finish() {
  if (controller_) controller_->finish();
}

BoundModel& Worker::modelAt(const Places& places) {
  auto found = std::ranges::find_if(models_, [&](const auto& bound) { return bound->fits(places); });
  if (found == models_.end()) {
    if (models_.size() == kMostModels) models_.pop_back();
    models_.push_back(std::make_unique<BoundModel>(plan_, places));
    if (controller_) models_.back()->setup().model->controller = &*controller_;
    found = models_.end() - 1;
  }
  std::rotate(models_.begin(), found, found + 1);
  return *models_.front();
}

// How many runs from the start of `range` have the bound's structure.
std::uint64_t Worker::runsOfStructure(const BoundModel& bound, RunRange range) const {
  const auto uniform = [](const Axis& axis) { return axis.structures.empty() && axis.faults.empty(); };
  if (std::ranges::all_of(plan_.axes, uniform)) return range.size();
  Places places = plan_.placesOf(range.begin / plan_.samples);
  std::uint64_t end = range.begin - range.begin % plan_.samples;
  for (; end < range.end && bound.fits(places) && !plan_.faultAt(places); plan_.advance(places))
    end += plan_.samples;
  return std::min(end, range.end) - range.begin;
}

void Worker::reserve(std::size_t runs) {
  outcomes_.resize(std::max(outcomes_.size(), runs));
  draws_.resize(outcomes_.size() * plan_.noise.size());
}

const Block& Worker::simulate(RunRange range, bool columns, RecordSink* sink) {
  reserve(range.size());
  const std::size_t noises = plan_.noise.size();
  block_ = {range, std::span(outcomes_).first(range.size()), std::span(draws_).first(range.size() * noises)};
  for (std::uint64_t done = 0; done < range.size();) {
    const std::uint64_t first = range.begin + done;
    const Places places = plan_.placesOf(first / plan_.samples);
    if (const std::string* fault = plan_.faultAt(places)) {
      if (!block_.firstInvalid) block_.firstInvalid = {first, *fault};
      std::fill_n(draws_.data() + done * noises, noises, kAbsent);
      outcomes_[done++].result = Outcome::kInvalid;
      continue;
    }
    BoundModel& bound = modelAt(places);
    PlannedRuns runs(*this, bound, first, draws_.data() + done * noises, sink);
    if (controller_) controller_->expect(range, runs.recording, [&] { return first + runs.loaded(); });
    runs.play(std::span(outcomes_).subspan(done, runsOfStructure(bound, {first, range.end})), columns, simd_);
    done += runs.outcomes.size();
  }
  return block_;
}

// A failure is the noise's fault only if the same combination is sound without it. One run that reaches a
// limit on its work does not end a batch.
void Worker::blame(std::uint64_t run, const BadValue& reason, const Setup& setup) {
  const std::uint64_t combination = run / plan_.samples;
  const bool overworked = dynamic_cast<const WorkLimit*>(&reason) != nullptr;
  const bool excused = plan_.keepGoing || (overworked && plan_.runs() > 1);
  if (!excused && (overworked || plan_.noise.empty()))
    throw InputError(plan_.describe(reason, combination, setup));
  if (!excused && checkedCombination_ != combination) {
    if (!checker_) checker_ = std::make_unique<Worker>(plan_);
    checker_->validate(combination);
    checkedCombination_ = combination;
  }
  if (block_.firstInvalid && block_.firstInvalid->run < run) return;
  block_.firstInvalid = {run,
                         plan_.keepGoing ? plan_.describe(reason, combination, setup) : withPath(reason)};
}

void Worker::validate(std::uint64_t combination) { load(combination * plan_.samples, false); }

Setup& Worker::load(std::uint64_t run, bool noisy) {
  const std::uint64_t combination = run / plan_.samples;
  if (noisy) validate(combination);
  const Places places = plan_.placesOf(combination);
  if (const std::string* fault = plan_.faultAt(places)) throw InputError(*fault);
  BoundModel& bound = modelAt(places);
  bound.setCombination(places);
  reserve(1);
  if (controller_) controller_->expect({}, false, [run] { return run; });
  try {
    if (!noisy) {
      bound.loadWithoutNoise();
    } else if (!bound.loadSample(plan_.rowOf(places), run % plan_.samples, draws_.data())) {
      throw bound.leftRange();
    }
    bound.setup().validate();
  } catch (const BadValue& bad) {
    if (!noisy) throw InputError(plan_.describe(bad, combination, bound.setup()));
    throw InputError(fmt::format("{}: run {} is invalid: {}", plan_.scenario.label, run, withPath(bad)));
  }
  return bound.setup();
}

}  // namespace carom
