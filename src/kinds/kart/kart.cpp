#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "kinds/kart/drive.hpp"
#include "kinds/kart/driver/best_first.hpp"
#include "kinds/kart/driver/goals.hpp"
#include "kinds/kart/driver/route.hpp"
#include "kinds/kart/layout.hpp"
#include "kinds/kinds.hpp"

namespace carom::kart {
namespace {

constexpr double kDeepestStart = 1e-9;  // m; a start that only touches may round to an overlap

constexpr std::array<std::string_view, 4> kResults{"won", "rest", "unreachable", "timeout"};
constexpr std::array<Column, 8> kColumns{{
    {"pickups", ColumnType::Count, "", "Pickups collected."},
    {"collisions", ColumnType::Count, "", "Times that the kart drove into an obstacle."},
    {"distance", ColumnType::Measured, "m", "Length of its path, forward and backward alike."},
    {"x", ColumnType::Measured, "m", "Its middle at the end."},
    {"y", ColumnType::Measured, "m", "Its middle at the end."},
    {"heading_deg", ColumnType::Measured, "deg", "Its heading at the end, above -180 and up to 180."},
    {"laps", ColumnType::Count, "", "Times that it crossed all the gates."},
    {"best_lap", ColumnType::Measured, "s", "The shortest whole lap. The first is timed from the start."},
}};
constexpr std::string_view kStarter = R"({
  "carom": 1,
  "kind": "kart",
  "obstacles": [{"name": "crate", "shape": "box", "center": [10, 0, 0.5], "size": [2, 4, 1], "yaw_deg": 20}],
  "pickups": [{"position": [20, 0]}, {"position": [20, 12]}],
  "driver": "auto"
}
)";

// What the driver has planned.
struct Planned {
  bool hasRoute = false;
  std::vector<Control> controls;
};

class KartModel final : public Model {
 public:
  void declare(Fields& fields) override { declareParameters(fields, p_); }
  const SimSettings& sim() const override { return p_.sim; }

  void validate() override {
    const std::uint64_t edition = variation.edition({Part::Physics});
    if (built_ == edition) return;
    refreshScene();
    pickups_ = Pickups::ofSpheres(pickupSpheres(p_), p_.size.z);
    start_ = startPose(p_);
    hull_.half = onFloor(p_.size) / 2.0;
    checkGoals();
    requireClearStart();
    built_ = edition;
  }

  bool hasErrors() const override {
    return std::ranges::any_of(p_.sensors, [](const Sensor& s) { return s.noise > 0; });
  }

  std::size_t sensorCount() const override { return p_.sensors.size(); }

  void run(Outcome& outcome, Recorder* recorder) override {
    validate();
    const bool isAuto = !controller && p_.driver != Parameters::kScript;
    const Planned* planned = isAuto ? &asSeen(*this).driverPlan() : nullptr;
    const std::vector<Control>& controls = controller ? answers_ : planned ? planned->controls : p_.controls;
    Sensors sensors(p_.sensors, scene_, hull_, p_.sim.controlHz, sensorSeed());
    const Result whenStill = planned && !planned->hasRoute ? kUnreachable : kRest;

    // A drive that takes too much work must be refused before its first record, so it is recorded second.
    answers_.clear();
    Lap lap = drive(track(), p_.handling, p_.sim, controls, {nullptr, whenStill, &sensors, controller});
    answers_ = std::move(lap.answers);
    if (recorder != nullptr) drive(track(), p_.handling, p_.sim, controls, {recorder, whenStill, &sensors});

    outcome.result = lap.result;
    outcome.time = lap.time;
    outcome.own = {static_cast<double>(lap.pickups),
                   static_cast<double>(lap.collisions),
                   lap.distance,
                   lap.pose.position.x,
                   lap.pose.position.y,
                   lap.pose.headingDeg,
                   static_cast<double>(lap.laps),
                   lap.bestLap};
  }

  void makeExplicit() override {
    validate();
    if (controller) {
      Outcome outcome;
      run(outcome, nullptr);
      p_.controls = answers_;
      p_.driver = Parameters::kScript;
    } else if (p_.driver != Parameters::kScript) {
      const Planned& planned = asSeen(*this).driverPlan();
      p_.controls = planned.controls;
      if (planned.hasRoute) p_.driver = Parameters::kScript;  // no script ends as `unreachable`
    }
    if (hasErrors()) seed = sensorSeed();
  }

  bool hasGoal() const override { return p_.maze.present || !p_.pickups.empty() || !p_.gates.empty(); }

