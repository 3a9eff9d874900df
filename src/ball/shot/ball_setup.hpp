#pragma once
// From a scenario's keys to the ball engine's inputs, for every kind that has a ball.

#include "ball/simulator.hpp"
#include "model/kind.hpp"
#include "model/obstacle.hpp"

namespace carom {

inline constexpr Engine kBallEngine{"ball", ball::kRevision};

// A coefficient of drag or lift, as the scenario tabulates it.
struct CoefficientTable {
  bool present = false;
  int by = -1;  // a Curve::By
  std::vector<Vec2> points{};
};

struct BallSettings {
  double radius = 0.1194;  // m
  double mass = 0.6237;    // kg
  double inertia = 2.0 / 3;
  std::optional<double> drag = 0.5;  // unset where the preset's curve applies
  std::optional<double> lift = 0.8;  // likewise
  bool buoyancy = true;
  double grip = 0;
  int preset = -1;
  CoefficientTable dragTable{};
  CoefficientTable liftTable{};
  double dragScale = 1;
  double liftScale = 1;
  double spinDecay = 0;
  double linearDamping = 0;  // 1/s
  ball::Skin skin;
};

// Adds what the air and the ball's own keys leave unused to the reasons that a kind gives.
Unused unusedKeys(const Fields& fields, const World& world, const BallSettings& ball, Unused unused = {});

void declareBall(Fields& fields, BallSettings& ball, const Unused& unused, const Declare& more = {});

// The preset's sport, or else the kind's own, in which an obstacle keeps its plain defaults.
Sport sportOf(const BallSettings& ball, std::string_view otherwise = "");

// Declares `restitution` and `friction`.
void declareSurface(Fields& fields, ball::Surface& surface, std::string_view idleBecause = "");

// Throws BadValue.
ball::Physics physicsOf(const World& world, const SimSettings& sim, const BallSettings& ball);

void addBall(const BallSettings& ball, Scenery& scenery);

// Both throw BadValue, or InputError for a bad mesh file. `rolling` is for those that have none.
void addObstacles(const std::vector<Obstacle>& obstacles, ball::Scene& scene, double rolling = 0);
void addObstacles(const std::vector<Obstacle>& obstacles, Scenery& scenery);

// Whether a ball placed here touches anything. Throws BadValue, at `path`, if it is inside something.
bool checkPlacement(ball::Simulator& simulator, const ball::Arena& arena, const Vec3& center,
                    const char* path);

}  // namespace carom
