#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <utility>

#include "ball/shot/launch.hpp"
#include "ball/shot/pool.hpp"
#include "ball/trace.hpp"
#include "base/math/random.hpp"
#include "kinds/kinds.hpp"
#include "kinds/minigolf/golfer.hpp"

namespace carom {
namespace minigolf {
namespace {

enum Result { kHoled, kRest, kOut, kTimeout, kCrushed, kPickedUp };
constexpr std::array<std::string_view, 6> kResults{"holed", "rest", "out", "timeout", "crushed", "picked_up"};

constexpr std::array<Column, 7> kColumns{{
    {"strokes", ColumnType::Count, "", "Strokes played, with any penalties."},
    {"par", ColumnType::Count, "", "The hole's par, if it has one."},
    {"distance", ColumnType::Measured, "m",
     "From under the ball to the cup's centre, at the end; 0 if holed."},
    {"wall_hits", ColumnType::Count, "", "Touches of walls."},
    {"x", ColumnType::Measured, "m", "Its centre at the end."},
    {"y", ColumnType::Measured, "m", "Its centre at the end."},
    {"z", ColumnType::Measured, "m", "Its centre at the end."},
}};

// One run, and what its rules count. Touching the cup's bottom or a hazard ends a stroke.
class Round final : public ball::Referee {
 public:
  void start(const Hole& hole, const ball::Arena& arena) {
    hole_ = &hole;
    shot = {arena, {0, hole.start}, 0, *this};
    crossings.assign(arena.gates.size() * ball::kGateCells, kAbsent);
    if (!crossings.empty()) shot.crossings = crossings.data();
    played.clear();
    result.reset();
    strokes = wallHits = 0;
    inHazard = false;
    tile_ = -1;
  }

  bool hit(const ball::Shot& /*shot*/, int surface, const Vec3& /*normal*/) override {
    wallHits += surface == hole_->wallSurface ? 1 : 0;
    if (surface != hole_->bottomSurface) return rolledOnto(shot, surface);
    if (shot.trace != nullptr) shot.trace->event("score", shot.state, "cup");
    return true;
  }

  bool rolledOnto(const ball::Shot& /*shot*/, int surface) override {
    return inHazard = shot.arena->scene->surface(surface).hazard;
  }

  void onPatch(const ball::Shot& /*shot*/, int tile) override {
    if (tile != tile_ && tile_ >= 0 && shot.trace != nullptr) shot.trace->event("tile", shot.state, "green");
    tile_ = tile;
  }

  ball::Shot shot;
  std::size_t run = 0;

  // What was loaded for it:
  std::vector<Stroke> script;
  std::uint64_t seed = 0;
  std::optional<Model::DrawAddress> draw;

  std::vector<double> crossings;
  std::vector<Stroke> played;
  Vec3 lie;  // m, of the last stroke
  std::optional<Result> result;
  int strokes = 0;
  int wallHits = 0;
  bool inHazard = false;

 private:
  const Hole* hole_ = nullptr;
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
    if (settings_.strokes.empty() && !settings_.golfer.present)
      throw BadValue("strokes", "is empty; at least one stroke is needed");
    if (built_ == variation.edition()) return;
    built_ = 0;
    hole_ = buildHole(settings_, arena_);
    buildGates(settings_.gates, arena_.gates);
    arena_.setWatch({}, true);
    rules_ = settings_;
    checkTee();
    if (settings_.golfer.present) golfer_.learn(settings_);
    built_ = variation.edition();
  }

  void run(Outcome& outcome, Recorder* recorder) override {
    Round& round = startRound(0);
    std::optional<ball::Trace> trace;
    if (recorder != nullptr)
      round.shot.trace = &trace.emplace(arena_.physics, scene_, *recorder, settings_.sim.fps);
    while (!round.result) {
      if (address(round)) simulator_.play(round.shot);
      judge(round);
    }
    if (trace) trace->finish(round.shot.state);
    conclude(round, outcome);
  }

