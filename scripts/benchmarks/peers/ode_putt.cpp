// Putts in Open Dynamics Engine at 240 Hz, with carom's default ball, green and walls. It is spared the cup.
// Usage: ode_putt BOXES PUTTS. A line of BOXES is "is_wall x y z length width height slope" (m, and rad about
// y); one of PUTTS is "x y z vx vy". Prints where and when each putt stops.
#include <cmath>
#include <cstdio>
#include <fstream>

#include "ode_ball.hpp"

namespace {

constexpr double kStep = 1.0 / 240, kMaxTime = 30, kRestSpeed = 0.02;
constexpr double kRadius = 0.021335, kMass = 0.04593, kInertia = 0.4;
constexpr double kSlowing = 1.83 * 1.83 / (2 * 3.048);  // m/s², of a green with a Stimp speed of 10 ft

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  OdeBall ball(kRadius, kMass, kInertia * kMass * kRadius * kRadius, 9.80665);
  std::array<OdeBall::Surface, 2> surfaces{{{0.3, 0.5}, {0.7, 0.1}}};
  std::ifstream boxes(argv[1]);
  OdeBall::Triple at{};
  OdeBall::Triple size{};
  double slope = 0;
  for (int wall = 0; boxes >> wall >> at[0] >> at[1] >> at[2] >> size[0] >> size[1] >> size[2] >> slope;) {
    dGeomID box = dCreateBox(ball.space, size[0], size[1], size[2]);
    dMatrix3 turn;
    dRFromAxisAndAngle(turn, 0, -1, 0, slope);
    dGeomSetRotation(box, turn);
    dGeomSetPosition(box, at[0], at[1], at[2]);
    dGeomSetData(box, &surfaces.at(wall));
  }

  std::ifstream putts(argv[2]);
  for (double vx = 0, vy = 0; putts >> at[0] >> at[1] >> at[2] >> vx >> vy;) {
    ball.place(at, {vx, vy, 0}, {-vy / kRadius, vx / kRadius, 0});
    int steps = 0;
    for (; steps * kStep < kMaxTime; ++steps) {
      const dReal* velocity = dBodyGetLinearVel(ball.body);
      const double speed = dCalcVectorLength3(velocity);
      if (speed < kRestSpeed && surfaces[0].deepest.normal[2] > 0.999) break;
      const double brake = -(1 + kInertia) * kMass * kSlowing / speed;
      dBodyAddForce(ball.body, brake * velocity[0], brake * velocity[1], brake * velocity[2]);
      at = ball.step(surfaces, kStep);
    }
    std::printf("%g %g %g\n", at[0], at[1], steps * kStep);
  }
}
