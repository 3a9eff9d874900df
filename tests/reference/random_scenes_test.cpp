// The engine against the second implementation, on scenes that neither was written for.
#include <algorithm>
#include <array>

#include "catch.hpp"
#include "dice.hpp"
#include "reference/engine.hpp"

namespace plain {
namespace {

Vec anyVec(Dice& dice, double most) { return {dice.within(most), dice.within(most), dice.within(most)}; }

// A ball from a table-tennis ball's size to a basketball's, in any wind. Returns the keys of its laws.
carom::Keys drawBall(Dice& dice, Scene& scene) {
  const double drag = dice.between(0, 0.6);
  const double lift = dice.between(0, 1);
  Ball& ball = scene.ball;
  ball.radius = dice.between(0.02, 0.12);
  ball.mass = dice.between(80, 1000) * 4 / 3 * kPi * std::pow(ball.radius, 3);
  ball.inertia = dice.between(0.4, 2.0 / 3);
  ball.grip = dice.chance(0.5) ? dice.between(0, 0.5) : 0;
  ball.buoyancy = dice.chance(0.5);
  ball.drag = [drag](const Flow&) { return drag; };
  ball.lift = [lift](const Flow& flow) { return lift * flow.spinFactor; };
  if (dice.chance(0.5)) scene.wind = anyVec(dice, 5);
  return {{"ball.drag", json(drag)}, {"ball.lift", json(lift)}};
}

Solid anySolid(Dice& dice, int form) {
  const Vec center = anyVec(dice, 0.8);
  Solid solid{Capsule{center, center, dice.between(0.1, 0.5)}, dice.between(0.5, 0.95), dice.between(0, 1)};
  if (form == 1) solid.shape = Capsule{center, anyVec(dice, 1), dice.between(0.01, 0.2)};
  if (form == 2) solid.shape = Box{center, Vec{0.6, 0.6, 0.6} + anyVec(dice, 0.55), dice.within(kPi)};
  if (form == 3)
    solid.shape = Torus{center, anyVec(dice, 1), dice.between(0.2, 0.7), dice.between(0.01, 0.1)};
  return solid;
}

TEST_CASE("free flight agrees with the second implementation") {
  Dice dice(1);
  for (int trial = 0; trial < trials(100); ++trial) {
    Scene scene;
    const carom::Keys laws = drawBall(dice, scene);
    scene.maxTime = 2;
    const State start{0, {}, anyVec(dice, 20), anyVec(dice, 60)};
    const State end = play(scene, start).path.back();
    const carom::Frame last = engineRun(scene, start, laws).frames.back();
    CAPTURE(trial);
    CHECK(distance(end.position, last.position) < 1e-4);
    CHECK(distance(end.velocity, last.velocity) < 1e-4);
  }
}

TEST_CASE("an aim from a moving launcher meets its goal in the second implementation") {
  Dice dice(4);
  int thrown = 0;
  for (int trial = 0; trial < trials(40); ++trial) {
    Scene scene;
    scene.wind = {dice.within(3), dice.within(3), 0};
    const Vec carrier{dice.within(4), dice.within(4), 0};
    const Vec place{-dice.between(2, 6), 0, 0.5};
    const double topHz = dice.between(0, 15);
    const carom::Played aimed(
        R"({"kind": "ball", "goal": {"center": [0, 0, 2.5]}, "shot": {"elevation_deg": 65,
                                  "launcher": {"wheel_radius": 0.06, "efficiency": 0.8}}})",
        {{"world.wind", json(scene.wind)},
         {"shot.position", json(place)},
         {"shot.carrier_velocity", json(carrier)},
         {"shot.launcher.top_wheel_hz", json(topHz)}});
    // A hood's backspin can turn the ball back, or into loops that outlast the run.
    if (aimed.result() == "unreachable" || aimed.result() == "timeout") continue;
    ++thrown;
    scene.maxTime = aimed.outcome.time;
    const double lower = 2 * kPi * 0.06 * aimed["wheel_hz"];
    const double upper = 2 * kPi * 0.06 * topHz;
    const Vec sky{0, 0, 1};
    const Vec ahead{std::cos(aimed["azimuth_deg"] * kPi / 180), std::sin(aimed["azimuth_deg"] * kPi / 180),
                    0};
    const Vec barrel = std::cos(65 * kPi / 180) * ahead + std::sin(65 * kPi / 180) * sky;
    const State start{0, place, carrier + 0.8 * (lower + upper) / 2 * barrel,
                      (lower - upper) / (2 * scene.ball.radius) * cross(ahead, sky)};
    CAPTURE(trial, json(scene.wind), json(place), json(carrier), topHz, aimed.result());
    CHECK(norm(play(scene, start).path.back().position - Vec{0, 0, 2.5}) < 1e-4);
  }
  CHECK(thrown >= trials(40) * 3 / 4);
}

