// Lift, wind and a moving shooter give a target any number of aims. This throws fans of trial flights, and
// refines those that pass nearest.

#include <algorithm>
#include <utility>
#include <vector>

#include "ball/aim_descent.hpp"
#include "base/math/random.hpp"
#include "base/math/rotation.hpp"

namespace carom::ball {
namespace {

constexpr double kLongestTrial = 60;  // s
constexpr double kRoughStep = 0.125;  // s
constexpr double kRoughError = 1e-3;  // m/s
constexpr std::int64_t kMostArcs = 2'000'000;
// Shares of the target's distance, within which a pass is refined, and a refined one is searched around.
constexpr double kNearPass = 0.6;
constexpr double kNearMiss = 0.03;
constexpr std::size_t kMostNearMisses = 64;
constexpr std::size_t kTriesAround = 32;  // each of them
constexpr std::size_t kNearestRefined =
    6;  // of the passes that beat their neighbours in a fan, and of the rest

// Where a trial flight is nearer to the target than just before and after.
struct Pass {
  Four x;
  double distance;  // m
  Vec2 level;       // m, from the shooter to where the target was taken to be
  Vec3 course;
  bool fromSide = false;
};

// Whether the flight is so near a plain lob that it passes the target's range just once. Most targets that
// cannot be reached are of this sort, and one short fan settles them.
bool isPlainLob(const Air& air, const Stance& stance, const Target& target) {
  const Vec3 to = target.point - stance.position;
  if (target.entryAngleDeg || target.motion || std::abs(target.elevationDeg) > 65 || !(air.gravity > 0))
    return false;
  const double brisk = 2 * std::sqrt(air.gravity * length(to));  // m/s
  const State state = launchState(stance, {brisk, target.elevationDeg, 0});
  Air still = air;
  still.wind = {};
  const Vec3 extra =
      accelerationOf(air, state.velocity, state.spin) - accelerationOf(still, state.velocity, {});
  return length(extra) < 0.2 * air.gravity && length(stance.carrier) < 0.05 * brisk &&
         length(Vec2(to)) > 0.3 * length(to);
}

class AimSearch {
 public:
  AimSearch(const Physics& physics, const Stance& stance, const Target& target)
      : stance_(stance),
        target_(target),
        to_(target.pointAt(0) - stance.position),
        real_(physics),
        rough_(physics),
        plain_(isPlainLob(physics.air, stance, target)) {
    if (physics.integrator < Integrator::Euler) rough_.integrator = Integrator::Adaptive;
    rough_.flightStep =
        rough_.integrator == Integrator::Adaptive ? kLongestArc : std::max(physics.flightStep, 1.0 / 30);
    rough_.tolerance = kRoughError;
    const auto isUpright = [](const Vec3& v) { return v.x == 0 && v.y == 0; };
    round_ = isUpright(stance.carrier) && !target.motion &&
             (physics.air.isEmpty() || (isUpright(physics.air.wind) && isUpright(stance.spin)));
  }

  std::optional<Aim> search() {
    const double ahead = angleBetweenDeg(stance_.bearing, Vec2(to_));
    const std::vector<double> elevations =
        target_.entryAngleDeg ? std::vector<double>{45, 65, 25, 80, 5, -20, -50, 88, -80, 89.6, 90}
                              : std::vector{target_.elevationDeg};
    // A fast aim is often a loop, so the other bearings are tried for a slower one.
    const double brisk =
        2 * std::sqrt(std::abs(rough_.air.gravity) * length(to_)) + length(stance_.carrier);  // m/s
    for (const double turn : {0, 180, 45, -45, 90, -90, 135, -135}) {
      for (const double elevation : elevations) {
        refine(promising(fan(ahead + turn, elevation), turn == 0 && elevation == elevations[0]));
        if (best_ && best_->release.speed <= brisk) return best_;
      }
      if (plain_) return best_;
      if (round_) break;
    }
    if (!best_) searchAroundNearMisses();
    return best_;
  }

