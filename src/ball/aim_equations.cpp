#include "ball/aim_equations.hpp"

#include <utility>

#include "ball/simulator.hpp"
#include "math/trig.hpp"

namespace carom::ball {

// Unrolled, with rows swapped only at fixed places, the numbers stay in registers.
std::optional<Four> solveLinear(Jacobian columns, Four right) {
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) {
    int pivot = i;
    double largest = std::abs(columns[i][i]);
#pragma GCC unroll 4
    for (int row = i + 1; row < 4; ++row) {
      if (!(std::abs(columns[i][row]) > largest)) continue;
      pivot = row;
      largest = std::abs(columns[i][row]);
    }
    if (!(largest > 1e-14)) return std::nullopt;
#pragma GCC unroll 4
    for (int row = i + 1; row < 4; ++row) {
      if (row != pivot) continue;
      for (Four& column : columns) std::swap(column[i], column[row]);
      std::swap(right[i], right[row]);
    }
#pragma GCC unroll 4
    for (int row = 0; row < 4; ++row) {
      if (row == i) continue;
      const double factor = columns[i][row] / columns[i][i];
      for (Four& column : columns) column[row] -= factor * column[i];
      right[row] -= factor * right[i];
    }
  }
  for (int i = 0; i < 4; ++i) right[i] /= columns[i][i];
  return right;
}

Four missAt(const Target& target, const State& end) {
  const Vec3 miss = end.position - target.point;
  if (!target.entryAngleDeg) return {miss.x, miss.y, miss.z, 0};
  const double entry = arcTan2(-end.velocity.z, length(Vec2(end.velocity.x, end.velocity.y)));
  return {miss.x, miss.y, miss.z, entry - *target.entryAngleDeg * kRadiansPerDegree};
}

std::optional<Four> AimEquations::missOf(const Four& x) {
  if (!canBeFlown(x)) return std::nullopt;
  State state = launchState(stance, releaseOf(x));
  for (double left = x[kTime]; left > 0;) {
    if (--stepsLeft < 0) return std::nullopt;
    const StepInterpolant stretch = flyFreely(physics, state, left);
    state = stretch.to;
    left -= stretch.duration;
  }
  arrival = state.velocity;
  return missAt(target, state);
}

std::optional<Jacobian> AimEquations::slopesAt(const Four& x, const Four& miss) {
  Jacobian columns = knownSlopes(arrival);
  for (const int unknown : {kSpeed, kAzimuth, kTime, kElevation}) {
    if (unknown >= kTime && !target.entryAngleDeg) break;
    Four nudged = x;
    const double nudge = nudgeOf(x, unknown);
    nudged[unknown] += nudge;
    const std::optional<Four> other = missOf(nudged);
    if (!other) return std::nullopt;
    for (int i = 0; i < 4; ++i) columns[unknown][i] = ((*other)[i] - miss[i]) / nudge;
  }
  return columns;
}

}  // namespace carom::ball
