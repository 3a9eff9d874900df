#include "kinds/minigolf/stroke_search.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "base/math/damped_step.hpp"

namespace carom::minigolf {
namespace {

constexpr double kLongestWait = 120;  // s

// Sixteen equally likely pairs of draws: the means of a normal's sixteenths, paired as in a Fibonacci
// lattice.
constexpr std::array<double, 8> kSixteenths{0.078, 0.237, 0.403, 0.580, 0.778, 1.013, 1.326, 1.968};

double sixteenth(std::size_t i) { return i < 8 ? -kSixteenths[7 - i] : kSixteenths[i - 8]; }

double fractionOf(double x) { return x - std::floor(x); }

}  // namespace

Stroke withErrors(Stroke stroke, double aimSdDeg, double speedSd, const Vec2& draws) {
  stroke.azimuthDeg = std::remainder(stroke.azimuthDeg + aimSdDeg * draws.x, 360);
  stroke.speed = std::clamp(stroke.speed * (1 + speedSd * draws.y), kStrokeSpeed.min, kStrokeSpeed.max);
  return stroke;
}

Cycle slowestCycle(const Settings& settings) {
  Cycle slowest;
  for (std::size_t i = 0; i < settings.obstacles.size(); ++i) {
    const std::optional<RigidMotion> motion = obstacleMotion(settings.obstacles[i], i);
    if (!motion || motion->isStill()) continue;
    const double period = std::min(2 * kPi / motion->pace(), kLongestWait);
    const double phase = settings.obstacles[i].motion.phase;
    if (period > slowest.period) slowest = {period, period * (motion->rateDeg < 0 ? -phase : phase)};
  }
  return slowest;
}

std::vector<std::size_t> Fan::best(const std::vector<double>& costs, std::size_t count) const {
  std::vector<std::size_t> order(costs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&costs](std::size_t i) { return costs[i]; });
  const std::size_t directions = strokes.size() / speeds;
  std::vector<bool> near(directions);
  std::vector<std::size_t> chosen;
  for (const std::size_t i : order) {
    if (near[i / speeds] || chosen.size() == count) continue;
    chosen.push_back(i);
    for (const std::size_t side : {0, 1, 2}) near[(i / speeds + directions + side - 1) % directions] = true;
  }
  return chosen;
}

std::vector<double> Fan::blurred(const std::vector<double>& costs) const {
  const std::size_t size = costs.size();
  std::vector<double> mixed(size);
  for (std::size_t i = 0; i < size; ++i) {
    const double along = costs[i % speeds > 0 ? i - 1 : i] + costs[(i + 1) % speeds > 0 ? i + 1 : i];
    mixed[i] = 0.5 * costs[i] + 0.1 * along +
               0.15 * (costs[(i + speeds) % size] + costs[(i + size - speeds) % size]);
  }
  return mixed;
}

Stroke StrokeSearch::straight() const {
  const Settings& settings = practice.settings();
  const Vec3 toCup = practice.hole().lip.center - lie_.position;
  const double roll = length(Vec2(toCup.x, toCup.y)) + settings.golfer.past;
  return {.speed = std::min(std::sqrt(2 * practice.slowing() * roll), settings.maxSpeed)};
}

// Newton's method on the azimuth and the square of the speed, in which a level putt's miss is linear. It
// gives the stroke with the least miss, among those that drop if any does.
TriedStroke StrokeSearch::home(const Stroke& guess, const std::function<Vec2(const Rehearsal&)>& missOf,
                               double tolerance, int steps) {
  constexpr double kNudgeDeg = 0.02;
  constexpr double kNudge = 0.002;
  const auto moved = [this](Stroke stroke, double degrees, double share) {
    stroke.azimuthDeg = std::remainder(stroke.azimuthDeg + degrees, 360);
    stroke.speed = std::min(stroke.speed * std::sqrt(1 + share), practice.settings().maxSpeed);
    return stroke;
  };
  const auto rank = [&missOf](const TriedStroke& tried) {
    return std::pair(!tried.holes(), length(missOf(tried.result)));
  };
  const auto attempt = [this](const Stroke& stroke) {
    return TriedStroke{stroke, practice.rehearse(lie_, {&stroke, 1})[0]};
  };
  TriedStroke best = attempt(guess);
  TriedStroke now = best;
  for (int step = 0, setbacks = 0; step < steps && setbacks < 2; ++step) {
    const Vec2 miss = missOf(now.result);
    if (length(miss) < tolerance) break;
    const std::vector<Rehearsal> nudged =
        practice.rehearse(lie_, std::array{moved(now.stroke, kNudgeDeg, 0), moved(now.stroke, 0, -kNudge)});
    const Vec2 byTurn = (missOf(nudged[0]) - miss) / kNudgeDeg;
    const Vec2 byPace = (miss - missOf(nudged[1])) / kNudge;
    const std::array slopes{std::array{byTurn.x, byTurn.y}, std::array{byPace.x, byPace.y}};
    const auto [degrees, share] = dampedStep(slopes, std::array{miss.x, miss.y}, 0.0);
    if (!std::isfinite(degrees + share) || (degrees == 0 && share == 0)) break;
    now = attempt(moved(now.stroke, std::clamp(degrees, -12.0, 12.0), std::clamp(share, -0.5, 1.0)));
    if (rank(now) < rank(best)) {
      best = now;
    } else {
      ++setbacks;
    }
  }
  return best;
}

