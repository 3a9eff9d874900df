// The free-throw benchmark in Open Dynamics Engine.
#include "hoop.hpp"
#include "ode_ball.hpp"

namespace hoop {
namespace {

class OdeCourt {
 public:
  OdeCourt() {
    auto& [rim, board] = surfaces_;
    dGeomID box = dCreateBox(ball_.space, kBoardSize[0], kBoardSize[1], kBoardSize[2]);
    dGeomSetPosition(box, kBoardCenter[0], kBoardCenter[1], kBoardCenter[2]);
    dGeomSetData(box, &board);
    dSpaceID ring = dSimpleSpaceCreate(ball_.space);  // one box test then rules out every capsule
    for (int i = 0; i < kCapsules; ++i) {
      const Triple from = ringCorner(i);
      const Triple to = ringCorner(i + 1);
      dGeomID capsule = dCreateCapsule(ring, kTubeRadius, std::hypot(to[0] - from[0], to[1] - from[1]));
      dMatrix3 turn;
      dRFromZAxis(turn, to[0] - from[0], to[1] - from[1], 0);
      dGeomSetRotation(capsule, turn);
      dGeomSetPosition(capsule, (from[0] + to[0]) / 2, (from[1] + to[1]) / 2, kRingHeight);
      dGeomSetData(capsule, &rim);
    }
  }

  void release(const Triple& velocity, const Triple& spin) { ball_.place(kRelease, velocity, spin); }

  Triple step(double dt) {
    const dReal* velocity = dBodyGetLinearVel(ball_.body);
    const double drag = -kDrag * dCalcVectorLength3(velocity);
    dBodyAddForce(ball_.body, drag * velocity[0], drag * velocity[1], drag * velocity[2]);
    return ball_.step(surfaces_, dt);
  }

 private:
  OdeBall ball_{kRadius, kMass, kInertia, kGravity};
  std::array<OdeBall::Surface, 2> surfaces_{{{kRimRestitution, kFriction}, {kBoardRestitution, kFriction}}};
};

}  // namespace
}  // namespace hoop

int main(int argc, char** argv) { return hoop::playShots<hoop::OdeCourt>(argc, argv); }
