#pragma once
// The court and the rules of benchmark.json, for the general engines. SI units, with the contract's axes.
// Usage of each peer: PEER SHOTS HZ TIMES. A line of SHOTS is "speed elevation_deg azimuth_deg". It plays
// them all TIMES times, and prints 1 for each one made and 0 for each one missed.

#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <numbers>
#include <string>
#include <vector>

namespace hoop {

using Triple = std::array<double, 3>;
using std::numbers::pi;

inline constexpr double kGravity = 9.80665;
inline constexpr double kRadius = 0.1194, kMass = 0.6237, kInertia = 2.0 / 3 * kMass * kRadius * kRadius;
inline constexpr double kDrag = 0.5 * 1.204 * 0.5 * pi * kRadius * kRadius;  // kg/m
inline constexpr double kInnerRadius = 0.2286, kTubeRadius = 0.0079, kRingHeight = 3.048 - kTubeRadius;
inline constexpr Triple kBoardCenter{-0.406, 0, 3.4295}, kBoardSize{0.05, 1.8288, 1.067};
inline constexpr double kRimRestitution = 0.6, kBoardRestitution = 0.75, kFriction = 0.6;
inline constexpr Triple kRelease{4, 0, 2.13};
inline constexpr double kBackspin = 6 * pi;  // rad/s
inline constexpr double kEndHeight = 2.6, kMaxTime = 10;

// Neither engine has a torus. The ring is a polygon of capsules, with the same mean radius.
inline constexpr int kCapsules = 32;

inline Triple ringCorner(int i) {
  const double radius = (kInnerRadius + kTubeRadius) * 3 / (1 + 2 * std::cos(pi / kCapsules));
  return {radius * std::cos(2 * pi * i / kCapsules), radius * std::sin(2 * pi * i / kCapsules), kRingHeight};
}

template <class Court>
bool isMade(Court& court, const Triple& shot, double hz) {
  const double elevation = shot[1] * pi / 180;
  const double heading = pi + shot[2] * pi / 180;
  const double level = shot[0] * std::cos(elevation);
  court.release({level * std::cos(heading), level * std::sin(heading), shot[0] * std::sin(elevation)},
                {kBackspin * std::sin(heading), -kBackspin * std::cos(heading), 0});
  bool made = false;
  Triple from = kRelease;
  for (int step = 0; step < kMaxTime * hz; ++step) {
    const Triple to = court.step(1 / hz);
    if (from[2] >= kRingHeight && to[2] < kRingHeight) {
      const double share = (from[2] - kRingHeight) / (from[2] - to[2]);
      const double offset = std::hypot(std::lerp(from[0], to[0], share), std::lerp(from[1], to[1], share));
      made = made || offset < kInnerRadius;
    }
    if (to[2] < kEndHeight && to[2] < from[2]) break;
    from = to;
  }
  return made;
}

template <class Court>
int playShots(int argc, char** argv) {
  if (argc != 4) return 2;
  std::vector<Triple> shots;
  std::ifstream file(argv[1]);
  for (Triple shot{}; file >> shot[0] >> shot[1] >> shot[2];) shots.push_back(shot);
  const double hz = std::strtod(argv[2], nullptr);
  Court court;
  std::string outcomes;
  for (long times = std::strtol(argv[3], nullptr, 10); times > 0; --times) {
    outcomes.clear();
    for (const Triple& shot : shots) outcomes += isMade(court, shot, hz) ? '1' : '0';
  }
  std::puts(outcomes.c_str());
  return outcomes.empty() ? 2 : 0;
}

}  // namespace hoop
