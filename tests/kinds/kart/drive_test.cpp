#include "base/math/trig.hpp"
#include "catch.hpp"
#include "trial.hpp"

using namespace carom;
using namespace carom::kart;
using namespace carom::testing;

namespace {

Approx exactly(double value) { return Approx(value).epsilon(0).margin(1e-9); }

Trial clutteredRoom(int seed) {
  Dice dice(seed);
  Trial trial;
  trial.asMeshes = seed % 2 == 0;
  trial.size = dice.within({0.3, 0.3, 0.2}, {3, 2, 1.5});
  trial.start.headingDeg = dice.between(-180, 180);
  trial.handling.turnRateDeg = dice.between(20, 400);
  trial.handling.bounce = dice.between(0, 0.95);
  trial.addRoom(24, dice.between(0, 90));
  trial.scatterBoxes(dice, 30, 12);
  trial.driveAtRandom(dice, 60);
  return trial;
}

}  // namespace

TEST_CASE("the closed form of a turn while accelerating matches Simpson's rule") {
  const double turnRate = GENERATE(1e-7, 0.5, 5.7, 5.8, -90.0, 700.0);
  const Motion motion({{1, 2}, 30}, 1.5, 3, turnRate);
  constexpr int kSlices = 4000;
  Vec2 sum;
  for (int i = 0; i <= kSlices; ++i) {
    const double t = 2.0 * i / kSlices;
    const double weight = i == 0 || i == kSlices ? 1 : 2 + 2 * (i % 2);
    sum += weight * (1.5 + 3 * t) * directionDeg(30 + turnRate * t);
  }
  CHECK(length(motion.poseAt(2).position - (Vec2{1, 2} + sum * (2.0 / kSlices / 3))) < 1e-10);
}

TEST_CASE("under random controls the kart never overlaps anything") {
  std::int64_t collisions = 0;
  for (int seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    const Trial trial = clutteredRoom(seed);
    const Trace trace = trial.run();
    CHECK(trial.overlaps(trace) == 0);
    CHECK(length(trace.lap.pose.position) < 17);
    collisions += trace.lap.collisions;
  }
  CHECK(collisions > 1000);
}

TEST_CASE("a kart stops only when it touches, whatever the tilt of the box") {
  for (int seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Trial trial = clutteredRoom(seed);
    trial.handling.bounce = 0;
    trial.sim.fps = 0.001;
    trial.controls = {{0, seed % 3 == 0 ? -1 : 1, {}}};
    const Trace trace = trial.run();
    const Frame& last = trace.frames.back();
    const Box body = turnedBox(last.position, trial.size + Vec3{1e-8, 1e-8, 0}, last.orientation);
    CHECK(std::any_of(trial.boxes.begin(), trial.boxes.end(),
                      [&](const Box& box) { return edgesMeet(body, box); }));
    CHECK(trial.overlaps(trace) == 0);
  }
}

TEST_CASE("the quadtree gives the same bytes as testing every obstacle") {
  for (int seed = 100; seed < 110; ++seed) {
    CAPTURE(seed);
    Trial trial = clutteredRoom(seed);
    const Trace quick = trial.run();
    trial.triesEveryPiece = true;
    const Trace thorough = trial.run();
    CHECK((quick.bytes == thorough.bytes));
    CHECK(quick.lap.pairs.boxes == thorough.lap.pairs.boxes);
    CHECK(thorough.lap.pairs.quadtree == thorough.lap.pairs.all);
    CHECK(quick.lap.pairs.quadtree < thorough.lap.pairs.quadtree / 2);
  }
}

TEST_CASE("ten minutes of pushing and steering against walls take little work") {
  Trial trial;
  trial.start.headingDeg = GENERATE(0.0, 10.0, 45.0, 89.0);
  trial.handling.bounce = GENERATE(0.0, 0.75);
  trial.controls = {{0, 1, {}}, {5, {}, GENERATE(1.0, -1.0, 1e-3, -1e-9)}};
  trial.sim.fps = 1;
  trial.addRoom(10);
  const Trace trace = trial.run();
  CHECK(trial.overlaps(trace) == 0);
  CHECK(trace.lap.pairs.touches < 200'000);
}

TEST_CASE("a turn on the spot is held back where a corner meets the wall") {
  Trial trial;
  trial.addBox({0, 1.1}, {20, 1});
  trial.controls = {{0, {}, GENERATE(1.0, -1.0)}};
  const Lap lap = trial.run().lap;
  const SinCos heading = sinCosDeg(std::abs(lap.pose.headingDeg));
  CHECK(heading.sin + 0.5 * heading.cos == exactly(0.6));
  CHECK(lap.result == kRest);
  CHECK(lap.collisions == 0);
}

TEST_CASE("steering away from a wall at speed swings the tail up to it, and no further") {
  Trial trial;
  trial.addBox({0, -1.01}, {200, 1});
  trial.controls = {{0, 1, {}}, {1, {}, 1}};
  trial.sim = {.fps = 2000, .maxTime = 3};
  const Trace trace = trial.run();
  CHECK(trial.overlaps(trace) == 0);
  CHECK(trace.lap.collisions == 0);
  CHECK(trace.lap.pose.headingDeg > 30);
  CHECK(trace.lap.pose.headingDeg < 170);
}

TEST_CASE("a corner that meets a corner does not stick") {
  Trial trial;
  trial.start.headingDeg = GENERATE(0.0, 30.0);
  trial.controls = {{0, 1, {}}};
  trial.sim.maxTime = 3;
  const Vec2 ahead = directionDeg(trial.start.headingDeg);

  SECTION("in passing, and along the seams of a wall") {
    for (int i = 0; i < 8; ++i)
      trial.addBox((3.0 + i) * ahead + leftOf(ahead), {1, 1}, trial.start.headingDeg);
    const Lap lap = trial.run().lap;
    CHECK(lap.collisions == 0);
    CHECK(lap.distance == exactly(13.5));
  }
  SECTION("point to point") {
    trial.addBox((7 + std::sqrt(0.5)) * ahead + (0.5 - 1e-10) * leftOf(ahead), {1, 1},
                 trial.start.headingDeg + 45);
    const Lap lap = trial.run().lap;
    CHECK(lap.collisions == 1);
    CHECK(dot(lap.pose.position, ahead) < 5);
  }
}

TEST_CASE("a kart with no room either way is pinned, even with a perfect bounce") {
  Trial trial;
  trial.addBox({1.5, 0}, {1, 4});
  trial.addBox({-1.5, 0}, {1, 4});
  trial.handling.bounce = 1;
  trial.controls = {{0, 1, {}}, {1, -1, 1}};
  const Lap lap = trial.run().lap;
  CHECK(lap.result == kRest);
  CHECK(lap.distance == exactly(0));
}

TEST_CASE("a turn frees a pinned kart") {
  Trial trial;
  trial.start.headingDeg = 60;
  trial.addBox({4, 0}, {1, 400});
  trial.controls = {{0, 1, {}}, {30, {}, 1}, {30.5, {}, 0}};
  trial.sim.maxTime = 29;
  const Lap pinned = trial.run().lap;
  trial.sim.maxTime = 40;
  const Trace freed = trial.run();
  CHECK(length(freed.lap.pose.position - pinned.pose.position) > 20);
  CHECK(trial.overlaps(freed) == 0);
}
