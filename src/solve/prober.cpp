#include "solve/prober.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace carom::solve {
namespace {

constexpr std::uint64_t kPointsPerDraw = 64;  // enough to fill the vector lanes
constexpr std::uint64_t kMissBlock = 2048;

}  // namespace

Prober::Prober(const Plan& plan, std::span<const Range> ranges, std::uint64_t combination, Worker& worker)
    : plan_(plan), ranges_(ranges), combination_(combination), worker_(worker) {}

Prober::Prober(Runner& runner, std::span<const Range> ranges, std::uint64_t combination, Progress progress)
    : Prober(runner.plan(), ranges, combination, runner.worker()) {
  runner_ = &runner;
  progress_ = std::move(progress);
}

std::vector<double> Prober::valuesOf(std::span<const Point> points) const {
  std::vector<double> values;
  values.reserve(points.size() * ranges_.size());
  for (const Point& point : points) {
    for (std::size_t axis = 0; axis < ranges_.size(); ++axis) values.push_back(ranges_[axis].at(point[axis]));
  }
  return values;
}

RunRange Prober::newSamples(std::uint64_t count) {
  nextSample_ += count;
  return {nextSample_ - count, nextSample_};
}

void Prober::share(std::uint64_t runs, const Runner::BlockWork& work) {
  const auto counted = [&](Worker& worker, RunRange block, const AwaitTurn& turn) -> Delivery {
    return [this, block, deliver = work(worker, block, turn)] {
      if (deliver) deliver();
      runs_ += block.size();
      if (progress_) progress_(runs_);
    };
  };
  if (runner_ && runs > 0) {
    runner_->run({{0, runs}}, counted);
  } else {
    counted(worker_, {0, runs}, {})();
  }
}

std::vector<Count> Prober::count(std::size_t points, std::uint64_t runsEach, const Cut& cut) {
  std::vector<Count> counts(points);
  const auto work = [&](Worker& worker, RunRange block, const AwaitTurn&) -> Delivery {
    std::vector<std::pair<std::size_t, Count>> found;
    for (RunRange left = block; left.size() > 0;) {
      std::size_t point = 0;
      const Trial trial = cut(left, point);
      for (const Tally& tally : worker.count(trial)) {
        found.emplace_back(point++, Count{tally.made(plan_.kind()), tally.runs() - tally.invalid});
        left.begin += trial.samples.size();
      }
    }
    return [this, &counts, found = std::move(found)] {
      for (const auto& [point, part] : found) {
        counts[point].made += part.made;
        counts[point].valid += part.valid;
        sawValidRun_ |= part.valid > 0;
      }
    };
  };
  share(points * runsEach, work);
  return counts;
}

std::vector<Count> Prober::countCommon(std::span<const double> values, bool noisy, RunRange samples) {
  const std::size_t width = ranges_.size();
  const std::uint64_t each = samples.size();
  return count(values.size() / width, each, [&](RunRange block, std::size_t& point) {
    point = block.begin / each;
    const std::uint64_t skipped = block.begin % each;
    const std::size_t points = skipped == 0 ? std::max<std::uint64_t>(1, block.size() / each) : 1;
    const RunRange part{samples.begin + skipped, samples.begin + std::min(each, skipped + block.size())};
    return Trial{combination_, values.subspan(point * width, points * width), noisy, part};
  });
}

std::vector<Count> Prober::exact(std::span<const double> values) {
  return countCommon(values, false, {0, 1});
}

std::vector<Count> Prober::sampled(std::span<const double> values, RunRange samples) {
  return countCommon(values, true, samples);
}

std::vector<Count> Prober::scattered(std::span<const Point> points) {
  const std::vector<double> values = valuesOf(points);
  const std::size_t width = ranges_.size();
  const RunRange samples = newSamples(points.size() / kPointsPerDraw + 1);
  return count(points.size(), 1, [&](RunRange block, std::size_t& point) {
    point = block.begin;
    const std::size_t size = std::min(block.size(), kPointsPerDraw - point % kPointsPerDraw);
    const std::uint64_t sample = samples.begin + point / kPointsPerDraw;
    return Trial{
        combination_, std::span(values).subspan(point * width, size * width), true, {sample, sample + 1}};
  });
}

std::vector<double> Prober::misses(std::span<const Point> points) {
  std::vector<std::size_t> columns;
  for (const std::string_view name : plan_.kind().missColumns)
    columns.push_back(findColumn(plan_.kind(), name).value());
  if (columns.empty()) return {};
  std::vector<double> distances(points.size());
  share(points.size(), [&](Worker& worker, RunRange block, const AwaitTurn&) {
    for (std::uint64_t at = block.begin; at < block.end;) {
      const std::vector<double> values = valuesOf(points.subspan(at, std::min(kMissBlock, block.end - at)));
      for (const Outcome& outcome : worker.simulate(Trial{combination_, values})) {
        double squared = outcome.result == Outcome::kInvalid ? kAbsent : 0;
        for (const std::size_t column : columns) squared += outcome.own[column] * outcome.own[column];
        distances[at++] = std::sqrt(squared);
      }
    }
    return Delivery();
  });
  return distances;
}

}  // namespace carom::solve
