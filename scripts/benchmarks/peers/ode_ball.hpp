#pragma once
// One ball among fixed shapes in Open Dynamics Engine, set up to be as fast and as right as it can be.

#include <ode/ode.h>

#include <array>

class OdeBall {
 public:
  using Triple = std::array<double, 3>;

  // The data of a fixed shape points to one of these. Only its deepest contact counts in each step.
  struct Surface {
    double restitution;
    double friction;
    dContactGeom deepest{};
  };

  OdeBall(double radius, double mass, double inertia, double gravity) {
    dInitODE2(0);
    dAllocateODEDataForThread(dAllocateMaskAll);
    world_ = dWorldCreate();
    dWorldSetGravity(world_, 0, 0, -gravity);
    dWorldSetCFM(world_, 1e-8);
    dWorldSetContactMaxCorrectingVel(world_, 0.05);  // so that pushing out adds no bounce
    contacts_ = dJointGroupCreate(0);
    space = dSimpleSpaceCreate(nullptr);
    body = dBodyCreate(world_);
    dMass sphere;
    dMassSetParameters(&sphere, mass, 0, 0, 0, inertia, inertia, inertia, 0, 0, 0);
    dBodySetMass(body, &sphere);
    dBodySetGyroscopicMode(body, 0);
    ball_ = dCreateSphere(nullptr, radius);
    dGeomSetBody(ball_, body);
  }

  void place(const Triple& position, const Triple& velocity, const Triple& spin) const {
    dBodySetPosition(body, position[0], position[1], position[2]);
    dBodySetLinearVel(body, velocity[0], velocity[1], velocity[2]);
    dBodySetAngularVel(body, spin[0], spin[1], spin[2]);
  }

  // Returns the ball's new position.
  Triple step(std::array<Surface, 2>& surfaces, double dt) {
    for (Surface& surface : surfaces) surface.deepest.depth = -1;
    dSpaceCollide2(ball_, reinterpret_cast<dGeomID>(space), ball_, collide);
    bool touching = false;
    for (const Surface& surface : surfaces) {
      if (surface.deepest.depth < 0) continue;
      addContact(surface);
      touching = true;
    }
    dWorldStep(world_, dt);
    if (touching) dJointGroupEmpty(contacts_);
    const dReal* position = dBodyGetPosition(body);
    return {position[0], position[1], position[2]};
  }

  dSpaceID space;
  dBodyID body;

 private:
  static void collide(void* data, dGeomID first, dGeomID second) {
    auto* const ball = static_cast<dGeomID>(data);
    dGeomID other = first == ball ? second : first;
    if (dGeomIsSpace(other) != 0) return dSpaceCollide2(ball, other, data, collide);
    dContactGeom& deepest = static_cast<Surface*>(dGeomGetData(other))->deepest;
    dContactGeom found;
    if (dCollide(ball, other, 1, &found, sizeof found) != 0 && found.depth > deepest.depth) deepest = found;
  }

  void addContact(const Surface& surface) {
    dContact contact{};
    contact.geom = surface.deepest;
    contact.surface.mode = dContactBounce | dContactApprox1;
    contact.surface.mu = surface.friction;
    contact.surface.bounce = surface.restitution;
    contact.surface.bounce_vel = 0.2;
    // Friction is a pyramid, which is right only along its axes; so one of them follows the slip.
    const dReal* point = contact.geom.pos;
    dReal* slip = contact.fdir1;
    dBodyGetPointVel(body, point[0], point[1], point[2], slip);
    dAddScaledVectors3(slip, slip, contact.geom.normal, 1, -dCalcVectorDot3(slip, contact.geom.normal));
    if (const double speed = dCalcVectorLength3(slip); speed > 1e-6) {
      dScaleVector3(slip, 1 / speed);
      contact.surface.mode |= dContactFDir1;
    }
    dJointAttach(dJointCreateContact(world_, contacts_, &contact), body, nullptr);
  }

  dWorldID world_;
  dJointGroupID contacts_;
  dGeomID ball_;
};
