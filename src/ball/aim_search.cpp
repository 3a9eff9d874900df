// Lift, wind and a moving shooter give a target any number of aims. This throws fans of trial flights, and
// refines those that pass nearest.

#include <algorithm>
#include <vector>

#include "ball/aim_equations.hpp"
#include "ball/simulator.hpp"
#include "math/rotation.hpp"
#include "math/trig.hpp"

namespace carom::ball {
namespace {

constexpr double kLongestTrial = 60;  // s
constexpr int kMostTrialSteps = 3000;
constexpr std::int64_t kMostSearchSteps = 4'000'000;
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

// One step of Levenberg and Marquardt's method, in unknowns of these sizes.
Four dampedStep(const Jacobian& slopes, const Four& miss, const Four& sizes, double damping) {
  Jacobian normal;
  Four right;
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) normal[i][j] = sizes[i] * sizes[j] * dotOf(slopes[i], slopes[j]);
    normal[i][i] += damping + 1e-13 * (1 + normal[i][i]);
    right[i] = sizes[i] * dotOf(slopes[i], miss);
  }
  Four step = solveLinear(normal, right).value_or(Four{});
  for (int i = 0; i < 4; ++i) step[i] *= sizes[i];
  return step;
}

// Unlike Newton's, this method bears an unknown that settles nothing, such as the bearing of a vertical shot.
// The damping goes with the square of the miss, which keeps the convergence quadratic.
bool refine(AimEquations& flight, Four& x) {
  std::optional<Four> miss = flight.missOf(x);
  if (!miss) return false;
  double caution = 0.1;
  for (int i = 0, slow = 0; i < 100 && slow < 4 && sizeOf(*miss) > flight.tolerance(); ++i) {
    const std::optional<Jacobian> slopes = flight.slopesAt(x, *miss);
    if (!slopes) return false;
    const double before = sizeOf(*miss);
    const Four sizes{1 + x[kSpeed], 60, x[kTime], flight.target.entryAngleDeg ? 60.0 : 0.0};
    for (int tries = 0; tries < 8 && sizeOf(*miss) == before; ++tries, caution *= 8) {
      const Four step = dampedStep(*slopes, *miss, sizes, caution * square(before));
      const Four trial{std::clamp(x[kSpeed] - step[kSpeed], 0.0, kFastestShot),
                       std::remainder(x[kAzimuth] - step[kAzimuth], 360),
                       std::clamp(x[kTime] - step[kTime], x[kTime] / 4, 2 * x[kTime]),
                       std::clamp(x[kElevation] - step[kElevation], -90.0, 90.0)};
      const std::optional<Four> trialMiss = flight.missOf(trial);
      if (!trialMiss || !(sizeOf(*trialMiss) < before)) continue;
      x = trial;
      miss = trialMiss;
      caution /= 64;
    }
    if (sizeOf(*miss) == before) break;
    slow = sizeOf(*miss) > 0.99 * before ? slow + 1 : 0;
  }
  // At the very edge of what can be reached, the integrator's own error may be left over.
  return sizeOf(*miss) <= 1e5 * flight.tolerance() && flight.missOf(x);
}

class AimSearch {
 public:
  AimSearch(const Physics& physics, const Stance& stance, const Target& target)
      : stance_(stance),
        target_(target),
        to_(target.point - stance.position),
        real_{physics, stance, target, kMostSteps},
        rough_{physics, stance, target, kMostSearchSteps} {
    rough_.physics.flightStep = std::max(physics.flightStep, 1.0 / 30);
    const auto isUpright = [](const Vec3& v) { return v.x == 0 && v.y == 0; };
    round_ = isUpright(stance.carrier) &&
             (physics.air.isEmpty() || (isUpright(physics.air.wind) && isUpright(stance.spin)));
  }

  std::optional<Aim> search() {
    const double ahead = turnTo(stance_.bearing);
    const std::vector<double> elevations = target_.entryAngleDeg
                                               ? std::vector<double>{45, 65, 25, 80, 5, -20, -50, 88, -80}
                                               : std::vector{target_.elevationDeg};
    for (const double turn : {0, 180, 45, -45, 90, -90, 135, -135}) {
      for (const double elevation : elevations) {
        for (Pass& pass : promising(fan(ahead + turn, elevation))) {
          if (!refine(rough_, pass.x) || !refine(real_, pass.x)) continue;
          const Aim aim{releaseOf(pass.x), real_.arrival};
          if (serves(aim, stance_, target_)) return aim;
        }
      }
      if (round_) break;
    }
    return std::nullopt;
  }

