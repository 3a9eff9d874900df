#pragma once

#include "ball/flight.hpp"

namespace carom::ball {

// One step of a ball that rolls or skids on a single flat face. Without air, and on the level or straight
// along the fall line, the motion is a parabola and the step is exact however long it is.
class PlanarContact {
 public:
  PlanarContact(const Physics& physics, const Surface& surface, const Vec3& normal, const State& state);

  // False if the face's push may end within the step.
  bool isPressed() const { return pressed_; }

  // Its horizon ends where the skid does, or where the ball has slowed to rest.
  PathBound<Vec3> path() const {
    return {position_, start_.velocity, startRate_.velocity, spread_, horizon_, physics_.radius};
  }

  State after(double h) const;  // all but its time

 private:
  // Friction while it skids, and resistance while it rolls, has a fixed size and opposes one vector: the
  // slip, or the velocity. That vector x follows x' = drive - brake x / |x|.
  struct Motion {
    Vec3 velocity;  // m/s
    Vec3 slip;      // m/s
  };
  struct Load {
    Vec3 along;     // m/s², of gravity and the air, along the face
    double normal;  // m/s², into it
  };

  Vec3 spinOf(const Motion& motion) const;
  Load loadAt(const Motion& motion) const;
  Motion rateAt(const Motion& motion) const;
  Motion rateUnder(const Load& load, const Vec3& direction) const;
  double chooseDirection(const Vec3& x, double size, const Vec3& drive, double push, double brake,
                         double floor);

  const Physics& physics_;
  const Surface& surface_;
  Vec3 position_;  // m
  Vec3 normal_;
  Vec3 twirl_;  // rad/s, the spin about the normal, which nothing changes
  Motion start_;
  bool airless_;
  Load load_;  // at the start
  Motion startRate_;
  bool rolling_ = false;
  bool pressed_ = false;
  bool straight_ = false;  // x keeps to `direction_` throughout
  Vec3 direction_;
  double spread_ = 0;   // m/s²
  double horizon_ = 0;  // s
};

}  // namespace carom::ball
