#include "ball/simulator.hpp"

#include <algorithm>

#include "support/error.hpp"

namespace carom::ball {
namespace {

// Euler's method blows up where the air changes the velocity by more than itself in one step.
double eulerStep(const Physics& physics, const Pull<Vec3>& pull) {
  if (pull.airSpeed > 1e13) {
    throw BadValue("sim.integrator",
                   "is \"euler\", whose error grew without bound; use \"rk4\" or a shorter sim.step");
  }
  const double speed = pull.airSpeed + std::abs(physics.air.gravity) * physics.flightStep;
  const double rate = stirRate(physics.air, pull, speed);
  return rate * physics.flightStep > 0.5 ? 0.5 / rate : physics.flightStep;
}

State afterEuler(const State& from, const Vec3& acceleration, double h) {
  return {from.t + h, from.position + h * from.velocity, from.velocity + h * acceleration, from.spin};
}

}  // namespace

void Simulator::play(Shot& shot) {
  begin(shot);
  finish(shot);
}

void Simulator::begin(Shot& shot) {
  if (shot.state.t >= shot.endTime) {
    shot.ending = Ending::Timeout;
  } else {
    contact_.begin(shot);
  }
}

// Each turn takes a step or resolves a touch so that the next can, and the arena limits the steps.
void Simulator::finish(Shot& shot) {
  while (shot.ending == Ending::None) {
    if (arena_.physics.euler) {
      stepEuler(shot);
    } else {
      stepRungeKutta(shot);
    }
  }
}

void Simulator::stepRungeKutta(Shot& shot) {
  const Physics& physics = arena_.physics;
  const State& state = shot.state;
  const Pull<Vec3> pull = pullOn(physics.air, state.velocity, state.spin);
  const PathBound<Vec3> path = flightAhead(physics, state.position, state.velocity, pull);
  const double h = lesser(arena_.scene.clearTime(path, shot.inOpening), shot.endTime - state.t);
  if (h <= 0) return contact_.meet(shot);
  arena_.advance(shot, stepTo(shot, afterFlight(physics.air, pull, state, h), h), 1);
}

// The step is a straight line. It is cut at the first touch on that line: the point that halving it tends to.
void Simulator::stepEuler(Shot& shot) {
  constexpr int kMostProbes = 64;
  const Physics& physics = arena_.physics;
  const State& from = shot.state;
  const Pull<Vec3> pull = pullOn(physics.air, from.velocity, from.spin);
  const double whole = std::min(eulerStep(physics, pull), shot.endTime - from.t);
  double h = 0;
  int probes = 0;
  while (h < whole && ++probes <= kMostProbes) {
    const Vec3 position = from.position + h * from.velocity;
    if (arena_.scene.isInOpening(position, shot.inOpening) != shot.inOpening) break;
    const double clear =
        arena_.scene.clearTime({position, from.velocity, {}, 0, whole - h, physics.radius}, shot.inOpening);
    if (clear <= 0) break;
    h = clear < whole - h ? h + clear : whole;
  }
  if (h == 0) return contact_.meet(shot);
  arena_.advance(shot, stepTo(shot, afterEuler(from, pull.acceleration, h), h, StepInterpolant::Form::Euler),
                 probes);
}

StepInterpolant flyFreely(const Physics& physics, const State& from, double longest) {
  const Pull<Vec3> pull = pullOn(physics.air, from.velocity, from.spin);
  if (physics.euler) {
    const double h = std::min(eulerStep(physics, pull), longest);
    return {from, afterEuler(from, pull.acceleration, h), h, StepInterpolant::Form::Euler};
  }
  const double h = std::min(flightAhead(physics, from.position, from.velocity, pull).horizon, longest);
  State to = afterFlight(physics.air, pull, from, h);
  to.t += h;
  return {from, to, h};
}

}  // namespace carom::ball
