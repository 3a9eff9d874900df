#include "ball/planar_contact.hpp"

#include <algorithm>

namespace carom::ball {
namespace {

constexpr double kStill = 1e-9;  // m/s

}  // namespace

[[gnu::flatten]] PlanarContact::PlanarContact(const Physics& physics, const Surface& surface,
                                              const Vec3& normal, const State& state)
    : physics_(physics),
      surface_(surface),
      position_(state.position),
      normal_(normal),
      twirl_(dot(state.spin, normal) * normal),
      start_{tangentPart(state.velocity, normal), slipAt(physics, state, normal)},
      airless_(physics.air.isEmpty()),
      load_(loadAt(start_)) {
  const Load& load = load_;
  const double k = physics.inertia;
  const double grip = surface.friction * load.normal * (1 + k) / k;
  const bool stuck = dot(start_.slip, start_.slip) <= kStill * kStill;
  const bool slipDropped = stuck && start_.slip != Vec3{};
  if (stuck) start_.slip = {};
  rolling_ = stuck && dot(load.along, load.along) <= grip * grip;

  const Vec3 x = rolling_ ? start_.velocity : start_.slip;
  const Vec3 drive = rolling_ ? load.along / (1 + k) : load.along;
  const double brake = rolling_ ? surface.rolling * load.normal : grip;
  // A roll stops just under the rest speed, where the caller decides whether the ball stays.
  const double floor =
      rolling_ && dot(x, x) >= square(physics.restSpeed) ? physics.restSpeed * (1 - 1e-7) : 0;
  const double size = length(x);
  const double push = length(drive);
  const double horizon = chooseDirection(x, size, drive, push, brake, floor);
  startRate_ = rateUnder(slipDropped && !airless_ ? loadAt(start_) : load, direction_);
  horizon_ = std::min(horizon, physics.longestStep);
  if (!straight_ || !airless_) horizon_ = std::min(horizon_, physics.flightStep);

  double airChange = 0;  // m/s², a bound over the step
  if (!airless_) {
    const Pull<Vec3> pull = pullOn(physics.air, start_.velocity, state.spin);
    horizon_ = std::min(horizon_, flightAhead(physics, state.position, start_.velocity, pull).horizon);
    const double change = (length(startRate_.velocity) + length(startRate_.slip)) * horizon_;  // m/s
    airChange = pullChange(physics.air, pull, change, physics.radius);
    spread_ = airChange * (1 + surface.friction + surface.rolling);
  }
  pressed_ = load.normal > airChange;
  if (!straight_) spread_ += brake * push * horizon_ / size;
}

// Sets how x is opposed, and returns for how long that holds: at most until |x| is down to `floor`. `size`
// and `push` are the lengths of x and `drive`.
double PlanarContact::chooseDirection(const Vec3& x, double size, const Vec3& drive, double push,
                                      double brake, double floor) {
  constexpr double kShareOfTurn = 0.2;
  constexpr double kShortest = 1e-4;  // s
  direction_ = size > kStill ? x / size : unitOr(drive, Vec3{});
  const double slowing = brake - dot(drive, direction_);
  const double untilFloor = slowing > 0 ? (size - floor) / slowing : kInfinity;
  const Vec3 sideways = tangentPart(drive, direction_);
  straight_ = brake == 0 || dot(sideways, sideways) <= square(1e-9 * (brake + push));
  if (straight_) return brake == 0 && floor == 0 ? kInfinity : untilFloor;

  // As x shrinks it turns ever faster, so the steps shrink with it.
  const double accurate = kShareOfTurn * size / (brake + push);
  if (accurate >= kShortest)
    return std::min(accurate, untilFloor > kShortest ? 0.9 * untilFloor : untilFloor);

  // The last of it is taken with the direction at the step's end, which is stable at any size.
  const double h = std::min(kShortest, firstRoot(size * size, dot(x, drive), push * push - brake * brake));
  direction_ = unitOr(x + h * drive, direction_);
  straight_ = true;
  return h;
}

Vec3 PlanarContact::spinOf(const Motion& motion) const {
  return twirl_ + cross(normal_, motion.velocity - motion.slip) / physics_.radius;
}

PlanarContact::Load PlanarContact::loadAt(const Motion& motion) const {
  const Air& air = physics_.air;
  const Vec3 pull =
      airless_ ? Vec3(0, 0, -air.gravity) : accelerationOf(air, motion.velocity, spinOf(motion));
  return {tangentPart(pull, normal_), std::max(-dot(pull, normal_), 0.0)};
}

PlanarContact::Motion PlanarContact::rateAt(const Motion& motion) const {
  return rateUnder(airless_ ? load_ : loadAt(motion),
                   straight_ ? direction_ : unitOr(rolling_ ? motion.velocity : motion.slip, direction_));
}

PlanarContact::Motion PlanarContact::rateUnder(const Load& load, const Vec3& direction) const {
  const double k = physics_.inertia;
  if (rolling_) return {load.along * (1 / (1 + k)) - (surface_.rolling * load.normal) * direction, {}};
  const Vec3 friction = (surface_.friction * load.normal) * direction;
  return {load.along - friction, load.along - ((1 + k) / k) * friction};
}

[[gnu::flatten]] State PlanarContact::after(double h) const {
  const auto moved = [&](const Motion& rate, double time) {
    return Motion{start_.velocity + time * rate.velocity, start_.slip + time * rate.slip};
  };
  const Motion& k1 = startRate_;
  Motion end = moved(k1, h);
  Vec3 shift = h * (start_.velocity + (0.5 * h) * k1.velocity);
  if (!straight_ || !airless_) {
    const Motion k2 = rateAt(moved(k1, 0.5 * h));
    const Motion k3 = rateAt(moved(k2, 0.5 * h));
    const Motion k4 = rateAt(moved(k3, h));
    end = moved({k1.velocity + 2.0 * (k2.velocity + k3.velocity) + k4.velocity,
                 k1.slip + 2.0 * (k2.slip + k3.slip) + k4.slip},
                h / 6);
    shift = h * (start_.velocity + (h / 6) * (k1.velocity + k2.velocity + k3.velocity));
  }
  // Friction keeps velocity - slip k / (1 + k), so a skid that overshot its end is undone exactly.
  if (!rolling_ && surface_.friction > 0 && dot(end.slip, direction_) <= kStill) {
    end = {end.velocity - end.slip * (physics_.inertia / (1 + physics_.inertia)), {}};
  }
  return {0, position_ + shift, end.velocity, spinOf(end)};
}

}  // namespace carom::ball
