#include "kinds/kart/driver/probe.hpp"

#include "base/math/trig.hpp"

namespace carom::kart {
namespace {

constexpr double kInLine = 1e-11;  // rad

bool liesAhead(const Pose& pose, const Vec2& point) {
  const Vec2 between = point - pose.position;
  return std::abs(cross(directionDeg(pose.headingDeg), between)) <= kInLine * length(between);
}

}  // namespace

Abilities Abilities::of(const Handling& handling) {
  const bool moves = handling.acceleration > handling.friction;
  return {moves && handling.maxSpeed > 0, moves && handling.maxReverse > 0, handling.turnRateDeg > 0};
}

double turnBetween(const Pose& from, const Pose& to) { return wrappedDeg(to.headingDeg - from.headingDeg); }

double distanceBetween(const Pose& from, const Pose& to) {
  return dot(to.position - from.position, directionDeg(to.headingDeg));
}

// A kart may start flush with a wall, so a straight drive from the start needs no margin.
const Hull& Probe::hullForStraight(const Pose& from, const Hull& wanted) const {
  const bool inLine = turnBetween(track.start, from) == 0 && liesAhead(track.start, from.position);
  return inLine && &wanted == &snug ? track.hull : wanted;
}

bool Probe::canFollow(const Pose& from, const Pose& to, const Hull& hull) {
  const double turn = turnBetween(from, to);
  const double distance = distanceBetween(from, to);
  if ((turn != 0 && !abilities.turns) || !abilities.drives(distance)) return false;
  const Pose turned{from.position, to.headingDeg};
  return isClear({turned, distance, 0, 0}, hullForStraight(turned, hull), 1) &&
         isClear({from, 0, 0, turn}, &hull == &snug ? hull : snug, 1);
}

double Probe::freeShare(const Pose& from, double distance) {
  if (!abilities.drives(distance)) return 0;
  const auto touch = sweeper.firstTouch({from, distance, 0, 0}, hullForStraight(from, snug), 1);
  return touch ? std::max(0.0, touch->t - 2 * margin / std::abs(distance)) : 1;
}

Path Probe::arrivals(const Pose& from, const Vec2& target) const {
  const Vec2 between = target - from.position;
  double heading = from.headingDeg;
  if (!liesAhead(from, target)) heading = arcTan2Deg(between.y, between.x);
  Pose nose{target, heading};
  Pose tail{target, wrappedDeg(heading + 180)};
  if (distanceBetween(from, nose) < 0) std::swap(nose, tail);

  // Reversing is slow, so it only saves a turn on a short way.
  const bool isShort = length(between) < 2 * turningRoom;
  if (isShort && std::abs(turnBetween(from, nose)) > 120) return {tail, nose};
  return {nose, tail};
}

double Probe::clearance(const Vec2& point, double limit) {
  std::int64_t measured = 0;
  double least = limit;
  track.scene.tree.search(Rect::around(point, limit), [&](std::uint32_t piece) {
    ++measured;
    least = std::min(least, signedDistance(track.scene.footprint(piece), point));
  });
  effort.spend(Effort::kStep + 2 * measured);
  return least;
}

bool Probe::touches(const Pose& pose, const Pickup& pickup) {
  return track.hull.signedDistance(pose.placement().local(pickup.center)) <= pickup.radius - margin &&
         reaches({pose, 0, 0, 0}, pickup, 0);
}

// The line of sight must be wide enough that the drive cannot step over it.
bool Probe::reaches(const Motion& motion, const Pickup& pickup, double duration) {
  const double width = kSightStep * track.hull.innerRadius();
  return sweeper.firstReach(motion, {track.hull.half - margin / 2}, pickup, {0, duration}, width).has_value();
}

// Only as far as the nearest wall is a pickup in sight from all sides.
double Probe::slack(const Vec2& point, const Pickup& pickup) {
  return clearance(pickup.center, pickup.radius) + track.hull.innerRadius() - margin -
         length(pickup.center - point);
}

bool Probe::hasWayOut(const Pose& pose) {
  if (!needsWayOut) return true;
  for (int step = 0; step <= kExitSteps; ++step) {
    const Pose exit = pose.ahead((abilities.forward ? step : -step) * kExitStep * turningRoom);
    if (clearance(exit.position, turningRoom) >= turningRoom) return canFollow(pose, exit);
  }
  return false;
}

std::optional<Pose> Probe::approach(const Pose& from, const Pickup& pickup) {
  if (touches(from, pickup) && hasWayOut(from)) return from;
  const bool isRoomy = clearance(pickup.center, turningRoom) >= turningRoom;
  const double reach = track.hull.half.x + pickup.radius - 2 * margin;
  for (const Pose& onIt : arrivals(from, pickup.center)) {
    if (isRoomy && canFollow(from, onIt)) return onIt;
    const double distance = distanceBetween(from, onIt);
    const double needed = signOf(distance) * std::max(0.0, std::abs(distance) - reach);
    const Pose upToIt = Pose{from.position, onIt.headingDeg}.ahead(needed);
    if (touches(upToIt, pickup) && canFollow(from, upToIt) && hasWayOut(upToIt)) return upToIt;
  }
  return std::nullopt;
}

}  // namespace carom::kart
