#include "kinds/bubbles/swarm.hpp"

namespace carom::bubbles {
namespace {

constexpr double kTolerance = 1e-12;  // of the square's side; rounding is a thousand times smaller

// A bubble is wedged after this many collisions, each within this fraction of its radius from the last.
constexpr std::uint32_t kMostSqueezes = 1000;
constexpr double kLeastRoom = 1e-6;

// Discs on straight lines: when they touch, and how they bounce. Speeds are in units of the common speed.
//
// A line from p along v is at distance d from the origin after (-p.v ± sqrt(d² v² - (p × v)²)) / v². Unlike
// the schoolbook discriminant, this one keeps its precision when p is much longer than d.

// Anything slower is the rounding left by a bounce, and bouncing again would not change it.
constexpr double kLeastClosingSpeed = 1e-14;

// The sine of the flattest bounce off the circle. A flatter one would be followed by chords of no length.
constexpr double kLeastBounceSine = 1e-6;

double discriminant(const Vec2& p, const Vec2& v, double distance) {
  return square(distance) * dot(v, v) - square(cross(p, v));
}

// How soon the line from outside comes down to `distance`: never, unless it gets nearer than `inner`.
double timeToEnter(const Vec2& p, const Vec2& v, double distance, double inner) {
  if (dot(p, v) >= 0 || inner <= 0 || discriminant(p, v, inner) <= 0) return kInfinity;
  return std::max(0.0, (-dot(p, v) - std::sqrt(discriminant(p, v, distance))) / dot(v, v));
}

double timeToLeave(const Vec2& p, const Vec2& v, double distance) {
  if (dot(v, v) == 0) return kInfinity;
  return std::max(0.0, (std::sqrt(std::max(0.0, discriminant(p, v, distance))) - dot(p, v)) / dot(v, v));
}

// How soon two discs touch, from their relative position and velocity. Centres nearer than `overlapping` pass
// freely. That needs no memory of pairs: once parted, two can only meet again after one of them has turned.
double timeToTouch(const Vec2& p, const Vec2& v, double diameter, double overlapping) {
  const double approach = -dot(p, v);
  const double reach = discriminant(p, v, diameter);
  const bool closing = approach > kLeastClosingSpeed * diameter;
  const bool parted = dot(p, p) >= square(overlapping);
  // Each of the three is hard to predict, and their sum is not.
  if (int{closing} + int{parted} + int{reach > 0} < 3) return kInfinity;
  return std::max(0.0, (approach - std::sqrt(reach)) / dot(v, v));
}

// The part of `v` along `line`, whose length does not matter and so adds no bias to the speed.
Vec2 partAlong(const Vec2& v, const Vec2& line) { return line * (dot(v, line) / dot(line, line)); }

Vec2 mirrored(const Vec2& v, const Vec2& line) { return v - 2.0 * partAlong(v, line); }

Vec2 bouncedOffCircle(const Vec2& v, const Vec2& outward) {
  const double speed = length(v);
  if (dot(v, outward) >= kLeastBounceSine * speed) return mirrored(v, outward);
  const Vec2 tangent = Vec2{-outward.y, outward.x} * (cross(outward, v) < 0 ? -1.0 : 1.0);
  return speed * (std::sqrt(1 - square(kLeastBounceSine)) * tangent - kLeastBounceSine * outward);
}

}  // namespace

void Swarm::reset(const Arena& arena, std::uint32_t capacity) {
  arena_ = arena;
  wallReach_ = arena.square / 2 - arena.radius;
  circleReach_ = arena.circle - arena.radius;
  tolerance_ = kTolerance * arena.square;
  epoch_ = std::ldexp(4.0, std::ilogb(arena.square));  // a power of two, so that subtracting it is exact
  origin_ = now_ = 0;
  trapped_ = 0;
  steps_ = pairsTried_ = 0;
  bubbles_.clear();
  plans_.assign(capacity, Plan{});
  grid_.reset(capacity, circleReach_, 2 * arena.radius);
  queue_.reset(capacity);
}

void Swarm::release(double travel, const Vec2& direction) {
  now_ = travel - origin_;
  bubbles_.push_back({{-wallReach_, -wallReach_}, direction, now_});
  planFree(size() - 1);
}

Happening Swarm::step() {
  ++steps_;
  const std::uint32_t i = queue_.first().bubble;
  now_ = std::max(now_, queue_.first().when);
  if (now_ >= epoch_) moveOrigin();
  const Plan& plan = plans_[i];
  if (plan.crossing.step != 0) {
    crossCell(i);
    return {};
  }
  if (plan.type == Happening::kWall) return hitWall(i, static_cast<int>(plan.other));
  if (plan.type == Happening::kTrap) return trap(i);
  if (plan.type == Happening::kCircle) return hitCircle(i);
  if (bubbles_[plan.other].turns == plan.otherTurns) {
    return collide(std::min(i, plan.other), std::max(i, plan.other));
  }
  planTrapped(i);
  return {};
}

void Swarm::planFree(std::uint32_t i) {
  const Bubble& bubble = bubbles_[i];
  Plan& plan = plans_[i];
  double after = timeToEnter(bubble.position, bubble.velocity, circleReach_, circleReach_ - tolerance_);
  plan.type = Happening::kTrap;
  for (const int axis : {0, 1}) {
    const double speed = bubble.velocity[axis];
    if (speed == 0) continue;
    const double toWall = std::max(0.0, (std::copysign(wallReach_, speed) - bubble.position[axis]) / speed);
    if (toWall < after) {
      after = toWall;
      plan.type = Happening::kWall;
      plan.other = axis;
    }
  }
  queue_.set(i, bubble.since + after);
}

void Swarm::planTrapped(std::uint32_t i) {
  const Bubble& bubble = bubbles_[i];
  plans_[i].when = bubble.since + timeToLeave(bubble.position, bubble.velocity, circleReach_);
  plans_[i].type = Happening::kCircle;
  tryPairs(i, grid_.around(i));
  schedule(i);
}

// A bubble never closes on itself, so it may be among the others.
void Swarm::tryPairs(std::uint32_t i, std::span<const std::uint32_t> others) {
  pairsTried_ += others.size();
  const Bubble a = bubbles_[i];
  const double diameter = 2 * arena_.radius;
  const double overlapping = diameter - tolerance_;
  Plan& plan = plans_[i];
  for (const std::uint32_t j : others) {
    const Bubble& b = bubbles_[j];
    const double since = std::max(a.since, b.since);
    const Vec2 apart = a.at(since) - b.at(since);
    const double when = since + timeToTouch(apart, a.velocity - b.velocity, diameter, overlapping);
    if (when >= plan.when) continue;
    const bool letThrough = a.passing == j || b.passing == i;
    if (letThrough && length(apart) <= diameter + kLeastRoom * arena_.radius) continue;
    plan.when = when;
    plan.type = Happening::kCollision;
    plan.other = j;
    plan.otherTurns = b.turns;
  }
}

void Swarm::schedule(std::uint32_t i) {
  const Bubble& bubble = bubbles_[i];
  Plan& plan = plans_[i];
  plan.crossing = grid_.nextCrossing(i, bubble.position, bubble.velocity);
  const double crossesAt = bubble.since + plan.crossing.after;
  if (crossesAt >= plan.when) plan.crossing.step = 0;
  queue_.set(i, std::min(crossesAt, plan.when));
}

void Swarm::crossCell(std::uint32_t i) {
  grid_.move(i, plans_[i].crossing);
  tryPairs(i, grid_.ahead(i, plans_[i].crossing));
  schedule(i);
}

Swarm::Bubble& Swarm::beginTurn(std::uint32_t i) {
  Bubble& bubble = bubbles_[i];
  if (now_ - bubble.since > kLeastRoom * arena_.radius) {
    plans_[i].squeezes = 0;
    bubble.passing = kNobody;
  }
  bubble.position = bubble.at(now_);
  bubble.since = now_;
  ++bubble.turns;
  return bubble;
}

Happening Swarm::hitWall(std::uint32_t i, int axis) {
  Bubble& bubble = beginTurn(i);
  const double speed = bubble.velocity[axis];
  Vec2 normal;
  normal[axis] = speed > 0 ? -1 : 1;
  bubble.position[axis] = std::copysign(wallReach_, speed);
  bubble.velocity[axis] = -speed;
  planFree(i);
  return {Happening::kWall, i, kNobody, std::abs(speed), normal};
}

Happening Swarm::trap(std::uint32_t i) {
  const Bubble& bubble = beginTurn(i);
  ++trapped_;
  grid_.insert(i, bubble.position);
  planTrapped(i);
  return {Happening::kTrap, i, kNobody, length(bubble.velocity), {}};
}

Happening Swarm::hitCircle(std::uint32_t i) {
  Bubble& bubble = beginTurn(i);
  const Vec2 outward = unitOr(bubble.position, Vec2{1, 0});
  const double speed = std::max(0.0, dot(bubble.velocity, outward));
  bubble.position = outward * circleReach_;
  bubble.velocity = bouncedOffCircle(bubble.velocity, outward);
  planTrapped(i);
  return {Happening::kCircle, i, kNobody, speed, -outward};
}

Happening Swarm::collide(std::uint32_t i, std::uint32_t j) {
  Bubble& a = beginTurn(i);
  Bubble& b = beginTurn(j);
  const Vec2 apart = a.position - b.position;
  const Vec2 normal = apart / length(apart);
  Happening collision{Happening::kCollision, i, j, dot(b.velocity - a.velocity, normal), normal};
  if (collision.speed <= 0) {  // a graze, which rounding has turned into a miss
    collision.type = Happening::kNothing;
  } else if (wedged(i)) {
    a.passing = j;
    collision.type = Happening::kNothing;
  } else if (arena_.collision == Arena::kElastic) {
    const Vec2 exchanged = partAlong(a.velocity - b.velocity, apart);
    a.velocity -= exchanged;
    b.velocity += exchanged;
  } else {
    if (dot(a.velocity, apart) < 0) a.velocity = mirrored(a.velocity, apart);
    if (dot(b.velocity, apart) > 0) b.velocity = mirrored(b.velocity, apart);
  }
  planTrapped(i);
  planTrapped(j);
  return collision;
}

// A row that exactly spans the circle would collide for ever at one instant. A row with room at an end
// sorts itself out in fewer collisions for each bubble than there are bubbles.
bool Swarm::wedged(std::uint32_t i) {
  if (++plans_[i].squeezes <= kMostSqueezes + trapped_) return false;
  plans_[i].squeezes = 0;
  return true;
}

// In one epoch the bubbles cross the square twice or more, so this pass is little work for each event.
void Swarm::moveOrigin() {
  origin_ += epoch_;
  now_ -= epoch_;
  for (Bubble& bubble : bubbles_) bubble.since -= epoch_;
  for (Plan& plan : plans_) plan.when -= epoch_;
  queue_.subtract(epoch_);
}

}  // namespace carom::bubbles
