// The free-throw benchmark in Bullet.
#include <btBulletDynamicsCommon.h>

#include <deque>

#include "hoop.hpp"

namespace hoop {
namespace {

btScalar real(double x) { return static_cast<btScalar>(x); }
btVector3 vectorOf(const Triple& v) { return {real(v[0]), real(v[1]), real(v[2])}; }

class BulletCourt {
 public:
  BulletCourt() {
    world_.setGravity(vectorOf({0, 0, -kGravity}));
    world_.setForceUpdateAllAabbs(false);
    // By default, pushing a ball out of an overlap adds bounce, and so does the last step's impulse.
    world_.getSolverInfo().m_splitImpulsePenetrationThreshold = 0;
    world_.getSolverInfo().m_solverMode &= ~SOLVER_USE_WARMSTARTING;
    boardShape_.setMargin(0);
    for (int i = 0; i < kCapsules; ++i) {
      const btVector3 from = vectorOf(ringCorner(i));
      const btVector3 to = vectorOf(ringCorner(i + 1));
      ringShape_.addChildShape(
          btTransform(shortestArcQuat({0, 1, 0}, (to - from).normalized()), (from + to) / 2), &capsuleShape_);
    }
    // Bullet multiplies the coefficients of the two bodies, so the ball's are 1.
    addBody(0, ringShape_, {}, kRimRestitution, kFriction);
    addBody(0, boardShape_, kBoardCenter, kBoardRestitution, kFriction);
    addBody(kMass, ballShape_, kRelease, 1, 1);
    bodies_.back().setActivationState(DISABLE_DEACTIVATION);
    bodies_.back().setFlags(0);  // a sphere feels no gyroscopic force
  }

  void release(const Triple& velocity, const Triple& spin) {
    btRigidBody& ball = bodies_.back();
    ball.setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), vectorOf(kRelease)));
    ball.setLinearVelocity(vectorOf(velocity));
    ball.setAngularVelocity(vectorOf(spin));
  }

  Triple step(double dt) {
    btRigidBody& ball = bodies_.back();
    ball.applyCentralForce(ball.getLinearVelocity() * (real(-kDrag) * ball.getLinearVelocity().length()));
    world_.stepSimulation(real(dt), 0);
    const btVector3& position = ball.getCenterOfMassPosition();
    return {position.x(), position.y(), position.z()};
  }

 private:
  void addBody(double mass, btCollisionShape& shape, const Triple& center, double restitution,
               double friction) {
    const double inertia = mass > 0 ? kInertia : 0;
    btRigidBody::btRigidBodyConstructionInfo info(real(mass), nullptr, &shape,
                                                  vectorOf({inertia, inertia, inertia}));
    info.m_startWorldTransform.setOrigin(vectorOf(center));
    info.m_restitution = real(restitution);
    info.m_friction = real(friction);
    bodies_.emplace_back(info).setContactProcessingThreshold(0);  // or it bounces before it touches
    world_.addRigidBody(&bodies_.back());
  }

  btSphereShape ballShape_{real(kRadius)};
  btBoxShape boardShape_{vectorOf(kBoardSize) / 2};
  btCapsuleShape capsuleShape_{real(kTubeRadius), vectorOf(ringCorner(0)).distance(vectorOf(ringCorner(1)))};
  btCompoundShape ringShape_;
  std::deque<btRigidBody> bodies_;  // the ball is the last
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

}  // namespace
}  // namespace hoop

int main(int argc, char** argv) { return hoop::playShots<hoop::BulletCourt>(argc, argv); }