 private:
  // Descends from each start, boldly and with care, first on rough flights and then on real ones.
  void refine(const std::vector<Four>& starts) {
    if (arcs_ > kMostArcs) return;
    std::vector<Descent> rough;
    for (const Four& x : starts) {
      for (const bool bold : {true, false}) rough.push_back({&rough_, &stance_, &target_, x, 1e-6, bold});
    }
    arcs_ += descend(rough);
    std::ranges::stable_sort(rough, {}, [](const Descent& descent) { return descent.best[kSpeed]; });
    for (const Descent& found : rough) {
      const Four& x = found.best;
      if (best_ && x[kSpeed] >= 0.99 * best_->release.speed) return;
      const auto isSame = [&x](const Four& other) {
        return std::abs(other[kSpeed] - x[kSpeed]) < 0.02 * x[kSpeed] &&
               std::abs(other[kTime] - x[kTime]) < 0.02 * x[kTime];
      };
      if (found.least < kNearMiss * (1 + length(to_)) && nearMisses_.size() < kMostNearMisses &&
          std::ranges::none_of(nearMisses_, isSame))
        nearMisses_.push_back(x);
      if (found.least > kRoughError * (1 + 10 * x[kTime]) || dot(found.arrival, target_.side) > 0.01)
        continue;
      Descent real{&real_, &stance_, &target_, x, aimTolerance(stance_, target_), found.bold};
      arcs_ += descend({&real, 1});
      if (isCloseEnough(real) && serves(real.aim(), stance_, target_)) best_ = real.aim();
    }
  }

  // Two aims may lie closer together than a fan's flights, and only one of them serve.
  void searchAroundNearMisses() {
    const RandomStream random(0, "aim");
    for (std::size_t miss = 0; miss < nearMisses_.size() && !best_; ++miss) {
      std::vector<Four> starts(kTriesAround, nearMisses_[miss]);
      for (std::size_t i = 0; i < kTriesAround; ++i) {
        Four& x = starts[i];
        const double spread = std::array{0.5, 0.15, 0.03, 0.005}[i % 4];
        const auto draw = [&](Unknown unknown) {
          return spread * random.uniform(unknown, miss * kTriesAround + i);
        };
        x[kSpeed] *= 1 + draw(kSpeed);
        x[kTime] *= 1 + draw(kTime);
        x[kAzimuth] += 360 * draw(kAzimuth);
        if (target_.entryAngleDeg)
          x[kElevation] = std::clamp(x[kElevation] + 20 * draw(kElevation), -90.0, 90.0);
      }
      refine(starts);
    }
  }

  // One flight of a fan.
  struct Trial : Ball {
    Four x;
    std::vector<Pass> passes{};
    State before{};
    double distance = kInfinity;  // m, over its last arc
    bool nearing = false;
  };

  // The passes of a flight at each speed.
  std::vector<std::vector<Pass>> fan(double azimuth, double elevation) {
    Physics physics = rough_;
    physics.flightStep = std::min(physics.flightStep, kRoughStep);
    const double stride = 0.1 + 0.05 * std::sqrt(std::abs(physics.air.gravity) * length(to_));  // m/s
    const double fastest = best_ ? 1.3 * best_->release.speed + stride : kFastestShot;
    std::vector<Trial> trials;
    for (double speed = stance_.leastSpeed; speed <= fastest;
         speed = (speed < 100 ? 1.15 : 2) * speed + stride) {
      const Four x{speed, azimuth, 0, elevation};
      const State first = launchState(stance_, releaseOf(x));
      trials.push_back({{first, kLongestTrial, 0, &physics}, x, {}, first});
    }
    std::vector<Ball*> open;
    open.reserve(trials.size());
    for (Trial& trial : trials) open.push_back(&trial);
    for (int turn = 0; turn < 1000 && !open.empty() && arcs_ <= kMostArcs; ++turn) {
      flyFreely(open);
      arcs_ += static_cast<std::int64_t>(open.size());
      std::erase_if(open, [this](Ball* ball) { return !follow(*static_cast<Trial*>(ball)); });
    }
    std::vector<std::vector<Pass>> flights;
    for (Trial& trial : trials) {
      for (Pass& pass : trial.passes) {
        const double turn = round_ ? angleBetweenDeg(pass.level, Vec2(to_)) : 0;
        pass.x[kAzimuth] = std::remainder(pass.x[kAzimuth] + turn, 360);
        pass.fromSide = dot(Vec3(turnedDeg(Vec2(pass.course), turn), pass.course.z), target_.side) <= 0;
      }
      flights.push_back(std::move(trial.passes));
    }
    return flights;
  }