  // Rounds on one hole go through the lanes together, stroke by stroke.
  void simulate(Runs& runs) override {
    constexpr int kMostRounds = 512;
    if (!runs.simd || runs.recording) return Model::simulate(runs);
    int count = 0;
    for (std::size_t i = 0; i < runs.outcomes.size(); ++i) {
      if (!runs.load(i)) continue;
      const MinigolfModel& believed = asSeen(*this);
      if (count == kMostRounds || built_ != variation.edition() ||
          believed.built_ != believed.variation.edition())
        playRounds(std::exchange(count, 0), runs);
      try {
        startRound(count).run = i;
        ++count;
      } catch (const BadValue& reason) {
        runs.reject(i, reason);
      }
    }
    playRounds(count, runs);
  }

  std::vector<PlanColumn> moreColumns() const override { return columnsOf(settings_.gates); }

  bool hasErrors() const override { return settings_.golfer.present && !settings_.golfer.isExact(); }

  void makeExplicit() override {
    if (!settings_.golfer.present && !seen) return;
    Outcome outcome;
    run(outcome, nullptr);
    const std::vector<Stroke>& played = rounds_[0].played;
    if (settings_.golfer.present) settings_.strokes.resize(played.size());
    std::copy(played.begin(), played.end(), settings_.strokes.begin());
    if (!settings_.golfer.present) return;
    settings_.penalty = settings_.penalty.value_or(1);
    settings_.maxStrokes = settings_.golfer.maxStrokes;
    settings_.golfer.present = false;
    built_ = 0;
  }

  Scenery scenery() override {
    validate();
    Scenery scenery = sceneryOf(settings_, hole_);
    addGates(settings_.gates, scenery);
    return scenery;
  }

 private:
  void checkTee() {
    try {
      checkPlacement(simulator_, arena_, hole_.start, "tee");
      for (const ball::Touch& touch : simulator_.contact().touchesAt(arena_, hole_.start)) {
        const ball::Surface& surface = arena_.scene->surface(touch.surface);
        if (surface.hazard)
          throw BadValue("tee", fmt::format("is on \"{}\", which is a hazard", surface.name));
      }
    } catch (const BadValue& fault) {
      if (hole_.layout.tee.origin.empty()) throw;
      throw InputError(hole_.layout.tee.origin + "the tee " + fault.what());
    }
  }

  Round& startRound(int index) {
    validate();
    if (seen) seen->validate();
    Round& round = rounds_[index];
    round.start(hole_, arena_);
    round.script = settings_.strokes;
    round.seed = seed;
    round.draw = draw;
    return round;
  }

  // The player lines up with the cup and the tee where they seem to be.
  Stroke nextStroke(const Round& round) {
    MinigolfModel& believed = asSeen(*this);
    const ball::State& lie = round.shot.state;
    const Vec3& place = round.played.empty() ? believed.hole_.start : lie.position;
    const GolferSettings& golfer = rules_.golfer;
    Stroke stroke =
        golfer.present ? believed.golfer_.choose({lie.t, place}) : round.script[round.played.size()];
    if (seen)
      stroke.azimuthDeg = std::remainder(
          stroke.azimuthDeg + bearingOfCup(believed.hole_, place) - bearingOfCup(hole_, lie.position), 360);
    if (!golfer.present || !round.draw) return stroke;
    const auto error = [&round](std::string_view key) {
      return RandomStream(round.seed, fmt::format("golfer.{}.{}", round.played.size(), key))
          .normal(round.draw->row, round.draw->sample);
    };
    return withErrors(stroke, golfer.aimSdDeg, golfer.speedSd, {error("aim"), error("speed")});
  }

