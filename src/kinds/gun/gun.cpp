#include <fmt/core.h>

#include <algorithm>

#include "ball/flight.hpp"
#include "ball/simulator.hpp"
#include "kinds/gun/settings.hpp"
#include "kinds/kinds.hpp"
#include "model/controls.hpp"
#include "model/frame_clock.hpp"

namespace carom::gun {
namespace {

enum Result { kHit, kMiss };

std::string ballName(std::size_t shot) { return shot == 0 ? "ball" : "ball." + std::to_string(shot); }

// The shots of one run. All are settled first, since none affects another; the records are then read off them
// in time order, without holding any flight in memory.
class Volley {
 public:
  explicit Volley(const Settings& settings) : settings_(settings) {}

  // Throws BadValue.
  void fire() {
    const double maxTime = settings_.sim.maxTime;
    physics_ =
        settings_.muzzleSpeed ? physicsOf(settings_.world, settings_.sim, settings_.ball) : ball::Physics{};
    physics_.air.decay = 0;  // there is no spin
    settleForm(physics_.air);
    shots_.clear();
    arrivals_.clear();
    steps_ = 0;
    end_ = 0;

    Linkage linkage = settings_.linkage;
    timeline_.start(controls());
    timeline_.takeThrough(maxTime, [&](std::size_t i) {
      const Control& control = controls()[i];
      linkage.turn(control.turnsDeg);
      if (control.fire) shoot(control.t, linkage.muzzle());
      end_ = std::max(end_, control.fire ? shots_.back().endsAt : control.t);
    });
    if (!timeline_.done()) end_ = maxTime;
    std::ranges::sort(arrivals_, {}, [this](std::size_t i) { return std::pair(shots_[i].endsAt, i); });
  }

  std::size_t shots() const { return shots_.size(); }

  void report(Outcome& outcome) const {
    std::size_t hits = 0;
    Vec3 mark = kAbsentVector;
    for (const std::size_t i : arrivals_) {
      if (!shots_[i].hit) continue;
      ++hits;
      mark = shots_[i].end;
    }
    outcome.result = hits > 0 && hits == shots_.size() ? kHit : kMiss;
    outcome.time = end_;
    outcome.own = {static_cast<double>(shots_.size()), static_cast<double>(hits), mark.x, mark.y, mark.z};
  }

  void writeEvents(Recorder& recorder) const {
    for (const std::size_t i : arrivals_) {
      const Shot& shot = shots_[i];
      const std::string body = settings_.muzzleSpeed ? ballName(i) : std::string(kLinkNames.back());
      if (shot.hit) {
        const double heading = settings_.muzzleSpeed ? shot.velocity.x : shot.muzzle.direction.x;
        const Vec3 normal{heading > 0 ? -1 : 1, 0, 0};
        recorder.event({shot.endsAt, "hit", body, "wall", shot.end, std::abs(shot.velocity.x), normal});
      } else {
        recorder.event({shot.endsAt, "miss", body, {}, shot.end, length(shot.velocity)});
      }
    }
    recorder.event({.t = end_, .event = "end"});
  }

  void writeFrames(Recorder& recorder) {
    std::vector<Projectile> flying;
    std::size_t fired = 0;
    Linkage linkage = settings_.linkage;
    timeline_.rewind();

    const auto write = [&](double t) {
      timeline_.takeThrough(t, [&](std::size_t i) { linkage.turn(controls()[i].turnsDeg); });
      for (const Frame& link : linkage.links(t)) recorder.frame(link);
      if (!settings_.muzzleSpeed) return;
      std::erase_if(flying, [&](const Projectile& ball) { return shots_[ball.shot].endsAt < t; });
      for (; fired < shots_.size() && shots_[fired].firedAt <= t; ++fired) {
        if (shots_[fired].endsAt >= t) flying.push_back(projectile(fired));
      }
      for (Projectile& ball : flying) {
        const Shot& shot = shots_[ball.shot];
        const ball::State state = t < shot.endsAt ? ball.at(t) : ball::State{t, shot.end, shot.velocity};
        recorder.frame({t, ballName(ball.shot), state.position, state.velocity});
      }
    };
    FrameClock(settings_.sim.fps, 0, recorder.times).takeBefore(end_, write);
    write(end_);
  }

