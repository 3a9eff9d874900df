#include "kinds/minigolf/golfer.hpp"

#include <algorithm>

namespace carom::minigolf {
namespace {

bool moves(const Obstacle& obstacle) {
  const std::optional<RigidMotion> motion = obstacleMotion(obstacle, 0);
  return motion && !motion->isStill();
}

// One map serves every phase of the moving obstacles, since a golfer can wait.
HoleMap mapOf(Settings settings) {
  if (!settings.course.present && settings.obstacles.empty()) return {};
  for (Obstacle& obstacle : settings.obstacles) {
    if (moves(obstacle)) obstacle.motion.phase = 0;
  }
  Practice practice(std::move(settings));
  return HoleMap(practice);
}

// The strokes of a lie nearby, played in the same direction at the same point of the obstacles' cycle, and
// then corrected.
std::vector<TriedStroke> borrowed(const HoleMap::Lie& known, const ball::State& lie, StrokeSearch& search) {
  const Hole& hole = search.practice.hole();
  const Cycle cycle = slowestCycle(search.practice.settings());
  const double turn = bearingOfCup(hole, known.position) - bearingOfCup(hole, lie.position);
  std::vector<TriedStroke> strokes;
  for (const HoleMap::Option& option : known.options) {
    Stroke guess = option.tried.stroke;
    guess.azimuthDeg = std::remainder(guess.azimuthDeg + turn, 360);
    if (cycle.period > 0) {
      const double early = guess.wait - cycle.start - lie.t;
      guess.wait = std::max(0.0, early - cycle.period * std::floor(early / cycle.period));
    }
    strokes.push_back(option.atCup ? search.toCup(guess)
                                   : search.toPlace(guess, option.tried.result.position));
  }
  return strokes;
}

std::vector<TriedStroke> surveyed(const HoleMap& map, StrokeSearch& search, std::size_t directions,
                                  std::size_t speeds) {
  const Fan fan = search.fan(directions, speeds);
  std::vector<TriedStroke> strokes = search.holeOuts(fan, directions / 10);
  std::vector<double> costs;
  costs.reserve(fan.strokes.size());
  for (const TriedStroke& tried : fan.strokes)
    costs.push_back(map.strokesAfter(search.practice, tried.result, 3));
  for (const std::size_t i : fan.best(fan.blurred(costs), 3)) strokes.push_back(fan.strokes[i]);
  for (const std::size_t i : fan.best(costs, 2)) strokes.push_back(fan.strokes[i]);
  return strokes;
}

}  // namespace

void Golfer::learn(const Settings& settings) {
  practice_ = std::make_unique<Practice>(settings);
  choices_.clear();
  map_.reset();
  // A phase turns even an obstacle that stands still.
  const auto isPosed = [](const Obstacle& obstacle) { return obstacle.motion.present && !moves(obstacle); };
  mapKey_ = std::ranges::none_of(settings.obstacles, isPosed) ? variation_.keyOf({Part::Timing})
                                                              : variation_.keyOf({});
}

const HoleMap& Golfer::map() {
  if (!map_) map_ = variation_.shared(mapKey_, [this] { return mapOf(practice_->settings()); });
  return *map_;
}

Stroke Golfer::choose(const ball::State& lie) {
  constexpr std::size_t kMostChoices = 64;
  const double t = practice_->scene().movers().empty() && !practice_->settings().golfer.isExact() ? 0 : lie.t;
  for (const Choice& choice : choices_) {
    if (choice.position == lie.position && choice.t == t) return choice.stroke;
  }
  const Stroke stroke = decide({t, lie.position});
  if (choices_.size() < kMostChoices) choices_.push_back({lie.position, t, stroke});
  return stroke;
}

Stroke Golfer::decide(const ball::State& lie) {
  const Settings& settings = practice_->settings();
  const bool exact = settings.golfer.isExact();
  StrokeSearch search(*practice_, lie);
  const TriedStroke direct = search.toCup(search.straight());
  if (direct.holes()) {
    if (exact || (!settings.course.present && settings.obstacles.empty())) return direct.stroke;
    const auto holes = [](const Rehearsal& result) { return result.end == End::Holed; };
    if (std::ranges::all_of(search.scatter(direct.stroke), holes)) return direct.stroke;
  }

  Stroke best = direct.stroke;
  // Sixteen trials are too few to prefer anything to a direct putt by a hair.
  double fewest = map().strokesWith(search, direct) - (direct.holes() ? 0.07 : 0);
  const auto weigh = [&](const std::vector<TriedStroke>& strokes) {
    for (const TriedStroke& tried : strokes) {
      const double expected = map().strokesWith(search, tried);
      if (expected < fewest) std::tie(fewest, best) = std::pair(expected, tried.stroke);
    }
  };
  const HoleMap::Lie* known = map().lieNear(*practice_, lie.position);
  if (known) weigh(borrowed(*known, lie, search));
  if (exact) {
    if (fewest > 1.5) weigh(surveyed(map(), search, 720, 16));
  } else if (!known || fewest > known->strokes + 0.4) {
    weigh(surveyed(map(), search, 36, 5));
  }
  return best;
}

}  // namespace carom::minigolf