  Scenery scenery() override {
    validate();
    Scenery scenery;
    scenery.fixed.push_back({"floor", "floor", Plane{}});
    forEachSolid(p_, [&](Scenery::Part part) { scenery.fixed.push_back(std::move(part)); });
    std::size_t index = 0;
    for (const Sphere& sphere : pickupSpheres(p_))
      scenery.fixed.push_back({pickupName(index++), "pickup", sphere});
    for (std::size_t i = 0; i < p_.gates.size(); ++i) {
      const double radius = hull_.innerRadius() / 8;
      scenery.fixed.push_back(
          {gateName(i), "gate", Capsule{{p_.gates[i].from, 0}, {p_.gates[i].to, 0}, radius}});
    }
    const bool isRace = index == 0 && !p_.gates.empty();
    scenery.bodies.push_back({"kart", "kart", Box{{}, p_.size / 2.0}});
    scenery.display = {.view = "top",
                       .scoreEvent = isRace ? "gate" : "pickup",
                       .scoreName = isRace ? "gates" : "pickups",
                       .pointer = "kart",
                       .topSpeed = p_.handling.maxSpeed,
                       .liveSpeed = true,
                       .hasGoal = index > 0 || isRace};
    return scenery;
  }

 private:
  Track track() const { return {scene_, pickups_, hull_, start_, p_.gates, p_.laps}; }

  // Each run has a seed of its own, and the first has the scenario's. A run that is written out as a scenario
  // thus only needs that seed to draw the same errors.
  std::uint64_t sensorSeed() const {
    if (!draw || (draw->row == 0 && draw->sample == 0)) return seed;
    return mixed(mixed(mixed(seed, 1) ^ draw->sample, 2), draw->row);
  }

  void checkGoals() const {
    for (std::size_t i = 0; i < p_.gates.size(); ++i) {
      if (length(p_.gates[i].to - p_.gates[i].from) >= kLength.min) continue;
      throw BadValue(fmt::format("gates.{}.to", i),
                     "is where the gate begins; from and to must be its two ends");
    }
    if (p_.laps > 1 && p_.gates.size() == 1) {
      throw BadValue("laps", fmt::format("is {}, but one gate does not mark out a lap; add gates round the "
                                         "circuit, and list the finish line last",
                                         p_.laps));
    }
    if (p_.driver == Parameters::kShortest && pickups_.items.size() > kMostOrdered) {
      throw BadValue("driver",
                     fmt::format("is shortest, which orders at most {} pickups, but there are {}; use auto",
                                 kMostOrdered, pickups_.items.size()));
    }
  }

  void refreshScene() {
    const std::uint64_t edition = variation.edition({Part::Physics, Part::Placement});
    if (sceneBuilt_ == edition) return;
    scene_ = Scene(p_.size.z);
    forEachSolid(p_, [&](const Scenery::Part& part) { scene_.add(part.name, part.shape); });
    scene_.finish();
    sceneBuilt_ = edition;
  }

  void requireClearStart() const {
    const Placement at = start_.placement();
    scene_.tree.search(Rect::around(at.position, hull_.outerRadius()), [&](std::uint32_t piece) {
      const double depth = -separation(at, hull_, scene_.footprint(piece));
      if (depth <= kDeepestStart) return;
      throw BadValue("kart.position",
                     fmt::format("[{:g}, {:g}] puts the kart {:.3g} m inside \"{}\"; it must start clear of "
                                 "every wall and obstacle",
                                 at.position.x, at.position.y, depth, scene_.nameOf(piece)));
    });
  }

  Planned planDrive() {
    const bool shortest = p_.driver == Parameters::kShortest;
    if (p_.handling.steering == Handling::kBicycle || !p_.gates.empty()) {
      const auto moves = planArcs(track(), p_.handling, shortest, p_.sim.maxTime);
      return moves ? Planned{true, controlsAlong(*moves, p_.handling)} : Planned{};
    }
    const std::pair asked(built_, Abilities::of(p_.handling));
    if (routedFor_ != asked) route_ = planRoute(track(), asked.second, shortest);
    routedFor_ = asked;
    return route_ ? Planned{true, controlsAlong(*route_, track(), p_.handling)} : Planned{};
  }

  const Planned& driverPlan() {
    validate();
    if (planBuilt_ != variation.edition())
      planned_ = variation.shared(variation.keyOf({}), [this] { return planDrive(); });
    planBuilt_ = variation.edition();
    return *planned_;
  }

  Parameters p_;

  // Each edition is that of what follows it.
  std::uint64_t sceneBuilt_ = 0;
  Scene scene_{0};
  std::uint64_t built_ = 0;
  Pickups pickups_;
  Hull hull_;
  Pose start_;
  std::pair<std::uint64_t, Abilities> routedFor_;
  std::optional<Route> route_;
  std::uint64_t planBuilt_ = 0;
  std::shared_ptr<const Planned> planned_;

  std::vector<Control> answers_;  // the controller's, in the last run
};

}  // namespace
}  // namespace carom::kart

namespace carom {

const Kind& kartKind() {
  static const Kind kind{
      .name = "kart",
      .summary = "a kart that collects pickups or laps a circuit, in a maze or among obstacles",
      .engine = {"kart", 2},
      .results = kart::kResults,
      .madeResults = 1,
      .columns = kart::kColumns,
      .starter = kart::kStarter,
      .makeModel = []() -> std::unique_ptr<Model> { return std::make_unique<kart::KartModel>(); },
      .mainColumns = {"pickups", "laps", "best_lap", "collisions", "distance"},
      .score = {.column = "time", .unit = "seconds", .race = true},
      .takesController = true};
  return kind;
}

}  // namespace carom
