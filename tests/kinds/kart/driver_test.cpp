#include "catch.hpp"
#include "trial.hpp"

using namespace carom;
using namespace carom::kart;
using namespace carom::testing;

namespace {

void checkWinsCleanly(Trial& trial) {
  trial.sim = {.fps = 1, .maxTime = 3000};
  REQUIRE(trial.plan());
  const Lap lap = trial.run().lap;
  CHECK(lap.result == kWon);
  CHECK(lap.collisions == 0);
}

// A closed room, split by a wall with one door, and a pickup on the far side.
Trial roomWithDoor(double width, double depth, double yawDeg) {
  Trial trial;
  const Vec2 x = directionDeg(yawDeg);
  const Vec2 y = leftOf(x);
  trial.addRoom(16, yawDeg);
  trial.addBox((1.3 + width / 2 + 5) * y, {depth, 10}, yawDeg);
  trial.addBox((1.3 - width / 2 - 5) * y, {depth, 10}, yawDeg);
  trial.start = {-5.0 * x - 4.0 * y, 100};
  trial.pickups = {{6.0 * x - 5.0 * y, 0.5}, {-6.0 * x - 6.0 * y, 0.5}, {6.0 * x + 5.0 * y, 0.5}};
  return trial;
}

}  // namespace

TEST_CASE("the driver collects whatever a random drive could, with any kart") {
  for (int seed = 0; seed < 16; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    Trial trial;
    trial.size = dice.within({0.3, 0.3, 0.2}, {3, 2, 1.5});
    trial.asMeshes = seed % 4 == 0;
    trial.addRoom(30);
    trial.scatterBoxes(dice, 40, 15);
    trial.driveAtRandom(dice, 100);
    const Trace wander = trial.run();
    for (int i = 0; i < 4; ++i) {
      const Frame& frame = wander.frames[dice.below(static_cast<int>(wander.frames.size()))];
      trial.pickups.push_back({onFloor(frame.position), dice.between(0.05, 0.6)});
    }
    trial.handling = {dice.between(2, 20), dice.between(0, 1.9), dice.between(1, 40), dice.between(0.5, 8),
                      dice.between(15, 500)};
    checkWinsCleanly(trial);
  }
}

TEST_CASE("the driver gets through a door barely wider than the kart") {
  Trial trial = roomWithDoor(GENERATE(1.002, 1.3), GENERATE(0.01, 5.0), GENERATE(0.0, 37.0));
  checkWinsCleanly(trial);
}

TEST_CASE("the driver finds no route through a door narrower than the kart") {
  Trial trial = roomWithDoor(GENERATE(0.0, 0.8), 0.2, 37);
  CHECK_FALSE(trial.plan());
}

TEST_CASE("the driver finds no route to a pickup that is buried, or in a slot too narrow") {
  Trial trial;
  trial.addBox({8, 0}, {2, 9});
  SECTION("buried") { trial.pickups = {{{8, 0}, 0.9}}; }
  SECTION("in a slot") {
    for (const double y : {-1.47, 1.47}) trial.addBox({5, y}, {4, 2});
    trial.pickups = {{{6, 0}, 0.5}};
  }
  CHECK_FALSE(trial.plan());
}

TEST_CASE("the driver makes do with what the kart can do") {
  Trial trial = roomWithDoor(3, 1, 0);
  SECTION("no reverse") { trial.handling.maxReverse = 0; }
  SECTION("no reverse, with pickups beside a wall and in a dead end") {
    trial.handling.maxReverse = 0;
    for (const double y : {-1.2, 1.2}) trial.addBox({-6, y}, {4, 1});
    trial.pickups = {{{-7.5, 0}, 0.2}, {{-3, -7.8}, 0.2}, {{6, 5}, 0.5}};
  }
  SECTION("only reverse") { trial.handling.maxSpeed = 0; }
  SECTION("no friction") { trial.handling.friction = 0; }
  SECTION("no steering") {
    trial.handling.turnRateDeg = 0;
    trial.start = {{0, 1.3}, 0};
    trial.pickups = {{{6, 2}, 0.5}, {{-5, 1}, 0.5}};
  }
  SECTION("parked flush in a bay, facing in") {
    trial.start = {{-7, 0}, 180};
    for (const double x : {-7.5, -6.5, -5.5}) {
      for (const double y : {-1, 1}) trial.addBox({x, y}, {1, 1});
    }
  }
  SECTION("a pickup that only a corner can reach") { trial.pickups.push_back({{7.9, 7.9}, 0.05}); }
  checkWinsCleanly(trial);
}