 private:
  struct Shot {
    Ray muzzle;
    double firedAt;                 // s
    double endsAt = firedAt;        // s
    Vec3 end = kAbsentVector;       // m; absent for a ray that never meets the wall's plane
    Vec3 velocity = kAbsentVector;  // m/s, at the end; absent for a ray
    bool hit = false;
  };

  // A fired ball, stepped on demand. The steps depend on the launch alone, so a second flight repeats the
  // first.
  struct Projectile {
    std::size_t shot;
    ball::Ball flying;
    ball::Arc arc{flying.state, flying.state};

    ball::State at(double t) {  // for times that never fall, up to its end
      while (arc.to.t < t) arc = nextArc(flying);
      return arc.at(t - arc.from.t);
    }
  };

  const std::vector<Control>& controls() const {
    static const std::vector<Control> fireOnce{{.fire = true}};
    return settings_.controls.empty() ? fireOnce : settings_.controls;
  }

  void shoot(double t, const Ray& muzzle) {
    arrivals_.push_back(shots_.size());
    Shot& shot = shots_.emplace_back(Shot{muzzle, t});
    if (settings_.muzzleSpeed) {
      const auto [state, atWall] = finish(projectile(arrivals_.back()));
      shot.endsAt = std::min(state.t, settings_.sim.maxTime);
      shot.end = state.position;
      shot.velocity = state.velocity;
      shot.hit = atWall && settings_.wall.covers(shot.end);
    } else if (const std::optional<Vec3> crossing = settings_.wall.planeCrossing(muzzle)) {
      shot.end = *crossing;
      shot.hit = settings_.wall.covers(shot.end);
    }
  }

  Projectile projectile(std::size_t i) const {
    const Ray& muzzle = shots_[i].muzzle;
    const ball::State launch{
        shots_[i].firedAt, muzzle.origin, muzzle.direction * settings_.muzzleSpeed.value_or(0), {}};
    return {i, {launch, settings_.sim.maxTime, 0, &physics_}};
  }

  // Its last state, and whether that is in the wall's plane. Throws BadValue once a run's balls have taken
  // too many steps.
  std::pair<ball::State, bool> finish(Projectile fired) {
    const Wall& wall = settings_.wall;
    const double lostBelow = physics_.air.mayRaise() ? -kInfinity : -wall.size.y / 2;  // m
    ball::Arc& arc = fired.arc;
    while (arc.to.t < settings_.sim.maxTime) {
      if (++steps_ > ball::kMostSteps) {
        throw WorkLimit(
            "sim.max_time",
            fmt::format("is not reached within the limit of {} steps for a gun's balls, which ran out at "
                        "t = {:.6g} s; use a shorter max_time, a longer sim.step, or fewer shots",
                        ball::kMostSteps, arc.to.t));
      }
      arc = nextArc(fired.flying);
      const double lost = arc.fallsTo(lostBelow);
      const ball::Profile ahead(arc, kUnitX);
      for (const ball::Profile::Leg& leg : ahead) {
        if (!leg.crosses(wall.distance)) continue;
        const double time = ahead.timeAt(leg, wall.distance);
        if (time > lost) break;
        ball::State state = arc.at(time);
        state.position.x = wall.distance;
        return {state, true};
      }
      if (lost < kInfinity) return {arc.at(lost), false};
    }
    return {arc.to, false};
  }

