#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "runner/runner.hpp"
#include "solve/range.hpp"

namespace carom::solve {

struct Count {
  std::uint64_t made = 0;
  std::uint64_t valid = 0;
};

// Simulates one combination at the values that a search chooses. No result depends on how the runs are
// shared among threads.
class Prober {
 public:
  using Progress = std::function<void(std::uint64_t runs)>;

  // With this thread's worker alone, or with all of a runner's threads.
  Prober(const Plan& plan, std::span<const Range> ranges, std::uint64_t combination, Worker& worker);
  Prober(Runner& runner, std::span<const Range> ranges, std::uint64_t combination, Progress progress);

  std::span<const Range> ranges() const { return ranges_; }
  std::vector<double> valuesOf(std::span<const Point> points) const;

  // One run without noise for each point. `values` holds one number for each range, point after point.
  std::vector<Count> exact(std::span<const double> values);
  std::vector<Count> exact(std::span<const Point> points) { return exact(valuesOf(points)); }

  // The same samples of the noise for each point.
  std::vector<Count> sampled(std::span<const double> values, RunRange samples);

  // One run for each point, under noise that changes along the list and is new at each call.
  std::vector<Count> scattered(std::span<const Point> points);

  // By how far each point misses without noise, or NaN. Empty for a kind that does not say.
  std::vector<double> misses(std::span<const Point> points);

  // Samples that have not been used, and that are not those of the batch itself.
  RunRange newSamples(std::uint64_t count);

  std::uint64_t runs() const { return runs_; }
  bool sawValidRun() const { return sawValidRun_; }

 private:
  // Cuts the first trial from a block of runs, and says which point it starts at.
  using Cut = std::function<Trial(RunRange block, std::size_t& firstPoint)>;

  void share(std::uint64_t runs, const Runner::BlockWork& work);
  std::vector<Count> count(std::size_t points, std::uint64_t runsEach, const Cut& cut);
  std::vector<Count> countCommon(std::span<const double> values, bool noisy, RunRange samples);

  const Plan& plan_;
  std::span<const Range> ranges_;
  std::uint64_t combination_;
  Worker& worker_;
  Runner* runner_ = nullptr;
  Progress progress_;
  std::uint64_t nextSample_ = kMaxRuns;
  std::uint64_t runs_ = 0;
  bool sawValidRun_ = false;
};

}  // namespace carom::solve
