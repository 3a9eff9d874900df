#include "ball/shot/ball_setup.hpp"

#include <fmt/core.h>

#include <array>
#include <memory>

#include "ball/air/presets.hpp"
#include "base/math/trig.hpp"

namespace carom {
namespace {

constexpr double kRoomTemperatureC = 20;

void applyPreset(BallSettings& ball) {
  const ball::Preset& preset = ball::presetAt(ball.preset);
  ball.radius = preset.radius;
  ball.mass = preset.mass;
  ball.inertia = preset.inertia;
  ball.drag = preset.dragCurve != nullptr ? std::nullopt : std::optional(preset.drag);
  ball.lift = preset.liftCurve != nullptr ? std::nullopt : std::optional(preset.lift);
  ball.spinDecay = preset.spinDecay;
  ball.skin = preset.skin;
}

void declareTable(Fields& fields, std::string_view key, CoefficientTable& table, double least,
                  std::string_view meaning) {
  static constexpr std::array<std::string_view, 3> kVariables{"spin_factor", "speed", "reynolds"};
  constexpr std::size_t kMostPoints = 10'000;
  fields.optionalGroup(key, table.present, meaning, [&](Fields& f) {
    f.word("by", table.by, kVariables,
           "What x is: spin speed over air speed, air speed, or the Reynolds number.");
    const bool bySpeed = table.by == static_cast<int>(ball::Curve::By::Speed);
    f.curve("points", {&table.points, {bySpeed ? "m/s" : "", 0, 1e12}, kMostPoints}, {"", least, 1000},
            "The coefficient at each x. It is straight between them, and level beyond the ends.");
  });
}

std::shared_ptr<const ball::CurveTable> curveOf(const CoefficientTable& table, const char* path) {
  if (!table.present) return nullptr;
  const std::vector<Vec2>& points = table.points;
  if (table.by < 0) throw BadValue(path, R"(needs "by": one of spin_factor, speed, reynolds)");
  if (points.empty())
    throw BadValue(path, R"(needs "points": a list of [x, C], or the name of a table file)");
  for (std::size_t i = 1; i < points.size(); ++i) {  // a sweep or noise may have moved them
    if (points[i].x > points[i - 1].x) continue;
    throw BadValue(fmt::format("{}.points.{}.0", path, i),
                   fmt::format("is {}; it must be above the x before it, {}", points[i].x, points[i - 1].x));
  }
  return std::make_shared<const ball::CurveTable>(static_cast<ball::Curve::By>(table.by), points);
}

constexpr std::string_view kVacuum = "world.air_density is 0";

bool isVacuum(const Fields& f, const World& world) {
  return world.airDensity && f.staysZero(*world.airDensity);
}

bool hasNoLaw(const Fields& f, const CoefficientTable& table, const std::optional<double>& constant) {
  return !table.present && constant && f.staysZero(*constant);
}

// Sets all of the air but its gravity.
void setAir(const World& world, const BallSettings& ball, double density, ball::Physics& physics) {
  ball::Air& air = physics.air;
  physics.dragTable = curveOf(ball.dragTable, "ball.drag_table");
  physics.liftTable = curveOf(ball.liftTable, "ball.lift_table");
  air.dragCurve = physics.dragTable.get();
  air.liftCurve = physics.liftTable.get();
  if (air.dragCurve == nullptr && !ball.drag) {
    air.dragCurve = ball::presetAt(ball.preset).dragCurve;
    air.spinDrag = ball::presetAt(ball.preset).spinDrag;
  }
  if (air.liftCurve == nullptr && !ball.lift) air.liftCurve = ball::presetAt(ball.preset).liftCurve;
  const double k = density * (kPi * square(ball.radius)) / (2 * ball.mass);
  air.drag = (air.dragCurve != nullptr ? k : k * ball.drag.value_or(0)) * ball.dragScale;
  air.lift = (air.liftCurve != nullptr ? k : k * ball.lift.value_or(0) * ball.radius) * ball.liftScale;
  air.wind = world.wind;
  air.decay = ball.spinDecay / ball.radius;
  air.damping = ball.linearDamping;
  air.radius = ball.radius;
  if (physics.dragTable || physics.liftTable)
    air.reynolds =
        2 * ball.radius * density / ball::airViscosity(world.temperatureC.value_or(kRoomTemperatureC));
  settleForm(air);
}

}  // namespace

Unused unusedKeys(const Fields& f, const World& world, const BallSettings& ball, Unused unused) {
  const bool drags = !hasNoLaw(f, ball.dragTable, ball.drag) && !f.staysZero(ball.dragScale);
  const bool lifts =
      !hasNoLaw(f, ball.liftTable, ball.lift) && !f.staysZero(ball.liftScale) && unused.spin.empty();
  const std::string_view noForce = isVacuum(f, world) ? kVacuum
                                   : drags || lifts   ? ""
                                                      : "the ball has neither drag nor lift";
  if (isVacuum(f, world) || !ball.buoyancy) unused.air = noForce;
  if (f.staysZero(ball.spinDecay)) unused.wind = noForce;
  for (const CoefficientTable* table : {&ball.dragTable, &ball.liftTable})
    unused.viscosity &= !table->present || table->by != static_cast<int>(ball::Curve::By::Reynolds);
  return unused;
}

void declareBall(Fields& fields, BallSettings& ball, const Unused& unused, const Declare& more) {
  const std::string_view vacuum = unused.air == kVacuum ? kVacuum : "";
  const auto ofDrag = [&](Fields& f) -> Fields& {
    return f.as(KeyRole::Drag).idle(vacuum).idleIf(f.staysZero(ball.dragScale), "ball.drag_scale is 0");
  };
  const auto ofLift = [&](Fields& f) -> Fields& {
    return f.as(KeyRole::Lift)
        .idle(vacuum)
        .idle(unused.spin)
        .idleIf(f.staysZero(ball.liftScale), "ball.lift_scale is 0");
  };
  fields.of(Part::Physics).idle(unused.flight).group("ball", "The ball: a rigid sphere.", [&](Fields& f) {
    if (f.word("preset", ball.preset, ball::kPresetNames,
               "Sets the defaults of size, mass, inertia, the air's laws and spin decay."))
      applyPreset(ball);
    f.number("radius", ball.radius, {"m", 0.001, 10}, "Its radius.");
    f.idle(unused.air).as(KeyRole::Mass).number("mass", ball.mass, {"kg", 1e-6, 1e6}, "Its mass.");
    f.idle(unused.contact)
        .number("inertia", ball.inertia, {"", 0.01, 1}, "k in I = k m r^2: 0.4 if solid, 2/3 if hollow.");
    declareTable(ofDrag(f), "drag_table", ball.dragTable, 0,
                 "The drag coefficient as a table. It overrides drag.");
    declareTable(ofLift(f), "lift_table", ball.liftTable, -1000,
                 "The lift coefficient as a table. It overrides lift.");
    if (f.offers(!ball.dragTable.present, "ball.drag_table overrides it"))
      ofDrag(f).number("drag", ball.drag, {"", 0, 10}, "Drag coefficient.");
    if (f.offers(!ball.liftTable.present, "ball.lift_table overrides it"))
      ofLift(f).number("lift", ball.lift, {"", 0, 10},
                       "Lift coefficient, for each unit of spin speed over air speed.");
    ofDrag(f).idleIf(hasNoLaw(f, ball.dragTable, ball.drag), "ball.drag is 0");
    f.number("drag_scale", ball.dragScale, {"", 0, 100}, "Multiplies whichever law of drag is in force.");
    ofLift(f).idleIf(hasNoLaw(f, ball.liftTable, ball.lift), "ball.lift is 0");
    f.number("lift_scale", ball.liftScale, {"", 0, 100}, "Multiplies whichever law of lift is in force.");
    f.idle(unused.spin)
        .number("spin_decay", ball.spinDecay, {"", 0, 1},
                "The share of its spin that it loses while it flies one radius through the air.");
    f.number("linear_damping", ball.linearDamping, {"1/s", 0, 1000},
             "Slows it by this times its velocity, as game engines do.");
    f.idle(vacuum).value("buoyancy", ball.buoyancy, "Whether the air that it displaces lightens it.");
    f.idle(unused.contact)
        .number("grip", ball.grip, kFraction,
                "Share of the slip that a bounce reverses, where friction allows.");
    if (more) more(f);
  });
}

Sport sportOf(const BallSettings& ball, std::string_view otherwise) {
  return ball.preset < 0 ? Sport{otherwise} : Sport{ball::kPresetNames[ball.preset], true};
}

void declareSurface(Fields& fields, ball::Surface& surface, std::string_view idleBecause) {
  fields.idle(idleBecause)
      .number("restitution", surface.restitution, kFraction,
              "Share of the closing speed that a bounce keeps.");
  fields.idle(idleBecause)
      .as(KeyRole::Friction)
      .number("friction", surface.friction, kFriction, "Coulomb friction coefficient.");
}

ball::Physics physicsOf(const World& world, const SimSettings& sim, const BallSettings& ball) {
  constexpr double kMostDisplaced = 1000;  // ball masses
  const double area = kPi * square(ball.radius);
  const double density = world.airDensity ? *world.airDensity
                                          : ball::airDensity(world.altitude.value_or(0),
                                                             world.temperatureC.value_or(kRoomTemperatureC),
                                                             world.humidity.value_or(0));
  const double displaced = density * (4.0 / 3 * area * ball.radius);
  if (displaced > kMostDisplaced * ball.mass) {
    throw BadValue("ball.mass",
                   fmt::format("is {} kg, but a ball of this size displaces {:.4g} kg of air; at least "
                               "1/{} of that is allowed",
                               ball.mass, displaced, kMostDisplaced));
  }
  ball::Physics physics;
  physics.air.gravity = ball.buoyancy ? world.gravity * (1 - displaced / ball.mass) : world.gravity;
  setAir(world, ball, density, physics);
  physics.radius = ball.radius;
  physics.inertia = ball.inertia;
  physics.grip = ball.grip;
  physics.restSpeed = sim.restSpeed;
  physics.integrator = static_cast<ball::Integrator>(sim.integrator);
  physics.longestStep = sim.step.value_or(ball::kLongestArc);
  physics.flightStep =
      sim.step.value_or(std::array{ball::kLongestArc, 1.0 / 12, 1.0 / 240, 1.0 / 240}[sim.integrator]);
  const ball::Air& air = physics.air;
  if ((air.dragCurve != nullptr || air.liftCurve != nullptr) && !physics.dragTable && !physics.liftTable)
    physics.tolerance = air.tabled ? ball::kCorneredArcError : ball::kPresetArcError;
  return physics;
}

void addBall(const BallSettings& ball, Scenery& scenery) {
  scenery.bodies.push_back({"ball", "ball", Sphere{{}, ball.radius}});
}

bool checkPlacement(ball::Simulator& simulator, const ball::Arena& arena, const Vec3& center,
                    const char* path) {
  const ball::Touches& touches = simulator.contact().touchesAt(arena, center);
  if (!touches.empty() && touches[0].gap < -ball::kHeldGap) {
    throw BadValue(
        path,
        fmt::format("puts the ball's centre at [{:.9g}, {:.9g}, {:.9g}], where the ball is {:.3g} m inside "
                    "\"{}\"; it may touch a surface, but not overlap one",
                    center.x, center.y, center.z, -touches[0].gap,
                    arena.scene->surface(touches[0].surface).name));
  }
  return !touches.empty();
}

}  // namespace carom
