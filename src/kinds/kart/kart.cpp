#include "kinds/kart/kart.hpp"

#include <fmt/core.h>

#include <array>
#include <tuple>

#include "kinds/kart/drive.hpp"
#include "kinds/kart/driver/pacing.hpp"
#include "kinds/kart/driver/route.hpp"
#include "kinds/kart/layout.hpp"

namespace carom::kart {
namespace {

constexpr double kDeepestStart = 1e-9;  // m; a start that only touches may round to an overlap

constexpr std::array<std::string_view, 4> kResults{"won", "rest", "unreachable", "timeout"};
constexpr std::array<std::string_view, 2> kPlayKeys{"controls", "driver"};
constexpr std::array<Column, 6> kColumns{{
    {"pickups", ColumnType::Count, "", "Pickups collected."},
    {"collisions", ColumnType::Count, "", "Times that the kart drove into an obstacle."},
    {"distance", ColumnType::Measured, "m", "Length of its path, forward and backward alike."},
    {"x", ColumnType::Measured, "m", "Its middle at the end."},
    {"y", ColumnType::Measured, "m", "Its middle at the end."},
    {"heading_deg", ColumnType::Measured, "deg", "Its heading at the end, above -180 and up to 180."},
}};
constexpr std::string_view kStarter = R"({
  "carom": 1,
  "kind": "kart",
  "obstacles": [{"name": "crate", "shape": "box", "center": [10, 0, 0.5], "size": [2, 4, 1], "yaw_deg": 20}],
  "pickups": [{"position": [20, 0]}, {"position": [20, 12]}],
  "driver": "auto"
}
)";

bool sameSolid(const Obstacle& a, const Obstacle& b) {
  const auto keys = [](const Obstacle& o) {
    return std::tie(o.name, o.shape, o.center, o.size, o.yawDeg, o.pitchDeg, o.rollDeg, o.file.content, o.up,
                    o.scale);
  };
  return keys(a) == keys(b);
}

bool sameWalls(const MazeSettings& a, const MazeSettings& b) {
  const auto keys = [](const MazeSettings& m) {
    return std::tie(m.present, m.file.content, m.cell, m.wall, m.height);
  };
  return keys(a) == keys(b);
}

class KartModel final : public Model {
 public:
  void declare(Fields& fields) override { declareParameters(fields, p_); }
  const SimSettings& sim() const override { return p_.sim; }

  void validate() override {
    if (!settingChanged) return;
    refreshScene();
    refreshKart();
    requireClearStart();
    settingChanged = false;
  }

  void run(Outcome& outcome, Recorder* recorder) override {
    validate();
    const bool isAuto = p_.driver == Parameters::kAuto;
    const std::vector<Control>& controls = isAuto ? asSeen(*this).driverControls() : p_.controls;
    DriveOptions options{.whenStill = isAuto && !asSeen(*this).route_ ? kUnreachable : kRest};

    // A drive that takes too much work must be refused before its first record, so it is recorded second.
    const Lap lap = drive(track(), p_.handling, p_.sim, controls, options);
    options.recorder = recorder;
    if (recorder != nullptr) drive(track(), p_.handling, p_.sim, controls, options);

    outcome.result = lap.result;
    outcome.time = lap.time;
    outcome.own = {static_cast<double>(lap.pickups),
                   static_cast<double>(lap.collisions),
                   lap.distance,
                   lap.pose.position.x,
                   lap.pose.position.y,
                   lap.pose.headingDeg};
  }

  void makeExplicit() override {
    validate();
    if (p_.driver != Parameters::kAuto) return;
    p_.controls = asSeen(*this).driverControls();
    if (asSeen(*this).route_) p_.driver = Parameters::kScript;  // no script ends as `unreachable`
  }

