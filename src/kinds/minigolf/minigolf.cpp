#include "kinds/minigolf/minigolf.hpp"

#include "ball/trace.hpp"
#include "kinds/minigolf/hole.hpp"
#include "shot/launch.hpp"

namespace carom {
namespace minigolf {
namespace {

enum Result { kHoled, kRest, kOut, kTimeout, kCrushed };
constexpr std::array<std::string_view, 5> kResults{"holed", "rest", "out", "timeout", "crushed"};

constexpr std::array<Column, 7> kColumns{{
    {"strokes", ColumnType::Count, "", "Strokes played."},
    {"par", ColumnType::Count, "", "The hole's par, if it has one."},
    {"distance", ColumnType::Measured, "m",
     "From under the ball to the cup's centre, at the end; 0 if holed."},
    {"wall_hits", ColumnType::Count, "", "Touches of walls."},
    {"x", ColumnType::Measured, "m", "Its centre at the end."},
    {"y", ColumnType::Measured, "m", "Its centre at the end."},
    {"z", ColumnType::Measured, "m", "Its centre at the end."},
}};

// What a round's rules count. Touching the cup's bottom or a hazard ends it.
class Round final : public ball::Referee {
 public:
  Round(const Hole& hole, const ball::Scene& scene) : hole_(hole), scene_(scene) {}

  bool hit(const ball::Shot& shot, int surface, const Vec3& /*normal*/) override {
    wallHits += surface == hole_.wallSurface ? 1 : 0;
    if (surface != hole_.bottomSurface) return rolledOnto(shot, surface);
    if (shot.trace != nullptr) shot.trace->event("score", shot.state, "cup");
    return true;
  }

  bool rolledOnto(const ball::Shot& /*shot*/, int surface) override {
    return inHazard = scene_.surface(surface).hazard;
  }

  void onPatch(const ball::Shot& shot, int tile) override {
    if (tile != tile_ && tile_ >= 0 && shot.trace != nullptr) shot.trace->event("tile", shot.state, "green");
    tile_ = tile;
  }

  int wallHits = 0;
  bool inHazard = false;

 private:
  const Hole& hole_;
  const ball::Scene& scene_;
  int tile_ = -1;
};

Result resultOf(ball::Ending ending, const Round& round) {
  if (ending == ball::Ending::Called) return round.inHazard ? kOut : kHoled;
  if (ending == ball::Ending::Crushed) return kCrushed;
  return ending == ball::Ending::Rest ? kRest : ending == ball::Ending::Height ? kOut : kTimeout;
}

class MinigolfModel final : public Model {
 public:
  void declare(Fields& fields) override { minigolf::declare(fields, settings_); }
  const SimSettings& sim() const override { return settings_.sim; }

  void validate() override {
    if (settings_.strokes.empty()) throw BadValue("strokes", "is empty; at least one stroke is needed");
    if (!settingChanged) return;
    hole_ = buildHole(settings_, arena_);
    checkTee();
    settingChanged = false;
  }

  void run(Outcome& outcome, Recorder* recorder) override {
    validate();
    if (seen) seen->validate();
    turnsDeg_.clear();
    Round round(hole_, arena_.scene);
    std::optional<ball::Trace> trace;
    if (recorder != nullptr) trace.emplace(arena_.physics, arena_.scene, *recorder, settings_.sim.fps);
    ball::Shot shot{{0, hole_.start}, 0, &round, trace ? &*trace : nullptr};
    int played = 0;
    for (const Stroke& stroke : settings_.strokes) {
      if (stroke.wait > 0) {
        simulator_.wait(shot, stroke.wait);
        if (shot.ending != ball::Ending::None) break;
      }
      ++played;
      strike(stroke, shot);
      simulator_.play(shot);
      if (shot.ending != ball::Ending::Rest) break;
    }
    if (trace) trace->finish(shot.state);

    const Vec3& end = shot.state.position;
    const Ring& lip = hole_.lip;
    outcome.result = resultOf(shot.ending, round);
    outcome.time = shot.state.t;
    const double distance =
        outcome.result == kHoled ? 0 : length(end - settings_.ball.radius * lip.axes.z - lip.center);
    const std::optional<int>& par = hole_.layout.par;
    outcome.own = {1.0 * played, par ? *par : kAbsent, distance, 1.0 * round.wallHits, end.x, end.y, end.z};
  }

