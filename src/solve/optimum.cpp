#include "solve/optimum.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "solve/intervals.hpp"
#include "solve/moves.hpp"
#include "solve/survey.hpp"

namespace carom::solve {
namespace {

constexpr std::uint64_t kStepsPerGeneration = 8;
constexpr std::size_t kPatience = 40;  // generations in which no member improves
constexpr int kEdgeHalvings = 8;
constexpr std::size_t kMostStarts = 4096;

// A population evolves on one set of samples. Without noise there is one stage, and it has none.
struct Stage {
  std::size_t members;
  std::size_t generations;
  std::uint64_t samples;
};

std::vector<Stage> stagesFor(const Plan& plan, std::size_t dimensions, std::uint64_t steps) {
  if (!plan.isRandom)
    return {
        {24 * dimensions, dimensions * std::min<std::uint64_t>(steps / kStepsPerGeneration + 1, 1000), 0}};
  const std::uint64_t reported = reportSamples(plan.samples);
  const std::uint64_t full = searchSamples(reported);
  return {{16 * dimensions, 16 * dimensions, std::max<std::uint64_t>(32, full / 64)},
          {6 + 6 * dimensions, 12 * dimensions, full / 8},
          {4 + 2 * dimensions, 8 + 3 * dimensions, reported}};
}

// Meeting the conditions comes before the objective (Deb 2000).
struct Merit {
  double shortfall = kInfinity;
  double gain = 0;

  bool beats(const Merit& other) const {
    return shortfall != other.shortfall ? shortfall < other.shortfall : gain > other.gain;
  }
};

struct Member {
  Point place;
  Merit merit;
};

class Evolution {
 public:
  Evolution(Prober& prober, const Point& widths)
      : prober_(prober), widths_(widths), moves_(prober.ranges().size()) {}

  // Gives the best member, and leaves in `places` those that the next stage should start from.
  Member run(const Stage& stage, RunRange samples, std::vector<Point>& places) {
    samples_ = samples;
    shortOfRate_.clear();
    std::vector<Member> members = judge(places, {});
    rank(members);
    members.resize(std::min(members.size(), stage.members));
    std::vector<Point> trail;
    for (std::size_t i = 0, idle = 0; i < stage.generations && idle < kPatience; ++i) {
      trail.push_back(members[moves_.pick(members.size())].place);
      idle = breed(members) ? 0 : idle + 1;
    }
    // The members have crowded round the luck of these samples, so the next stage also gets their forebears.
    places.clear();
    for (std::size_t i = 0; i < members.size(); i += 4) places.push_back(members[i].place);
    for (std::size_t i = 0; i < trail.size(); i += 2) places.push_back(trail[i]);
    return members[0];
  }

  // The best lies where the rate just suffices: between the best member and a better place that fell short.
  Member pressToEdge(Member best) {
    std::erase_if(shortOfRate_, [&best](const Member& other) { return other.merit.gain <= best.merit.gain; });
    if (shortOfRate_.empty() || best.merit.shortfall > 0) return best;
    rank(shortOfRate_);
    Point beyond = shortOfRate_[0].place;
    for (int i = 0; i < kEdgeHalvings; ++i) {
      Point middle{};
      for (std::size_t axis = 0; axis < kMostRanges; ++axis)
        middle[axis] = (best.place[axis] + beyond[axis]) / 2;
      const Member tried = judge({middle}, {})[0];
      if (tried.merit.beats(best.merit)) {
        best = tried;
      } else {
        beyond = middle;
      }
    }
    return best;
  }

 private:
  static void rank(std::vector<Member>& members) {
    std::stable_sort(members.begin(), members.end(),
                     [](const Member& a, const Member& b) { return a.merit.beats(b.merit); });
  }

  // Whether any member gave way to its child.
  bool breed(std::vector<Member>& members) {
    std::vector<Point> crowd;
    crowd.reserve(members.size());
    for (const Member& member : members) crowd.push_back(member.place);
    std::vector<Point> next = crowd;
    for (Point& place : next)
      place = moves_.pick(5) == 0 ? moves_.propose(place, crowd, widths_) : moves_.breed(place, crowd);
    const std::vector<Member> children = judge(next, members);
    bool improved = false;
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (!children[i].merit.beats(members[i].merit)) continue;
      members[i] = children[i];
      improved = true;
    }
    rank(members);
    return improved;
  }