  // Takes the chord of a trial's last arc, and returns whether it may yet come nearer.
  bool follow(Trial& trial) const {
    const State before = std::exchange(trial.before, trial.state);
    const State& state = trial.state;
    if (state.t == before.t) return true;
    const Vec3 from = before.position - stance_.position;
    const Vec3 chord = state.position - before.position;
    const Vec2 level(from + 0.5 * chord);
    const Vec3 wanted = round_ ? Vec3(length(Vec2(to_)) * unitOr(level, stance_.bearing), to_.z)
                               : target_.pointAt(0.5 * (before.t + state.t)) - stance_.position;
    const double share = std::clamp(dot(wanted - from, chord) * inverseOf(dot(chord, chord)), 0.0, 1.0);
    const double distance = length(from + share * chord - wanted);
    if (distance < trial.distance) {
      if (!trial.nearing) trial.passes.emplace_back();
      trial.x[kTime] = before.t + std::max(share, 1e-3) * (state.t - before.t);
      trial.passes.back() = {trial.x, distance, Vec2(wanted), chord};
    }
    trial.nearing = distance < trial.distance;
    trial.distance = distance;
    return state.t < kLongestTrial && distance < kInfinity &&
           (trial.nearing || !(hasSunk(state) || (plain_ && length(level) > length(Vec2(to_)))));
  }

  // The air gives no energy to a ball, as seen from the wind. A rising wind is allowed a few seconds to lift
  // it.
  bool hasSunk(const State& state) const {
    const Air& air = rough_.air;
    const Vec3 u = state.velocity - air.wind;
    const double raised = 3 * std::max(air.wind.z, 0.0);  // m
    return air.gravity > 0 && state.velocity.z < 0 &&
           state.position.z + dot(u, u) / (2 * air.gravity) + raised < target_.point.z;
  }

  // The passes to refine.
  std::vector<Four> promising(const std::vector<std::vector<Pass>>& flights, bool isFirstFan) const {
    const auto beats = [](const std::vector<Pass>& neighbour, const Pass& pass) {
      return std::ranges::any_of(neighbour, [&](const Pass& other) {
        return other.distance < pass.distance && other.fromSide == pass.fromSide &&
               other.x[kTime] < 1.3 * pass.x[kTime] && pass.x[kTime] < 1.3 * other.x[kTime];
      });
    };
    std::vector<Pass> dips, others;
    for (std::size_t i = 0; i < flights.size(); ++i) {
      for (const Pass& pass : flights[i]) {
        const bool beaten =
            (i > 0 && beats(flights[i - 1], pass)) || (i + 1 < flights.size() && beats(flights[i + 1], pass));
        (beaten ? others : dips).push_back(pass);
      }
    }
    std::vector<Four> chosen;
    for (std::vector<Pass>* passes : {&dips, &others}) {
      // A micrometre settles ties, as between the vertical flights that all pass through a target overhead.
      std::ranges::stable_sort(*passes, {}, [](const Pass& pass) {
        return pass.fromSide ? std::max(pass.distance, 1e-6) : 3 * pass.distance + 1e-2;
      });
      passes->resize(std::min(passes->size(), plain_ ? 1 : kNearestRefined));
      for (const Pass& pass : *passes) {
        if ((isFirstFan && chosen.empty()) || pass.distance < kNearPass * (1 + length(to_)))
          chosen.push_back(pass.x);
      }
    }
    return chosen;
  }

  const Stance& stance_;
  const Target& target_;
  Vec3 to_;  // m, from the shooter to the target
  const Physics& real_;
  Physics rough_;  // with long arcs
  bool plain_;
  bool round_;  // a change of bearing only turns the flight about the vertical
  std::vector<Four> nearMisses_;
  std::optional<Aim> best_;
  std::int64_t arcs_ = 0;
};

}  // namespace

std::optional<Aim> searchAim(const Physics& physics, const Stance& stance, const Target& target) {
  return AimSearch(physics, stance, target).search();
}

}  // namespace carom::ball