  Scenery scenery() override {
    validate();
    Scenery scenery;
    scenery.fixed.push_back({"floor", "floor", Plane{}});
    forEachSolid(p_, [&](Scenery::Part part) { scenery.fixed.push_back(std::move(part)); });
    std::size_t index = 0;
    for (const Sphere& sphere : pickupSpheres(p_))
      scenery.fixed.push_back({pickupName(index++), "pickup", sphere});
    scenery.bodies.push_back({"kart", "kart", Box{{}, p_.size / 2.0}});
    scenery.display = {.view = "top",
                       .scoreEvent = "pickup",
                       .scoreName = "pickups",
                       .pointer = "kart",
                       .topSpeed = p_.handling.maxSpeed,
                       .liveSpeed = true,
                       .hasGoal = index > 0};
    return scenery;
  }

 private:
  Track track() const { return {*scene_, pickups_, hull_, start_}; }

  void refreshScene() {
    const std::vector<Obstacle>& now = p_.obstacles;
    if (scene_ && scene_->kartHeight() == p_.size.z && sameWalls(sceneMaze_, p_.maze) &&
        std::equal(now.begin(), now.end(), sceneObstacles_.begin(), sceneObstacles_.end(), sameSolid)) {
      return;
    }
    routeIsCurrent_ = false;
    scene_.reset();
    auto scene = std::make_unique<Scene>(p_.size.z);
    forEachSolid(p_, [&](const Scenery::Part& part) { scene->add(part.name, part.shape); });
    scene->finish();
    scene_ = std::move(scene);
    sceneMaze_ = p_.maze;
    sceneObstacles_ = now;
  }

  void refreshKart() {
    Pickups pickups = Pickups::ofSpheres(pickupSpheres(p_), p_.size.z);
    if (pickups.items() != pickups_.items()) routeIsCurrent_ = false;
    pickups_ = std::move(pickups);
    const Pose start = startPose(p_);
    const Vec2 half = onFloor(p_.size) / 2.0;
    const Abilities abilities = Abilities::of(p_.handling);
    if (start != start_ || half != hull_.half || abilities != abilities_) routeIsCurrent_ = false;
    start_ = start;
    hull_.half = half;
    abilities_ = abilities;
  }

  void requireClearStart() const {
    const Placement at{start_.position, directionDeg(start_.headingDeg)};
    scene_->tree().search(Rect::around(at.position, hull_.outerRadius()), [&](std::uint32_t piece) {
      const double depth = -separation(at, hull_, scene_->footprint(piece));
      if (depth <= kDeepestStart) return;
      throw BadValue("kart.position",
                     fmt::format("[{:g}, {:g}] puts the kart {:.3g} m inside \"{}\"; it must start clear of "
                                 "every wall and obstacle",
                                 at.position.x, at.position.y, depth, scene_->nameOf(piece)));
    });
  }

  const std::vector<Control>& driverControls() {
    validate();
    if (!routeIsCurrent_) {
      route_ = planRoute(track(), abilities_);
      pacedFor_.reset();
      routeIsCurrent_ = true;
    }
    if (pacedFor_ != p_.handling) {
      paced_ = route_ ? controlsAlong(*route_, track(), p_.handling) : std::vector<Control>{};
      pacedFor_ = p_.handling;
    }
    return paced_;
  }

  Parameters p_;

  // Each of these is kept for as long as what it was made from stays the same.
  std::unique_ptr<Scene> scene_;
  MazeSettings sceneMaze_;
  std::vector<Obstacle> sceneObstacles_;
  Pickups pickups_;
  Hull hull_;
  Pose start_;
  Abilities abilities_;
  std::optional<Route> route_;
  bool routeIsCurrent_ = false;
  std::vector<Control> paced_;
  std::optional<Handling> pacedFor_;
};

}  // namespace
}  // namespace carom::kart

namespace carom {

const Kind& kartKind() {
  static const Kind kind{
      .name = "kart",
      .summary = "a kart that collects pickups in a maze or among obstacles",
      .engine = {"kart", 1},
      .results = kart::kResults,
      .madeResults = 1,
      .columns = kart::kColumns,
      .firstRelease = {.results = 4, .columns = 6},
      .playKeys = kart::kPlayKeys,
      .starter = kart::kStarter,
      .makeModel = []() -> std::unique_ptr<Model> { return std::make_unique<kart::KartModel>(); },
      .score = {.column = "time", .unit = "seconds", .race = true}};
  return kind;
}

}  // namespace carom
