#pragma once
// From a scenario's keys to the ball engine's inputs, for every kind that has a ball.

#include "ball/simulator.hpp"
#include "model/kind.hpp"
#include "model/obstacle.hpp"

namespace carom {

inline constexpr Engine kBallEngine{"ball", ball::kRevision};

struct BallSettings {
  double radius = 0.1194;  // m
  double mass = 0.6237;    // kg
  double inertia = 2.0 / 3;
  double drag = 0.5;
  double lift = 0.8;
  bool buoyancy = true;
  double grip = 0;
};

void declareBall(Fields& fields, BallSettings& ball);

// Declares `restitution` and `friction`.
void declareSurface(Fields& fields, ball::Surface& surface);

// Throws BadValue.
ball::Physics physicsOf(const World& world, const SimSettings& sim, const BallSettings& ball);

void addObstacles(const std::vector<Obstacle>& obstacles, ball::Scene& scene);
void addObstacles(const std::vector<Obstacle>& obstacles, Scenery& scenery);
void addBall(const BallSettings& ball, Scenery& scenery);

// Whether a ball placed here touches anything. Throws BadValue, at `path`, if it is inside something.
bool checkPlacement(ball::Simulator& simulator, const ball::Scene& scene, const Vec3& center,
                    const char* path);

}  // namespace carom
