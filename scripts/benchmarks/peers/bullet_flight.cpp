// A free flight in Bullet. Its damping is the share of the velocity lost in each second.
#include <btBulletDynamicsCommon.h>

#include "flight_log.hpp"

namespace flight {
namespace {

class BulletFlight {
 public:
  BulletFlight(double gravity, double damping, double dt) : dt_(real(dt)) {
    world_.setGravity(vectorOf({0, -gravity, 0}));
    ball_.setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), vectorOf(kPosition)));
    ball_.setLinearVelocity(vectorOf(kVelocity));
    ball_.setDamping(real(damping), 0);
    world_.addRigidBody(&ball_);
  }

  void step() { world_.stepSimulation(dt_, 0); }
  Triple position() const { return tripleOf(ball_.getCenterOfMassPosition()); }
  Triple velocity() const { return tripleOf(ball_.getLinearVelocity()); }

 private:
  static btScalar real(double x) { return static_cast<btScalar>(x); }
  static btVector3 vectorOf(const Triple& v) { return {real(v[0]), real(v[1]), real(v[2])}; }
  static Triple tripleOf(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

  btScalar dt_;
  btSphereShape shape_{real(0.1)};
  btRigidBody ball_{1, nullptr, &shape_, vectorOf({0.004, 0.004, 0.004})};
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

}  // namespace
}  // namespace flight

int main(int argc, char** argv) { return flight::printLog<flight::BulletFlight>(argc, argv); }