// Each bounce off a curved surface magnifies a difference, so only the first few are compared.
TEST_CASE("bounces among every shape agree with the second implementation") {
  constexpr std::size_t kCompared = 3;
  Dice dice(2);
  std::array<int, 5> hitsOnForm{};
  int scenes = 0;
  int differing = 0;
  while (scenes < trials(300)) {
    Scene scene;
    carom::Keys keys = drawBall(dice, scene);
    keys.emplace_back("sim.step", "0.01");
    for (int form = 0; form < 4; ++form) scene.solids.push_back(anySolid(dice, form));
    scene.solids.push_back({Plane{{0, 0, -1}, Vec{0, 0, 1} + anyVec(dice, 0.2)}, 0.8, dice.between(0, 1)});
    scene.maxTime = 1.5;
    const Vec place = Vec{0, 0, 1} + anyVec(dice, 1);
    const State start{0, place, anyVec(dice, 1) - dice.between(1, 6) * place, anyVec(dice, 40)};
    const auto holdsBall = [&](const Solid& solid) { return gapTo(solid, scene.ball, place) < 0.01; };
    if (std::ranges::any_of(scene.solids, holdsBall)) continue;
    ++scenes;

    const std::vector<Hit> hits = play(scene, start).hits;
    std::vector<carom::Played::Told> told = engineRun(scene, start, keys).events;
    std::erase_if(told,
                  [](const auto& event) { return event.event != "impact" && event.event != "contact"; });
    bool same = std::min(told.size(), kCompared) == std::min(hits.size(), kCompared);
    for (std::size_t i = 0; same && i < std::min(hits.size(), kCompared); ++i) {
      ++hitsOnForm.at(hits[i].solid);
      same = told[i].other == "obstacle." + std::to_string(hits[i].solid) &&
             std::abs(told[i].t - hits[i].before.t) < 1e-5 &&
             distance(hits[i].before.position, told[i].position) < 1e-5;
    }
    differing += same ? 0 : 1;
  }
  CHECK(differing <= scenes / 100);  // fixed steps can pass over a graze
  CHECK(std::ranges::min(hitsOnForm) > scenes / 10);
}

TEST_CASE("a skid and a roll on a slope agree with the second implementation") {
  Dice dice(3);
  for (int trial = 0; trial < trials(20); ++trial) {
    Scene scene;
    const carom::Keys laws = drawBall(dice, scene);
    const Vec normal = unit(Vec{0, 0, 1} + anyVec(dice, 0.2));
    scene.solids = {{Plane{{}, normal}, 0, dice.between(0.3, 0.8), dice.between(0, 0.05)}};
    scene.maxTime = 1;
    const Vec along = unit(cross(normal, anyVec(dice, 1)));
    const State start{0, (scene.ball.radius + 0.001) * normal, dice.between(1, 3) * along, anyVec(dice, 10)};
    const State end = play(scene, start).path.back();
    const carom::Frame last = engineRun(scene, start, laws).frames.back();
    CAPTURE(trial);
    CHECK(distance(end.position, last.position) < 1e-3);
    CHECK(distance(end.velocity, last.velocity) < 1e-3);
  }
}

}  // namespace
}  // namespace plain