  void makeExplicit() override {
    if (!seen) return;
    Outcome outcome;
    run(outcome, nullptr);
    for (std::size_t i = 0; i < turnsDeg_.size(); ++i) settings_.strokes[i].azimuthDeg += turnsDeg_[i];
  }

  Scenery scenery() override {
    validate();
    return sceneryOf(settings_, hole_);
  }

 private:
  void checkTee() {
    try {
      checkPlacement(simulator_, arena_.scene, hole_.start, "tee");
    } catch (const BadValue& fault) {
      if (hole_.layout.tee.origin.empty()) throw;
      throw InputError(hole_.layout.tee.origin + "the tee " + fault.what());
    }
  }

  // Sends the ball along the ground that it stands on, at a compass heading.
  void strike(const Stroke& stroke, ball::Shot& shot) {
    ball::State& state = shot.state;
    const ball::Touch* ground = nullptr;
    for (const ball::Touch& touch : simulator_.contact().touchesAt(state.position, state.t)) {
      if (touch.normal().z > (ground != nullptr ? ground->normal().z : 0.1)) ground = &touch;
    }
    const Vec3 up = ground != nullptr ? ground->normal() : kUnitZ;
    const auto bearing = [&](const Hole& hole, const Vec3& center) {
      const Vec3 toCup = hole.lip.center - (center - settings_.ball.radius * up);
      return unitOr(Vec2(toCup.x, toCup.y), Vec2(1, 0));
    };
    const Vec2 ahead = bearing(hole_, state.position);
    double azimuthDeg = stroke.azimuthDeg;
    if (seen) {
      // The player lines up with the cup and the tee where they seem to be.
      const Hole& believed = asSeen(*this).hole_;
      turnsDeg_.push_back(
          angleBetweenDeg(ahead, bearing(believed, turnsDeg_.empty() ? believed.start : state.position)));
      azimuthDeg += turnsDeg_.back();
    }
    const Vec2 heading = turnedDeg(ahead, azimuthDeg);
    const Vec3 along(heading.x, heading.y, -dot(heading, Vec2(up.x, up.y)) / up.z);
    const double speed =
        stroke.power ? *stroke.power * stroke.maxSpeed.value_or(settings_.maxSpeed) : stroke.speed;
    state.velocity = along * (speed / length(along));
    state.spin = cross(up, state.velocity) * (stroke.roll / settings_.ball.radius);
    shot.endTime = state.t + settings_.sim.maxTime;
    shot.ending = ball::Ending::None;
    if (shot.trace != nullptr) shot.trace->event("stroke", state);
  }

  Settings settings_;
  Hole hole_;
  std::vector<double> turnsDeg_;  // what unseen noise added to each azimuth of the last run
  ball::Arena arena_;
  ball::Simulator simulator_{arena_};
};

constexpr std::array<std::string_view, 1> kPlayKeys{"strokes"};

constexpr std::string_view kStarter = R"({
  "carom": 1,
  "kind": "minigolf",
  "name": "Round a corner, off the far wall",
  "course": {"tiles": [
    {"vertices": [[0, 0, 0], [3, 0, 0], [3, 1, 0], [0, 1, 0]]},
    {"vertices": [[3, 0, 0], [4, 1, 0], [4, 3, 0], [3, 3, 0]]}
  ]},
  "tee": [0.5, 0.5],
  "cup": {"position": [3.5, 2.5]},
  "par": 2,
  "strokes": [{"speed": 2.6, "azimuth_deg": -32}, {"speed": 1.2}]
}
)";

}  // namespace
}  // namespace minigolf

const Kind& minigolfKind() {
  using namespace minigolf;
  static const Kind kind{
      .name = "minigolf",
      .summary = "Putts on an open green or a course of tiles or meshes",
      .engine = kBallEngine,
      .results = kResults,
      .madeResults = 1,
      .columns = kColumns,
      .firstRelease = {.results = 4, .columns = 7},
      .playKeys = kPlayKeys,
      .starter = kStarter,
      .makeModel = []() -> std::unique_ptr<Model> { return std::make_unique<MinigolfModel>(); },
      .score = {.column = "strokes", .unit = "strokes", .race = true},
      .missColumns = {"distance"}};
  return kind;
}

}  // namespace carom
