#pragma once
// One free throw of a ball, logged at every step as a game would log it: with y up, and names of its own.

#include <array>
#include <cstdio>
#include <cstdlib>

namespace flight {

using Triple = std::array<double, 3>;

inline constexpr Triple kPosition{0, 1.5, 0};  // m
inline constexpr Triple kVelocity{6, 9, -2};   // m/s
inline constexpr double kSeconds = 2;

// An Engine is made from its gravity, damping and step, and has step(), position() and velocity().
template <class Engine>
int printLog(int argc, char** argv) {
  const double hz = argc == 4 ? std::strtod(argv[1], nullptr) : 0;
  if (!(hz > 0)) {
    std::fprintf(stderr, "usage: %s STEPS_A_SECOND GRAVITY DAMPING > log.csv\n", argv[0]);
    return 2;
  }
  Engine engine(std::strtod(argv[2], nullptr), std::strtod(argv[3], nullptr), 1 / hz);
  std::puts("time,posX,posY,posZ,velX,velY,velZ");
  for (int i = 0; i <= kSeconds * hz; ++i, engine.step()) {
    const Triple p = engine.position();
    const Triple v = engine.velocity();
    std::printf("%.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g\n", i / hz, p[0], p[1], p[2], v[0], v[1], v[2]);
  }
  return 0;
}

}  // namespace flight
