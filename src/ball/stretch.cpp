#include "ball/stretch.hpp"

namespace carom::ball {

State Stretch::at(double time) const {
  if (time >= duration) return to;
  const Cubic<Vec3> path(*this, from.position, from.velocity, to.position, to.velocity);
  const double share = time / duration;
  return {from.t + time, path.value(time),
          form == Form::Euler ? from.velocity + share * (to.velocity - from.velocity) : path.rate(time),
          from.spin + share * (to.spin - from.spin)};
}

std::optional<double> Stretch::fallsTo(double height) const {
  if (!mayFallTo(height)) return std::nullopt;
  const Profile profile(*this, kUnitZ);
  for (const Profile::Leg& leg : profile) {
    if (leg.to >= leg.from) continue;
    if (leg.from <= height) return leg.start;
    if (leg.to <= height) return profile.timeAt(leg, height);
  }
  return std::nullopt;
}

Profile::Profile(const Stretch& stretch, const Vec3& direction)
    : cubic_(stretch, dot(stretch.from.position, direction), dot(stretch.from.velocity, direction),
             dot(stretch.to.position, direction), dot(stretch.to.velocity, direction)) {
  const Cubic<double>& c = cubic_;
  legs_[0] = {0, stretch.duration, c.c0, dot(stretch.to.position, direction)};
  if (!(c.c1 * dot(stretch.to.velocity, direction) < 0)) return;
  const double root = std::sqrt(std::max(c.c2 * c.c2 - 3 * c.c3 * c.c1, 0.0));
  const double turn = c.c1 / (std::copysign(root, c.c1) - c.c2);
  if (!(turn > 0 && turn < stretch.duration)) return;
  legs_[1] = {turn, stretch.duration, c.value(turn), legs_[0].to};
  legs_[0] = {0, turn, c.c0, legs_[1].from};
  count_ = 2;
}

// Newton's method, kept within the leg by bisection.
double Profile::timeAt(const Leg& leg, double level, double tolerance) const {
  double early = leg.start;
  double late = leg.end;
  tolerance = std::max(tolerance, 1e-7 * (late - early));  // the last step squares it
  double t = early + (late - early) * ((leg.from - level) / (leg.from - leg.to));
  for (int i = 0; i < 60; ++i) {
    const double value = cubic_.value(t) - level;
    if (value == 0) break;
    const bool before = (value > 0) == (leg.from > level);
    early = before ? t : early;
    late = before ? late : t;
    const double next = t - value / cubic_.rate(t);
    const bool inside = next >= early && next <= late;
    if (inside && std::abs(next - t) <= tolerance) return next;
    t = inside ? next : 0.5 * (early + late);
  }
  return t;
}

}  // namespace carom::ball
