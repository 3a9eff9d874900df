#include "ball/aim_descent.hpp"

#include <algorithm>

#include "base/math/damped_step.hpp"
#include "base/system/system.hpp"

namespace carom::ball {
namespace {

bool canBeFlown(const Four& x) {
  return x[kSpeed] >= 0 && x[kSpeed] <= kFastestShot && x[kTime] > 0 && x[kTime] < 1e4;
}

double sizeOfMiss(const Four& miss) {
  return std::sqrt(square(miss[0]) + square(miss[1]) + square(miss[2]) + square(miss[3]));
}

// By how much an unknown is moved to find the slope along it.
double nudgeOf(const Four& x, int unknown) {
  if (unknown != kSpeed) return -std::copysign(1e-5, x[unknown]);
  return x[kSpeed] < 1e-3 ? 1e-7 : -1e-6 * x[kSpeed];
}

// One descent on its way.
class Walker {
 public:
  explicit Walker(Descent& descent) : descent_(&descent), trial_(descent.best) {}

  // Adds the flights of its next turn: the trial, and if it wants slopes one for each unknown but the time.
  void addFlights(std::vector<Ball>& flights) {
    first_ = flights.size();
    const auto add = [&](const Four& x) {
      Ball& flight = flights.emplace_back();
      flight.state = launchState(*descent_->stance, releaseOf(x));
      flight.endTime = canBeFlown(trial_) ? x[kTime] : -1;
      flight.physics = descent_->physics;
    };
    add(trial_);
    for (const int unknown : {kSpeed, kAzimuth, kElevation}) {
      if (!wantsSlopes_ || !needsFlight(unknown)) continue;
      Four x = trial_;
      x[unknown] += nudgeOf(trial_, unknown);
      add(x);
    }
  }

  // Returns whether it goes on.
  bool takeTurn(std::span<const Ball> flights) {
    constexpr int kMostTurns = 60;
    constexpr int kMostVain = 5;
    constexpr double kSureMiss = 1e-6;  // m
    Descent& descent = *descent_;
    const Ball& flight = flights[first_];
    const Vec3 point = descent.target->pointAt(trial_[kTime]);
    const Four miss = missOf(flight, point);
    const double size = sizeOfMiss(miss);
    const double before = descent.least;
    const bool better = size < before || (size == before && trial_ == descent.best && size < kInfinity);
    vain_ = size < (descent.bold ? 0.9 : 0.98) * before ? 0 : vain_ + 1;
    if (better) {
      descent.best = trial_;
      descent.least = size;
      descent.arrival = flight.state.velocity;
    }
    if (descent.least <= descent.tolerance || descent.least == kInfinity || vain_ > kMostVain ||
        ++turns_ > kMostTurns)
      return false;
    if (better || (descent.bold && size < kInfinity)) {
      base_ = trial_;
      miss_ = miss;
      if (wantsSlopes_) findSlopes(flights, point);
      findSlopeOfTime(flight);
      slopesAreFresh_ = wantsSlopes_;
      wantsSlopes_ = !(size <= 0.03 * before && before < kInfinity);  // or else they still serve
      caution_ /= 8;
    } else if (!slopesAreFresh_) {
      trial_ = descent.best;
      return wantsSlopes_ = true;
    } else {
      caution_ = std::max(8 * caution_, 0.1);
    }
    stepFrom(freesElevation());
    // In smooth air a step gains about as much as the last, so the one that ends it need not be flown.
    const double next = 4 * size * (size / before);
    if (!better || before == kInfinity || next > descent.tolerance || size > kSureMiss ||
        !descent.physics->air.constant)
      return true;
    descent.best = trial_;
    descent.least = next;
    return false;
  }

 private:
  bool freesElevation() const { return descent_->target->entryAngleDeg.has_value(); }

  // In still air, a shooter who stands still and turns only turns the whole flight.
  bool needsFlight(int unknown) const {
    if (unknown != kAzimuth) return unknown == kSpeed || freesElevation();
    const Stance& stance = *descent_->stance;
    return descent_->physics->air.windy || Vec2(stance.carrier) != Vec2{} || Vec2(stance.spin) != Vec2{};
  }

  Four missOf(const Ball& flight, const Vec3& point) const {
    const State& end = flight.state;
    if (end.t != flight.endTime || !std::isfinite(sumOfParts(end.position))) return {kInfinity};
    const Vec3 miss = end.position - point;
    if (!freesElevation()) return {miss.x, miss.y, miss.z, 0};
    const double entry = arcTan2(-end.velocity.z, length(Vec2(end.velocity)));
    return {miss.x, miss.y, miss.z, entry - *descent_->target->entryAngleDeg * kRadiansPerDegree};
  }

  void findSlopes(std::span<const Ball> flights, const Vec3& point) {
    const Ball* flight = &flights[first_];
    const Vec3 flown = kRadiansPerDegree * (flight->state.position - descent_->stance->position);
    slopes_[kAzimuth] = {-flown.y, flown.x, 0, 0};
    for (const int unknown : {kSpeed, kAzimuth, kElevation}) {
      if (!needsFlight(unknown)) continue;
      const Four there = missOf(*++flight, point);
      const double inverse = 1 / nudgeOf(base_, unknown);
      for (int i = 0; i < 4; ++i)
        slopes_[unknown][i] = there[0] < kInfinity ? (there[i] - miss_[i]) * inverse : 0;
    }
  }

