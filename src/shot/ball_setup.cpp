#include "shot/ball_setup.hpp"

#include <fmt/core.h>

#include "math/trig.hpp"

namespace carom {

void declareBall(Fields& fields, BallSettings& ball) {
  fields.group("ball", "The ball: a rigid sphere.", [&](Fields& f) {
    f.number("radius", ball.radius, {"m", 0.001, 10}, "Its radius.");
    f.number("mass", ball.mass, {"kg", 1e-6, 1e6}, "Its mass.");
    f.number("inertia", ball.inertia, {"", 0.01, 1}, "k in I = k m r^2: 0.4 if solid, 2/3 if hollow.");
    f.number("drag", ball.drag, {"", 0, 10}, "Drag coefficient.");
    f.number("lift", ball.lift, {"", 0, 10}, "Lift coefficient, for each unit of spin speed over air speed.");
    f.value("buoyancy", ball.buoyancy, "Whether the air that it displaces lightens it.");
    f.number("grip", ball.grip, kFraction,
             "Share of the slip that a bounce reverses, where friction allows.");
  });
}

void declareSurface(Fields& fields, ball::Surface& surface) {
  fields.number("restitution", surface.restitution, kFraction,
                "Share of the closing speed that a bounce keeps.");
  fields.number("friction", surface.friction, kFriction, "Coulomb friction coefficient.");
}

ball::Physics physicsOf(const World& world, const SimSettings& sim, const BallSettings& ball) {
  constexpr double kMostDisplaced = 1000;  // ball masses
  const double area = kPi * square(ball.radius);
  const double displaced = world.airDensity * (4.0 / 3 * area * ball.radius);
  if (displaced > kMostDisplaced * ball.mass) {
    throw BadValue("ball.mass",
                   fmt::format("is {} kg, but a ball of this size displaces {:.4g} kg of air; at least "
                               "1/{} of that is allowed",
                               ball.mass, displaced, kMostDisplaced));
  }
  const double k = world.airDensity * area / (2 * ball.mass);
  ball::Physics physics;
  physics.air = {ball.buoyancy ? world.gravity * (1 - displaced / ball.mass) : world.gravity, k * ball.drag,
                 k * ball.lift * ball.radius, world.wind, world.wind != Vec3{}};
  physics.radius = ball.radius;
  physics.inertia = ball.inertia;
  physics.grip = ball.grip;
  physics.restSpeed = sim.restSpeed;
  physics.euler = sim.integrator == SimSettings::kEuler;
  physics.flightStep = sim.step.value_or(physics.euler ? 1.0 / 240 : 1.0 / 12);
  physics.longestStep = sim.step.value_or(4);
  return physics;
}

void addObstacles(const std::vector<Obstacle>& obstacles, ball::Scene& scene) {
  for (std::size_t i = 0; i < obstacles.size(); ++i) {
    const Obstacle& obstacle = obstacles[i];
    const int surface = scene.addSurface(
        {obstacleName(obstacle, i), obstacle.restitution, obstacle.friction, obstacle.rolling});
    if (obstacle.shape == Obstacle::kMesh) {
      scene.addMesh(obstacleMesh(obstacle, i), surface);
    } else {
      scene.add(solidOf(obstacleShape(obstacle, i)), surface);
    }
  }
}

void addObstacles(const std::vector<Obstacle>& obstacles, Scenery& scenery) {
  for (std::size_t i = 0; i < obstacles.size(); ++i) {
    scenery.fixed.push_back({obstacleName(obstacles[i], i), "obstacle", obstacleShape(obstacles[i], i)});
  }
}

void addBall(const BallSettings& ball, Scenery& scenery) {
  scenery.bodies.push_back({"ball", "ball", Sphere{{}, ball.radius}});
}

bool checkPlacement(ball::Simulator& simulator, const ball::Scene& scene, const Vec3& center,
                    const char* path) {
  const ball::Touches& touches = simulator.contact().touchesAt(center);
  if (!touches.empty() && touches[0].gap < -ball::kHeldGap) {
    throw BadValue(
        path,
        fmt::format("puts the ball's centre at [{:.9g}, {:.9g}, {:.9g}], where the ball is {:.3g} m inside "
                    "\"{}\"; it may touch a surface, but not overlap one",
                    center.x, center.y, center.z, -touches[0].gap, scene.surface(touches[0].surface).name));
  }
  return !touches.empty();
}

}  // namespace carom
