// The benchmark's drive in Open Dynamics Engine: a box whose velocity follows the controls, among walls in a
// quadtree space, at 240 Hz.
// Usage: ode_kart WALLS CONTROLS SECONDS LAPS. A line of WALLS is "x y length width", and one of CONTROLS is
// "t throttle steer". Prints the number of contacts, and where the kart ends.
#include <ode/ode.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <vector>

namespace {

constexpr double kStep = 1.0 / 240;
constexpr double kQuarterTurn = 1.5707963267948966;
constexpr double kAcceleration = 4, kFriction = 1, kMaxSpeed = 10, kMaxReverse = 4, kBounce = 0.75;

struct Control {
  double t = 0;
  double throttle = 0;
  double steer = 0;
};

double nextSpeed(double speed, double throttle, double dt) {
  const double pushed = speed + throttle * kAcceleration * dt;
  const double slowed = std::copysign(std::max(std::abs(pushed) - kFriction * dt, 0.0), pushed);
  return std::clamp(slowed, -kMaxReverse, kMaxSpeed);
}

class Maze {
 public:
  explicit Maze(const char* wallFile) {
    const dVector3 center{64, 64, 0.5};
    const dVector3 extents{65, 65, 1};
    walls_ = dQuadTreeSpaceCreate(nullptr, center, extents, 5);
    std::ifstream file(wallFile);
    for (double x = 0, y = 0, length = 0, width = 0; file >> x >> y >> length >> width;) {
      dGeomSetPosition(dCreateBox(walls_, length, width, 1), x, y, 0.5);
    }
    dMass mass;
    dMassSetBoxTotal(&mass, 100, 2, 1, 0.6);
    dBodySetMass(body_, &mass);
    dGeomSetBody(kart_, body_);
  }

  void lap(const std::vector<Control>& controls, double seconds) {
    dMatrix3 north;
    dRFromAxisAndAngle(north, 0, 0, 1, kQuarterTurn);
    dBodySetRotation(body_, north);
    dBodySetPosition(body_, 2, 2, 0.3);
    speed_ = 0;
    contacts = 0;
    for (std::size_t i = 0; i < controls.size(); ++i) {
      const double end = i + 1 < controls.size() ? std::min(controls[i + 1].t, seconds) : seconds;
      const int steps = static_cast<int>(std::ceil((end - controls[i].t) / kStep));
      for (int k = 0; k < steps; ++k) step(controls[i], (end - controls[i].t) / steps);
    }
  }

  const dReal* position() const { return dBodyGetPosition(body_); }
  long contacts = 0;

 private:
  // The velocity is that of the middle of the step, which keeps the kart on the exact drive's line.
  void step(const Control& control, double dt) {
    const double before = speed_;
    speed_ = nextSpeed(speed_, control.throttle, dt);
    const double speed = (before + speed_) / 2;
    const double turnRate = control.steer * kQuarterTurn;
    const dReal* turn = dBodyGetRotation(body_);
    const double lead = turnRate * dt / 2;
    dBodySetLinearVel(body_, speed * (turn[0] - lead * turn[4]), speed * (turn[4] + lead * turn[0]), 0);
    dBodySetAngularVel(body_, 0, 0, turnRate);
    dSpaceCollide2(kart_, reinterpret_cast<dGeomID>(walls_), this, touch);
    dWorldQuickStep(world_, dt);
    dJointGroupEmpty(joints_);
  }

  static void touch(void* data, dGeomID a, dGeomID b) {
    Maze& maze = *static_cast<Maze*>(data);
    std::array<dContact, 4> found{};
    const int count = dCollide(a, b, static_cast<int>(found.size()), &found[0].geom, sizeof(dContact));
    for (int i = 0; i < count; ++i, ++maze.contacts) {
      found[i].surface.mode = dContactBounce;
      found[i].surface.bounce = kBounce;
      dJointAttach(dJointCreateContact(maze.world_, maze.joints_, &found[i]), dGeomGetBody(a),
                   dGeomGetBody(b));
    }
  }

  dWorldID world_ = dWorldCreate();
  dJointGroupID joints_ = dJointGroupCreate(0);
  dBodyID body_ = dBodyCreate(world_);
  dGeomID kart_ = dCreateBox(nullptr, 2, 1, 0.6);
  dSpaceID walls_;
  double speed_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) {
    std::fputs("usage: ode_kart WALLS CONTROLS SECONDS LAPS\n", stderr);
    return 2;
  }
  dInitODE();
  Maze maze(argv[1]);
  std::vector<Control> controls;
  std::ifstream file(argv[2]);
  for (Control control; file >> control.t >> control.throttle >> control.steer;) controls.push_back(control);
  for (int lap = std::atoi(argv[4]); lap > 0; --lap) maze.lap(controls, std::atof(argv[3]));
  std::printf("%ld %.6f %.6f\n", maze.contacts, maze.position()[0], maze.position()[1]);
}