 private:
  // The angle (deg) from a level direction to the target.
  double turnTo(const Vec2& from) const { return arcTan2Deg(cross(from, Vec2(to_)), dot(from, Vec2(to_))); }

  // The passes of a flight at each speed.
  std::vector<std::vector<Pass>> fan(double azimuth, double elevation) {
    const double stride = 0.1 + 0.05 * std::sqrt(std::abs(rough_.physics.air.gravity) * length(to_));  // m/s
    std::vector<std::vector<Pass>> flights;
    for (double speed = stance_.leastSpeed; speed <= kFastestShot;) {
      flights.push_back(passesOf({speed, azimuth, 0, elevation}));
      speed = (speed < 100 ? 1.15 : 1.6) * speed + stride;
    }
    return flights;
  }

  std::vector<Pass> passesOf(Four x) {
    std::vector<Pass> passes;
    State state = launchState(stance_, releaseOf(x));
    double last = kInfinity;
    bool nearing = false;
    for (int i = 0; i < kMostTrialSteps && state.t < kLongestTrial && --rough_.stepsLeft > 0; ++i) {
      const StepInterpolant step = flyFreely(rough_.physics, state, 0.5);
      const Vec3 from = state.position - stance_.position;
      const Vec3 chord = step.to.position - state.position;
      const Vec2 level(from + 0.5 * chord);
      const Vec3 wanted = round_ ? Vec3(length(Vec2(to_)) * unitOr(level, stance_.bearing), to_.z) : to_;
      const double share = std::clamp(dot(wanted - from, chord) / (dot(chord, chord) + 1e-300), 0.0, 1.0);
      const double distance = length(from + share * chord - wanted);
      if (distance < last) {
        if (!nearing) passes.emplace_back();
        x[kTime] = state.t + std::max(share, 1e-3) * step.duration;
        passes.back() = {x, distance, Vec2(wanted), chord};
      }
      nearing = distance < last;
      last = distance;
      state = step.to;
      if (!nearing && hasSunk(state)) break;
    }
    for (Pass& pass : passes) {
      const double turn = round_ ? turnTo(pass.level) : 0;
      pass.x[kAzimuth] = std::remainder(pass.x[kAzimuth] + turn, 360);
      pass.fromSide = dot(Vec3(turnedDeg(Vec2(pass.course), turn), pass.course.z), target_.side) <= 0;
    }
    return passes;
  }

  // The air gives no energy to a ball, as seen from a wind that does not rise.
  bool hasSunk(const State& state) const {
    const Air& air = rough_.physics.air;
    const Vec3 u = state.velocity - air.wind;
    return air.gravity > 0 && air.wind.z <= 0 && state.velocity.z < 0 &&
           state.position.z + dot(u, u) / (2 * air.gravity) < target_.point.z;
  }

  // The passes to refine, the slowest first.
  static std::vector<Pass> promising(const std::vector<std::vector<Pass>>& flights) {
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
    std::vector<Pass> chosen;
    for (std::vector<Pass>* passes : {&dips, &others}) {
      std::ranges::stable_sort(*passes, {},
                               [](const Pass& pass) { return pass.distance * (pass.fromSide ? 1 : 3); });
      passes->resize(std::min(passes->size(), kNearestRefined));
      chosen.insert(chosen.end(), passes->begin(), passes->end());
    }
    std::ranges::stable_sort(chosen, {}, [](const Pass& pass) { return pass.x[kSpeed]; });
    return chosen;
  }

  const Stance& stance_;
  const Target& target_;
  Vec3 to_;  // m, from the shooter to the target
  AimEquations real_;
  AimEquations rough_;  // with steps that are not tiny
  bool round_;          // a change of bearing only turns the flight about the vertical
};

}  // namespace

std::optional<Aim> searchAim(const Physics& physics, const Stance& stance, const Target& target) {
  return AimSearch(physics, stance, target).search();
}

}  // namespace carom::ball