  const Settings& settings_;
  ball::Physics physics_;
  Timeline timeline_;
  std::vector<Shot> shots_;            // as fired
  std::vector<std::size_t> arrivals_;  // their numbers, as they end
  std::int64_t steps_ = 0;
  double end_ = 0;  // s
};

class GunModel final : public Model {
 public:
  void declare(Fields& fields) override { declareSettings(fields, settings_); }
  const SimSettings& sim() const override { return settings_.sim; }

  void validate() override {
    validateJoints(settings_.linkage);
    if (settings_.muzzleSpeed) physicsOf(settings_.world, settings_.sim, settings_.ball);
  }

  void run(Outcome& outcome, Recorder* recorder) override {
    validateJoints(settings_.linkage);
    volley_.fire();
    volley_.report(outcome);
    if (recorder != nullptr && recorder->wantsEvents) volley_.writeEvents(*recorder);
    if (recorder != nullptr && recorder->wantsFrames) volley_.writeFrames(*recorder);
  }

  Scenery scenery() override {
    constexpr double kWallThickness = 0.02;  // m
    const Wall& wall = settings_.wall;
    const Linkage& linkage = settings_.linkage;
    Scenery scenery;
    scenery.fixed.push_back(
        {"wall", "wall",
         Box{{wall.distance + kWallThickness / 2, 0, 0}, Vec3{kWallThickness, wall.size} / 2.0}});
    // The barrel is a flat box so that its roll shows.
    const std::array<Shape, 3> links{Box{{0, 0, -0.05}, {0.12, 0.12, 0.05}},
                                     Capsule{{}, kUnitX * linkage.arm, 0.05},
                                     Box{kUnitX * (linkage.barrel / 2), {linkage.barrel / 2, 0.02, 0.035}}};
    for (std::size_t i = 0; i < links.size(); ++i) {
      scenery.bodies.push_back(
          {std::string(kLinkNames[i]), "gun", links[i], std::string(i > 0 ? kLinkNames[i - 1] : "")});
    }
    scenery.display = {.view = "oblique",
                       .scoreEvent = "hit",
                       .scoreName = "hits",
                       .pointer = std::string(kLinkNames.back()),
                       .topSpeed = settings_.muzzleSpeed.value_or(0)};
    if (!settings_.muzzleSpeed) return scenery;
    volley_.fire();
    for (std::size_t i = 0; i < volley_.shots(); ++i) {
      scenery.bodies.push_back({ballName(i), "ball", Sphere{{}, settings_.ball.radius}});
    }
    return scenery;
  }

 private:
  Settings settings_;
  Volley volley_{settings_};
};

constexpr std::array<std::string_view, 2> kResults{"hit", "miss"};
constexpr std::array<Column, 5> kColumns{{
    {"shots", ColumnType::Count, "", "Shots fired."},
    {"hits", ColumnType::Count, "", "Shots that marked the wall."},
    {"x", ColumnType::Measured, "m", "The last mark made; empty if there is none."},
    {"y", ColumnType::Measured, "m", "Its y."},
    {"z", ColumnType::Measured, "m", "Its z."},
}};

constexpr std::string_view kStarter = R"({
  "carom": 1,
  "kind": "gun",
  "gun": {"muzzle_speed": 40},
  "wall": {"distance": 10, "size": [6, 6]},
  "controls": [
    {"t": 0, "fire": true},
    {"t": 1, "yaw_deg": 10, "pitch_deg": 5, "fire": true}
  ]
}
)";

}  // namespace
}  // namespace carom::gun

namespace carom {

const Kind& gunKind() {
  static const Kind kind{
      .name = "gun",
      .summary = "A jointed gun that fires rays or balls at a wall",
      .engine = kBallEngine,
      .results = gun::kResults,
      .madeResults = 1,
      .columns = gun::kColumns,
      .starter = gun::kStarter,
      .makeModel = []() -> std::unique_ptr<Model> { return std::make_unique<gun::GunModel>(); },
      .mainColumns = {"shots", "hits"},
      .score = {.column = "hits", .unit = "hits", .tries = "shots"}};
  return kind;
}

}  // namespace carom
