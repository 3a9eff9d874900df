#include "ball/aim.hpp"

#include <algorithm>
#include <utility>

#include "ball/aim_descent.hpp"
#include "base/math/elementary.hpp"

namespace carom::ball {
namespace {

// The parabolas from a shooter to a target, one for each time of flight.
class Parabolas {
 public:
  Parabolas(const Stance& stance, const Target& target, double gravity)
      : stance_(stance),
        target_(target),
        gravity_(gravity),
        angle_(sinCosDeg(target.entryAngleDeg.value_or(target.elevationDeg))) {}

  // The slowest that has the elevation, or the entry angle, and arrives from the target's side if any does.
  Four guess(bool& found) const {
    const Vec3 to = target_.pointAt(0) - stance_.position;
    const double range = length(Vec2(to));
    const double slope = range * angle_.sin / angle_.cos;
    const double timeSquared = 2 * (target_.entryAngleDeg ? slope + to.z : slope - to.z) / gravity_;
    // With no parabola through the target, lift or wind may still carry a flat, fast shot there.
    std::optional<double> exact;
    if (timeSquared > 0 && timeSquared < kInfinity) exact = std::sqrt(timeSquared);
    if (target_.motion || (stance_.carrier != Vec3{} && !target_.entryAngleDeg)) exact = searchTime(to);
    found = exact.has_value();
    const double time = exact.value_or(length(to) / 30);
    const Vec3 v = releaseAfter(time);
    const Vec2 level(v);
    const double azimuth = angleBetweenDeg(stance_.bearing, level);
    if (target_.entryAngleDeg) return {length(v), azimuth, time, arcTan2Deg(v.z, length(level))};
    return {angle_.cos > 0.1 ? length(level) / angle_.cos : length(v), azimuth, time, target_.elevationDeg};
  }

 private:
  // The velocity (m/s) as the shooter sees it, and as it arrives.
  Vec3 releaseAfter(double time) const {
    return (target_.pointAt(time) - stance_.position) * (1 / time) + (0.5 * gravity_ * time) * kUnitZ -
           stance_.carrier;
  }
  Vec3 arrivalAfter(double time) const {
    return releaseAfter(time) + stance_.carrier - (gravity_ * time) * kUnitZ;
  }

  // It is 0 where the angle is the wanted one.
  double excessAfter(double time) const {
    const Vec3 v = target_.entryAngleDeg ? -arrivalAfter(time) : releaseAfter(time);
    return v.z * angle_.cos - length(Vec2(v)) * angle_.sin;
  }

  std::optional<double> searchTime(const Vec3& to) const {
    const double usual = std::sqrt(length(to) / std::max(std::abs(gravity_), 0.1));
    std::optional<double> best;
    double least = kInfinity;
    double late = usual / 8;
    double after = excessAfter(late);
    for (int i = 0; i < 24; ++i) {
      const double early = std::exchange(late, 1.25 * late);
      const double before = std::exchange(after, excessAfter(late));
      if ((before > 0) == (after > 0)) continue;
      const double time = early + (late - early) * before / (before - after);
      const double cost =
          length(releaseAfter(time)) + (dot(arrivalAfter(time), target_.side) > 0 ? kFastestShot : 0);
      if (cost < least) best = time;
      least = std::min(least, cost);
    }
    return best;
  }

  const Stance& stance_;
  const Target& target_;
  double gravity_;  // m/s²
  SinCos angle_;
};

Descent descentOf(AimTask& task, const Target& target) {
  return {task.physics, &task.stance, &target,
          Parabolas(task.stance, target, task.physics->air.gravity).guess(task.nearVacuum),
          aimTolerance(task.stance, target)};
}

// An elevation that the entry angle takes past a limit is held there, and the angle is given up.
std::optional<Target> heldWithinLimits(const Target& target, const std::optional<Aim>& aim) {
  if (!aim || !target.entryAngleDeg) return std::nullopt;
  const double held =
      std::clamp(aim->release.elevationDeg, target.elevationLimitsDeg.x, target.elevationLimitsDeg.y);
  if (held == aim->release.elevationDeg) return std::nullopt;
  return Target{target.point, held, std::nullopt, target.elevationLimitsDeg, target.side, target.motion};
}

std::optional<Aim> aimOf(const Descent& descent) {
  return isCloseEnough(descent) ? std::optional(descent.aim()) : std::nullopt;
}

}  // namespace

State launchState(const Stance& stance, const Vec3& velocity, const Vec2& heading) {
  const double backspin = stance.backspinPerSpeed == 0
                              ? stance.backspin
                              : stance.backspin + stance.backspinPerSpeed * length(velocity);
  Vec3 spin = stance.spin + backspin * Vec3(heading.y, -heading.x, 0);
  if (const double across = stance.spinEfficiency; across < 1) {
    const Vec3 line = unitOr(velocity, Vec3(heading, 0));
    spin = length(spin) *
           (across * unitOr(tangentPart(spin, line), Vec3{}) + std::sqrt(1 - square(across)) * line);
  }
  return {0, stance.position, velocity + stance.carrier, spin};
}

State launchState(const Stance& stance, const Release& release) {
  const SinCos up = sinCosOfDegrees(release.elevationDeg);
  const SinCos turn = sinCosOfDegrees(release.azimuthDeg);
  const Vec2& ahead = stance.bearing;
  const Vec2 heading(turn.cos * ahead.x - turn.sin * ahead.y, turn.sin * ahead.x + turn.cos * ahead.y);
  return launchState(stance, release.speed * Vec3(up.cos * heading, up.sin), heading);
}

void followAims(std::span<AimTask> tasks) {
  constexpr std::size_t kTogether = 64;  // whose flights stay in the cache
  std::vector<Descent> descents;
  std::array<double, kTogether> guessed{};  // m/s
  for (; !tasks.empty(); tasks = tasks.subspan(descents.size())) {
    descents.clear();
    for (AimTask& task : tasks.first(std::min(tasks.size(), kTogether))) {
      descents.push_back(descentOf(task, task.target));
      guessed[descents.size() - 1] = descents.back().best[kSpeed];
    }
    descend(descents);
    for (std::size_t i = 0; i < descents.size(); ++i) {
      AimTask& task = tasks[i];
      task.aim = aimOf(descents[i]);
      if (const std::optional<Target> held = heldWithinLimits(task.target, task.aim)) {
        Descent again = descentOf(task, *held);
        descend({&again, 1});
        task.aim = aimOf(again);
      }
      // Without gravity every speed may serve, and none is the slowest.
      task.nearVacuum = task.aim && (task.physics->air.gravity == 0 ||
                                     (task.nearVacuum && task.aim->release.speed <= 1.6 * guessed[i]));
      task.settled = task.nearVacuum && serves(*task.aim, task.stance, task.target);
    }
  }
}

void settleAim(AimTask& task, const std::function<bool(const State&)>& isMadeAnyway) {
  if (task.settled) return;
  if (task.aim && !serves(*task.aim, task.stance, task.target) &&
      !(task.aim->release.speed >= task.stance.leastSpeed &&
        isMadeAnyway(launchState(task.stance, task.aim->release))))
    task.aim.reset();
  if (!task.aim || !task.nearVacuum) {
    std::optional<Aim> found = searchAim(*task.physics, task.stance, task.target);
    if (const std::optional<Target> held = heldWithinLimits(task.target, found))
      found = searchAim(*task.physics, task.stance, *held);
    if (found && (!task.aim || found->release.speed < task.aim->release.speed)) task.aim = found;
  }
  task.settled = true;
}

}  // namespace carom::ball