  void findSlopeOfTime(const Ball& flight) {
    const Target& target = *descent_->target;
    const Vec3& v = flight.state.velocity;
    Vec3 closing = v;
    if (target.motion) closing -= target.motion->at(base_[kTime]).velocityAt(target.pointAt(base_[kTime]));
    slopes_[kTime] = {closing.x, closing.y, closing.z, 0};
    if (!freesElevation()) return;
    const Vec3 a = accelerationOf(descent_->physics->air, v, flight.state.spin);
    const double level = length(Vec2(v));
    slopes_[kTime][3] = (v.z * dot(Vec2(v), Vec2(a)) * inverseOf(level) - level * a.z) * inverseOf(dot(v, v));
  }

  // Of the first N unknowns, whose usual sizes are 1 / `inverse`.
  template <std::size_t N>
  CAROM_INLINE Four wholeStep(const Four& inverse) const {
    const double weight = caution_ > 0 ? caution_ * square(sizeOfMiss(miss_)) + 1e-13 : 1e-13;
    std::array<Four, N> slopes;
    std::array<double, N> ballast;
    for (std::size_t i = 0; i < N; ++i) {
      slopes[i] = slopes_[i];
      ballast[i] = weight * square(inverse[i]);
    }
    Four step{};
    const std::array<double, N> found = dampedStep(slopes, miss_, 1e-12, ballast);
    for (std::size_t i = 0; i < N; ++i) step[i] = found[i];
    return step;
  }

  // Sets the next trial. No unknown moves by over half of its usual size, or the azimuth by all of it.
  void stepFrom(bool freeElevation) {
    const Four inverse{1 / (1 + base_[kSpeed]), 1.0 / 60, 1 / base_[kTime], 1.0 / 60};
    const Four step = freeElevation ? wholeStep<4>(inverse) : wholeStep<3>(inverse);
    double longest = 0.5;
    for (int i = 0; i < 4; ++i)
      longest = std::max(longest, std::abs(step[i]) * inverse[i] * (i == kAzimuth ? 0.5 : 1));
    const double share = longest > 0.5 ? 0.5 / longest : 1;
    for (int i = 0; i < 4; ++i) trial_[i] = base_[i] + step[i] * share;
    if (freeElevation && std::abs(base_[kElevation]) == 90 && std::abs(trial_[kElevation]) > 90)
      return stepFrom(false);
    if (std::abs(trial_[kAzimuth]) > 180) trial_[kAzimuth] = std::remainder(trial_[kAzimuth], 360);
    trial_[kSpeed] = std::clamp(trial_[kSpeed], 0.0, kFastestShot);
    trial_[kElevation] = std::clamp(trial_[kElevation], -90.0, 90.0);
  }

  Descent* descent_;
  Four trial_;
  Four base_{};  // from where it steps, with the miss and the slopes there
  Four miss_{};
  std::array<Four, 4> slopes_{};
  double caution_ = 0;
  std::size_t first_ = 0;  // of its flights
  int turns_ = 0;
  int vain_ = 0;  // turns in a row that gained little
  bool wantsSlopes_ = true;
  bool slopesAreFresh_ = false;
};

// Flies each to its end time, or gives it up. Returns how many arcs that took.
std::int64_t flyToEnds(std::vector<Ball>& flights, std::vector<Ball*>& open) {
  open.clear();
  for (Ball& flight : flights) open.push_back(&flight);
  std::int64_t arcs = 0;
  for (double turns = 0; true; ++turns) {
    std::erase_if(open, [turns](const Ball* flight) {
      constexpr double kMostTurns = 2000;  // or as many as make a minute, up to a thousand times more
      return !(flight->state.t < flight->endTime) ||
             (turns > kMostTurns && (turns * flight->physics->flightStep > 60 || turns > 1000 * kMostTurns));
    });
    if (open.empty()) return arcs;
    flyFreely(open);
    arcs += static_cast<std::int64_t>(open.size());
  }
}

}  // namespace

std::int64_t descend(std::span<Descent> descents) {
  struct Lists {  // kept for their memory
    std::vector<Walker> walkers;
    std::vector<Walker*> going;
    std::vector<Ball> flights;
    std::vector<Ball*> open;
  };
  auto& [walkers, going, flights, open] = os::perThread<Lists>();
  walkers.clear();
  for (Descent& descent : descents) walkers.emplace_back(descent);
  going.clear();
  for (Walker& walker : walkers) going.push_back(&walker);
  std::int64_t arcs = 0;
  while (!going.empty()) {
    flights.clear();
    for (Walker* walker : going) walker->addFlights(flights);
    arcs += flyToEnds(flights, open);
    std::erase_if(going, [flown = std::span(flights)](Walker* walker) { return !walker->takeTurn(flown); });
  }
  return arcs;
}

}  // namespace carom::ball