TriedStroke StrokeSearch::toCup(const Stroke& guess) {
  const double past = practice.settings().golfer.past;
  const auto missOf = [past](const Rehearsal& result) {
    // A centimetre to the side matters as much as ten of length.
    return Vec2(result.pass.miss.x, 0.1 * (result.pass.miss.y - past));
  };
  return home(guess, missOf, 5e-4, 8);
}

TriedStroke StrokeSearch::toPlace(const Stroke& guess, const Vec3& place) {
  const auto missOf = [&place](const Rehearsal& result) {
    return Vec2(result.position.x - place.x, result.position.y - place.y);
  };
  return home(guess, missOf, 0.05, 3);
}

Fan StrokeSearch::fan(std::size_t directions, std::size_t speeds) {
  const Settings& settings = practice.settings();
  const Bounds& bounds = practice.scene().bounds();
  const double size = std::isfinite(bounds.high.x) ? length(bounds.high - bounds.low) : 0;
  const double roll = std::max(size, length(practice.hole().lip.center - lie_.position));
  const double fastest =
      std::min(settings.maxSpeed, std::max(5.0, std::sqrt(20 * practice.slowing() * roll)));
  const double slowest = std::min(std::sqrt(practice.slowing()), fastest / 4);  // it rolls half a metre
  const double period = slowestCycle(settings).period;
  std::vector<Stroke> strokes;
  for (std::size_t i = 0; i < directions * speeds; ++i) {
    // Each direction has speeds between those of its neighbours, and each stroke a moment of its own.
    const std::size_t direction = i / speeds;
    const double step =
        static_cast<double>(i % speeds) + fractionOf(static_cast<double>(direction) * std::numbers::phi);
    const double share = step / static_cast<double>(speeds);
    strokes.push_back({.speed = slowest + (fastest - slowest) * share * (0.4 + 0.6 * share),
                       .azimuthDeg = std::remainder(
                           360 * static_cast<double>(direction) / static_cast<double>(directions), 360),
                       .wait = period * fractionOf(static_cast<double>(i) * std::numbers::sqrt2)});
  }
  const std::vector<Rehearsal> results = practice.rehearse(lie_, strokes);
  Fan fan{speeds};
  for (std::size_t i = 0; i < strokes.size(); ++i) fan.strokes.push_back({strokes[i], results[i]});
  return fan;
}

std::vector<TriedStroke> StrokeSearch::holeOuts(const Fan& fan, std::size_t count) {
  std::vector<double> misses;
  misses.reserve(fan.strokes.size());
  for (const TriedStroke& tried : fan.strokes) {
    // A soft stroke has fewer rebounds, and so is easier both to correct and to play.
    const Pass& pass = tried.result.pass;
    const double miss = tried.holes() ? 0 : pass.gap + 0.03 * std::max(0.0, pass.miss.y);
    misses.push_back(miss + 0.04 * tried.stroke.speed);
  }
  std::vector<TriedStroke> found;
  for (const std::size_t i : fan.best(misses, count)) {
    const TriedStroke tried = toCup(fan.strokes[i].stroke);
    const auto isSame = [&tried](const TriedStroke& other) {
      return std::abs(other.stroke.azimuthDeg - tried.stroke.azimuthDeg) < 0.2 &&
             other.stroke.wait == tried.stroke.wait;
    };
    if (std::ranges::none_of(found, isSame)) found.push_back(tried);
  }
  return found;
}

std::vector<Rehearsal> StrokeSearch::scatter(const Stroke& stroke) {
  const GolferSettings& golfer = practice.settings().golfer;
  const bool exact = golfer.isExact();
  std::vector<Stroke> strokes;
  for (std::size_t i = 0; i < 16; i += exact ? 3 : 1) {
    const Vec2 draws(sixteenth(i), sixteenth((7 * i + 3) % 16));
    strokes.push_back(
        withErrors(stroke, exact ? 0.2 : golfer.aimSdDeg, exact ? 0.01 : golfer.speedSd, draws));
  }
  return practice.rehearse(lie_, strokes);
}

}  // namespace carom::minigolf