  // A place that cannot beat its parent may be given no merit.
  std::vector<Member> judge(const std::vector<Point>& places, std::span<const Member> parents) {
    const Criteria& criteria = prober_.criteria();
    const double sign = criteria.minimize ? -1 : 1;
    const bool noiseMovesIt = criteria.objective && !criteria.objective->isInput();
    std::vector<Count> counts = prober_.exact(places);
    std::vector<Member> members;
    std::vector<std::size_t> open;
    std::vector<Point> sampled;
    for (std::size_t i = 0; i < places.size(); ++i) {
      members.push_back({places[i], {}});
      if (counts[i].valued == 0) continue;
      const Merit plain{shortfallOf(prober_, counts[i], 1), sign * counts[i].mean()};
      if (samples_.size() == 0) {
        members[i].merit = plain;
      } else if (noiseMovesIt || parents.empty() || Merit{0, plain.gain}.beats(parents[i].merit)) {
        open.push_back(i);
        sampled.push_back(places[i]);
      }
    }
    if (open.empty()) return members;
    counts = prober_.sampled(prober_.valuesOf(sampled), samples_);
    for (std::size_t k = 0; k < open.size(); ++k) {
      if (counts[k].valued == 0) continue;
      Member& member = members[open[k]];
      member.merit = {shortfallOf(prober_, counts[k], samples_.size()), sign * counts[k].mean()};
      if (member.merit.shortfall > 0) shortOfRate_.push_back(member);
    }
    return members;
  }

  Prober& prober_;
  Point widths_;
  Moves moves_;
  RunRange samples_;
  std::vector<Member> shortOfRate_;  // all such places of this stage
};

// Places whose run without noise meets the filter. One that must often be made is likely to be made itself.
Survey surveyFeasible(Prober& prober, std::uint64_t steps) {
  const Criteria asked = prober.criteria();
  Criteria plain = asked;
  plain.needsMade &= asked.shortfall({0, 0, 0}) > 0;
  prober.judgeBy(plain);
  Survey start = survey(prober, steps, false);
  start.hits.resize(std::min(start.hits.size(), kMostStarts));
  if (prober.ranges().size() == 1) {
    const Range& range = prober.ranges()[0];
    for (const Interval& interval : findIntervals(prober, steps)) {
      for (const double value : {interval.from, range.between(interval.from, interval.to), interval.to})
        start.hits.push_back({range.shareOf(value)});
    }
  }
  prober.judgeBy(asked);
  return start;
}

}  // namespace

std::uint64_t expectedOptimumRuns(const Plan& plan, std::size_t dimensions, std::uint64_t steps) {
  std::uint64_t runs = surveySize(dimensions, steps);
  for (const Stage& stage : stagesFor(plan, dimensions, steps))
    runs += stage.members * (stage.generations + 2) * (stage.samples + 1);
  return runs;
}

std::optional<Best> findOptimum(Prober& prober, std::uint64_t steps) {
  Survey start = surveyFeasible(prober, steps);
  if (start.hits.empty()) return std::nullopt;
  Evolution evolution(prober, start.widths);
  const std::vector<Stage> stages = stagesFor(prober.plan(), prober.ranges().size(), steps);
  Member best{};
  for (const Stage& stage : stages) {
    // The last stage is on the batch's own samples, so that the reported rate meets its conditions exactly.
    const RunRange samples =
        &stage == &stages.back() ? RunRange{0, stage.samples} : prober.newSamples(stage.samples);
    best = evolution.run(stage, samples, start.hits);
  }
  best = evolution.pressToEdge(best);
  if (best.merit.shortfall > 0) return std::nullopt;
  const std::vector<double> values = prober.valuesOf({&best.place, 1});
  return reportOn(prober, values);
}

}  // namespace carom::solve
