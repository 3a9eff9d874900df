#include "ball/step_interpolant.hpp"

namespace carom::ball {

Cubic<Vec3> StepInterpolant::path() const {
  return {*this, from.position, from.velocity, to.position, to.velocity};
}

[[gnu::flatten]] State StepInterpolant::at(double time) const {
  return time >= duration ? to : at(time, path());
}

State StepInterpolant::at(double time, const Cubic<Vec3>& ownPath) const {
  if (time >= duration) return to;
  const double share = time / duration;
  const bool straight = form == Form::Euler || form == Form::SemiImplicit;
  const Vec3 change = to.spin - from.spin;
  Vec3 spin = from.spin + share * change;
  // A fading spin follows the parabola that starts at its true rate.
  if (fading > 0) spin -= (share * (1 - share)) * (change + (fading * duration) * from.spin);
  return {from.t + time, ownPath.value(time),
          straight ? from.velocity + share * (to.velocity - from.velocity) : ownPath.rate(time), spin};
}

double StepInterpolant::fallsTo(double height) const {
  if (!mayFallTo(height)) return kInfinity;
  const Profile profile = Profile::ofHeight(*this);
  for (const Profile::Leg& leg : profile) {
    if (leg.to >= leg.from) continue;
    if (leg.from <= height) return leg.start;
    if (leg.to <= height) return profile.timeAt(leg, height);
  }
  return kInfinity;
}

void Profile::splitAtTurn(StepInterpolant::Form form) {
  const Cubic<double>& c = cubic_;
  const double duration = legs_[0].end;
  const double root = std::sqrt(std::max(c.c2 * c.c2 - 3 * c.c3 * c.c1, 0.0));
  // A semi-implicit step turns as it starts.
  const bool atOnce = form == StepInterpolant::Form::SemiImplicit;
  const double turn = atOnce ? 0 : c.c1 / (std::copysign(root, c.c1) - c.c2);
  if (!atOnce && !(turn > 0 && turn < duration)) return;
  legs_[1] = {turn, duration, c.value(turn), legs_[0].to};
  legs_[0] = {0, turn, c.c0, legs_[1].from};
  count_ = 2;
}

// Halley's method, kept within the leg by bisection.
double Profile::timeAt(const Leg& leg, double level, double tolerance) const {
  double early = leg.start;
  double late = leg.end;
  tolerance = std::max(tolerance, 5e-4 * (late - early));  // the last step cubes it
  // It starts from the parabola that meets the cubic at the leg's end.
  const double bend = cubic_.c2 + cubic_.c3 * late;
  const double rise = level - cubic_.c0;
  const double arrival = std::sqrt(std::max(cubic_.c1 * cubic_.c1 + 4 * bend * rise, 0.0));
  double t = 2 * rise / (cubic_.c1 + std::copysign(arrival, leg.to - leg.from));
  if (!(t >= early && t <= late)) t = early + (late - early) * ((leg.from - level) / (leg.from - leg.to));
  for (int i = 0; i < 60; ++i) {
    const double value = cubic_.value(t) - level;
    if (value == 0) break;
    const bool before = (value > 0) == (leg.from > level);
    early = before ? t : early;
    late = before ? late : t;
    const double rate = cubic_.rate(t);
    const double next = t - value * rate / (rate * rate - value * (cubic_.c2 + (3 * t) * cubic_.c3));
    const bool inside = next >= early && next <= late;
    if (inside && std::abs(value) <= tolerance * std::abs(rate)) return next;
    t = inside && next != t ? next : 0.5 * (early + late);
  }
  return t;
}

}  // namespace carom::ball
