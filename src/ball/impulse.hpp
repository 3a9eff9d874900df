#pragma once
// What touches do to the ball's velocity and spin in one instant. Impulses are per unit mass, in m/s.

#include <span>

#include "ball/touches.hpp"

namespace carom::ball {

// A bounce off one surface, with Coulomb friction.
void bounce(const Physics& physics, const Surface& surface, const Vec3& normal, State& state);

// One surface in a solve without bounce.
struct Support {
  Vec3 normal;
  double least = 0;  // the least velocity along the normal afterwards
  Vec3 slipNormal;   // the normal at which the slip is to vanish
  double friction = 0;
  double rolling = 0;
  double impulse = 0;  // found by the solve
  Vec3 rub;            // found by the solve: the friction impulse
  Vec3 velocity{};     // m/s, of a moving surface where it touches
};

// The least change to `v` that meets every support's `least`. It sets their impulses.
Vec3 pushClear(const Vec3& v, std::span<Support> supports);

// Applies the normal, friction and rolling impulses of all supports together. Friction between several is
// found to `tolerance`, as a share of the normal impulses.
void press(const Physics& physics, std::span<Support> supports, double tolerance, State& state);

}  // namespace carom::ball
