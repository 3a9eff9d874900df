#include "kinds/minigolf/hole_map.hpp"

#include <algorithm>

namespace carom::minigolf {
namespace {

constexpr std::size_t kMostLies = 400;
constexpr double kHopeless = 30;  // strokes
constexpr std::size_t kNowhere = kMostLies;

// Lies are closest together near the cup. An open green has no end, so there they go on spreading.
double spacingAt(const Practice& practice, const Vec3& position) {
  const Bounds& bounds = practice.scene().bounds();
  const double widest =
      practice.settings().course.present ? length(bounds.high - bounds.low) / 20 : kInfinity;
  return std::max(0.25, std::min(0.3 * length(position - practice.hole().lip.center), widest));
}

// A golfer with no errors counts on the stroke as it is meant, and on its scatter only to break ties.
template <class Take>
void forEachResult(StrokeSearch& search, const TriedStroke& tried, const Take& take) {
  const double scattered = search.practice.settings().golfer.isExact() ? 0.02 : 1;
  const std::vector<Rehearsal> results = search.scatter(tried.stroke);
  for (const Rehearsal& result : results) take(result, scattered / static_cast<double>(results.size()));
  if (scattered < 1) take(tried.result, 1 - scattered);
}

}  // namespace

std::optional<std::size_t> HoleMap::find(const Practice& practice, const Vec3& position, double reach) const {
  std::vector<std::pair<double, std::size_t>> near;
  for (std::size_t i = 0; i < lies_.size(); ++i) {
    const Vec3 apart = lies_[i].position - position;
    if (dot(apart, apart) <= square(reach)) near.emplace_back(dot(apart, apart), i);
  }
  std::sort(near.begin(), near.end());
  for (const auto& [distance, i] : near) {
    if (distance == 0 || practice.inSight(position, lies_[i].position)) return i;
  }
  return {};
}

const HoleMap::Lie* HoleMap::lieNear(const Practice& practice, const Vec3& position) const {
  const std::optional<std::size_t> found = find(practice, position, 2 * spacingAt(practice, position));
  return found ? &lies_[*found] : nullptr;
}

HoleMap::Branch HoleMap::branchOf(const Practice& practice, const Rehearsal& result, double weight) {
  if (result.end != End::Rest) return {result.end, 0, weight};
  const Hole& hole = practice.hole();
  const bool inRange =
      practice.settings().course.present ||
      length(result.position - hole.lip.center) < 1.5 * length(hole.start - hole.lip.center) + 2;
  const bool mayAdd = growing_ && inRange && lies_.size() < kMostLies;
  const std::optional<std::size_t> found =
      find(practice, result.position, (mayAdd ? 1 : 2) * spacingAt(practice, result.position));
  if (!found && mayAdd) lies_.push_back({result.position});
  return {End::Rest, found.value_or(mayAdd ? lies_.size() - 1 : kNowhere), weight};
}

void HoleMap::addOption(Practice& practice, std::size_t lie, const TriedStroke& tried, bool atCup) {
  StrokeSearch search(practice, {0, lies_[lie].position});
  Option option{tried, atCup};
  forEachResult(search, tried, [&](const Rehearsal& result, double weight) {
    option.branches.push_back(branchOf(practice, result, weight));
  });
  lies_[lie].options.push_back(std::move(option));
}

// The values fall from hopeless, so that a lie with no way to the cup stays so.
void HoleMap::settle(int penalty) {
  for (Lie& lie : lies_) lie.strokes = kHopeless;
  for (double change = kHopeless; change > 1e-3;) {
    change = 0;
    for (Lie& lie : lies_) {
      for (Option& option : lie.options) {
        option.strokes = 1;
        for (const Branch& branch : option.branches) {
          const double rest = branch.lie == kNowhere ? lie.strokes + 1 : lies_[branch.lie].strokes;
          const double after = branch.end == End::Rest  ? rest
                               : branch.end == End::Out ? penalty + lie.strokes
                                                        : kHopeless;
          if (branch.end != End::Holed) option.strokes += branch.weight * after;
        }
        change = std::max(change, lie.strokes - option.strokes);
        lie.strokes = std::min(lie.strokes, option.strokes);
      }
    }
  }
}

HoleMap::HoleMap(Practice& practice) : lies_{{practice.hole().start}} {
  constexpr std::size_t kKeptOptions = 4;
  const int penalty = practice.settings().penalty.value_or(1);
  std::vector<Fan> fans;
  std::vector<std::vector<Branch>> landings;  // of each fan's strokes
  for (std::size_t lie = 0; lie < lies_.size(); ++lie) {
    StrokeSearch search(practice, {0, lies_[lie].position});
    const bool isTee = lie == 0;
    const Fan& fan = fans.emplace_back(isTee ? search.fan(360, 12) : search.fan(36, 5));
    landings.emplace_back();
    for (const TriedStroke& tried : fan.strokes)
      landings.back().push_back(branchOf(practice, tried.result, 1));
    std::vector<TriedStroke> holeOuts = search.holeOuts(fan, isTee ? 32 : 3);
    holeOuts.push_back(search.toCup(search.straight()));
    for (const TriedStroke& tried : holeOuts) {
      if (tried.holes()) addOption(practice, lie, tried, true);
    }
  }
  growing_ = false;

  // Each round tries out, with errors, the strokes for position that look best by the values so far. More
  // rounds follow while they bring hope to further lies.
  std::vector<std::vector<bool>> tried(lies_.size());
  const auto isHopeful = [](const Lie& lie) { return lie.strokes < kHopeless; };
  for (int round = 0, lastGain = 0; round < lastGain + 3; ++round) {
    const auto before = std::ranges::count_if(lies_, isHopeful);
    settle(penalty);
    if (std::ranges::count_if(lies_, isHopeful) > before) lastGain = round;
    for (std::size_t lie = 0; lie < lies_.size(); ++lie) {
      std::vector<double> costs;
      for (const Branch& branch : landings[lie]) {
        const bool rests = branch.end == End::Rest && branch.lie != kNowhere;
        costs.push_back(branch.end == End::Holed ? 0
                                                 : std::min(rests ? lies_[branch.lie].strokes : kHopeless,
                                                            lies_[lie].strokes + penalty));
      }
      std::vector<double> guesses = fans[lie].blurred(costs);
      tried[lie].resize(costs.size());
      for (std::size_t i = 0; i < costs.size(); ++i) {
        if (tried[lie][i] || 1 + costs[i] >= lies_[lie].strokes) guesses[i] = kInfinity;
      }
      for (const std::size_t i : fans[lie].best(guesses, lie == 0 ? 16 : 2)) {
        if (guesses[i] == kInfinity) break;
        tried[lie][i] = true;
        addOption(practice, lie, fans[lie].strokes[i], false);
      }
    }
  }
  settle(penalty);
  for (Lie& lie : lies_) {
    std::ranges::stable_sort(lie.options, {}, &Option::strokes);
    lie.options.resize(std::min(lie.options.size(), kKeptOptions));
  }
}

double HoleMap::strokesAfter(const Practice& practice, const Rehearsal& result, double again) const {
  if (result.end == End::Holed) return 0;
  if (result.end == End::Lost) return kHopeless;
  if (result.end == End::Out) return again + practice.settings().penalty.value_or(1);
  const double distance = length(result.position - practice.hole().lip.center);
  const Lie* lie = lieNear(practice, result.position);
  // Between lies that count the same, nearer is better.
  return lie ? lie->strokes + 0.01 * distance
             : (lies_.empty() ? 1 : lies_[0].strokes + 1) + distance / (distance + 2);
}

double HoleMap::strokesWith(StrokeSearch& search, const TriedStroke& tried) const {
  double strokes = 1;
  double out = 0;
  forEachResult(search, tried, [&](const Rehearsal& result, double weight) {
    strokes += weight * strokesAfter(search.practice, result, 0);
    out += result.end == End::Out ? weight : 0;
  });
  return strokes / std::max(1 - out, 1e-3);
}

}  // namespace carom::minigolf
