// A free flight in Open Dynamics Engine. Its damping is the share of the velocity lost in each step.
#include "flight_log.hpp"
#include "ode_ball.hpp"

namespace flight {
namespace {

class OdeFlight {
 public:
  OdeFlight(double gravity, double damping, double dt) : dt_(dt) {
    dWorldSetGravity(dBodyGetWorld(ball_.body), 0, -gravity, 0);
    dBodySetLinearDamping(ball_.body, damping);
    ball_.place(kPosition, kVelocity, {});
  }

  void step() const { dWorldStep(dBodyGetWorld(ball_.body), dt_); }
  Triple position() const { return tripleOf(dBodyGetPosition(ball_.body)); }
  Triple velocity() const { return tripleOf(dBodyGetLinearVel(ball_.body)); }

 private:
  static Triple tripleOf(const dReal* v) { return {v[0], v[1], v[2]}; }

  OdeBall ball_{0.1, 1, 0.004, 0};
  double dt_;
};

}  // namespace
}  // namespace flight

int main(int argc, char** argv) { return flight::printLog<flight::OdeFlight>(argc, argv); }