  // Strikes the next stroke, unless an obstacle ends the ball while the player waits.
  bool address(Round& round) {
    ball::Shot& shot = round.shot;
    round.lie = shot.state.position;
    const Stroke& stroke = round.played.emplace_back(nextStroke(round));
    shot.ending = ball::Ending::None;
    if (stroke.wait > 0) simulator_.wait(shot, stroke.wait);
    if (shot.ending != ball::Ending::None) return false;
    ++round.strokes;
    strike(rules_, hole_, stroke, simulator_, shot);
    return true;
  }

  // After a stroke, gives the round its result or leaves the ball for the next.
  void judge(Round& round) const {
    const bool byGolfer = rules_.golfer.present;
    const std::optional<int> penalty = byGolfer ? rules_.penalty.value_or(1) : rules_.penalty;
    const int most = byGolfer ? rules_.golfer.maxStrokes : rules_.maxStrokes.value_or(INT_MAX);
    ball::Shot& shot = round.shot;
    const Result result = resultOf(shot.ending, round);
    const bool isLost = result == kOut || result == kCrushed;
    const bool goesOn = result == kRest || (isLost && penalty);
    if (goesOn && isLost) round.strokes = std::min(round.strokes + *penalty, most);
    if (goesOn && (round.strokes >= most || (byGolfer && round.played.size() == kMostStrokes))) {
      round.result = kPickedUp;
    } else if (!goesOn || (!byGolfer && round.played.size() == round.script.size())) {
      round.result = result;
    } else if (isLost) {
      if (shot.trace != nullptr)
        shot.trace->event("penalty", shot.state, result == kCrushed ? "crushed" : "");
      shot.state = {shot.state.t, round.lie};
      shot.inOpening = round.inHazard = false;
    }
  }

  void conclude(const Round& round, Outcome& outcome) const {
    const Vec3& end = round.shot.state.position;
    const Ring& lip = hole_.lip;
    outcome.result = *round.result;
    storeMore(round.crossings, outcome);
    outcome.time = round.shot.state.t;
    const double distance =
        outcome.result == kHoled ? 0 : length(end - rules_.ball.radius * lip.axes.z - lip.center);
    const std::optional<int>& par = hole_.layout.par;
    outcome.own = {
        1.0 * round.strokes, par ? *par : kAbsent, distance, 1.0 * round.wallHits, end.x, end.y, end.z};
  }

  void playRounds(int count, Runs& runs) {
    constexpr std::int64_t kMostStepsInLanes = 1 << 16;
    open_.clear();
    for (int i = 0; i < count; ++i) open_.push_back(&rounds_[i]);
    // Drops each round that `work` ends or fails.
    const auto forEachOpen = [&](const auto& work) {
      std::erase_if(open_, [&](Round* round) {
        try {
          work(*round);
          if (round->result) conclude(*round, runs.outcomes[round->run]);
          return round->result.has_value();
        } catch (const BadValue& reason) {
          runs.reject(round->run, reason);
          return true;
        }
      });
    };
    while (!open_.empty()) {
      struck_.clear();
      forEachOpen([this](Round& round) {
        if (address(round)) struck_.push_back(&round.shot);
      });
      simulator_.playAll(struck_, arena_.watch, kMostStepsInLanes);
      forEachOpen([this](Round& round) {
        simulator_.finish(round.shot);
        judge(round);
      });
    }
  }

  Settings settings_;

  // The edition of the next five, which rounds keep to while later values are loaded.
  std::uint64_t built_ = 0;
  Settings rules_;
  Hole hole_;
  ball::Scene scene_;
  ball::Arena arena_{&scene_};
  Golfer golfer_{variation};

  ball::Simulator simulator_;
  Pool<Round> rounds_;
  std::vector<Round*> open_;
  std::vector<ball::Shot*> struck_;
};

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
      .starter = kStarter,
      .makeModel = []() -> std::unique_ptr<Model> { return std::make_unique<MinigolfModel>(); },
      .mainColumns = {"strokes", "par", "distance", "wall_hits"},
      .score = {.column = "strokes", .unit = "strokes", .race = true},
      .missColumns = {"distance"}};
  return kind;
}

}  // namespace carom
