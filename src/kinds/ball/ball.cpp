#include "kinds/ball/ball.hpp"

#include "ball/trace.hpp"
#include "kinds/ball/escape.hpp"
#include "shot/shot_model.hpp"

namespace carom {
namespace anyball {
namespace {

enum Result { kGoal, kRest, kEnded, kTimeout, kUnreachable };
constexpr std::array<std::string_view, 5> kResults{"goal", "rest", "ended", "timeout", "unreachable"};

constexpr std::array<Column, 5> kColumns{{
    {"impacts", ColumnType::Count, "", "Bounces, and lasting contacts begun."},
    {"miss_distance", ColumnType::Measured, "m",
     "From the goal's centre to its nearest crossing of the goal's plane, against the normal."},
    {"x", ColumnType::Measured, "m", "Its centre at the end."},
    {"y", ColumnType::Measured, "m", "Its centre at the end."},
    {"z", ColumnType::Measured, "m", "Its centre at the end."},
}};

class Throw final : public Attempt {
 public:
  void reset(const ball::Arena& arena, const std::optional<Goal>& goal) {
    arena_ = &arena;
    goal_ = &goal;
    impacts_ = 0;
    missDistance_ = kInfinity;
    scored_ = false;
  }

  std::optional<double> follow(const ball::Shot& seen, const ball::StepInterpolant& stretch,
                               double duration) override {
    if (const std::optional<Goal>& goal = *goal_) {
      const double level = dot(goal->center(), goal->normal());
      const ball::Profile profile(stretch, goal->normal());
      for (const ball::Profile::Leg& leg : profile) {
        const double time = leg.descendsThrough(level) ? profile.timeAt(leg, level) : kInfinity;
        if (time > duration) continue;
        const Vec3 point = stretch.at(time).position;
        missDistance_ = lesser(missDistance_, length(tangentPart(point - goal->center(), goal->normal())));
        scored_ = goal->contains(point);
        if (!scored_) continue;
        if (seen.trace != nullptr) seen.trace->event("score", stretch.at(time));
        return time;
      }
    }
    if (hasEscaped(*arena_, *goal_, stretch.to)) return duration;
    return std::nullopt;
  }

  bool hit(const ball::Shot& /*seen*/, int /*surface*/, const Vec3& /*normal*/) override {
    ++impacts_;
    return false;
  }

  void conclude(Outcome& outcome) override {
    outcome.result = result();
    outcome.time = shot.state.t;
    const Vec3 end = outcome.result == kUnreachable ? kAbsentVector : shot.state.position;
    outcome.own = {1.0 * impacts_, missDistance_ < kInfinity ? missDistance_ : kAbsent, end.x, end.y, end.z};
  }

 private:
  Result result() const {
    if (scored_) return kGoal;
    if (shot.ending == ball::Ending::None) return kUnreachable;
    return shot.ending == ball::Ending::Rest      ? kRest
           : shot.ending == ball::Ending::Timeout ? kTimeout
                                                  : kEnded;
  }

  const ball::Arena* arena_ = nullptr;
  const std::optional<Goal>* goal_ = nullptr;
  int impacts_ = 0;
  double missDistance_ = kInfinity;  // m
  bool scored_ = false;
};

class BallModel final : public ShotModel {
 public:
  BallModel() {
    launch_.position = {0, 0, 1};
    launch_.elevationDeg.value = 45;
  }

  void declare(Fields& fields) override {
    declareCommon(fields, world_, sim_, true);
    declareBall(fields, ball_);
    declareGoal(fields, goalSettings_);
    fields.group(
        "shot", "How the ball is released. With no speed and no goal, it is dropped.", [&](Fields& f) {
          declareLaunch(f, launch_, [&](Fields& aim) {
            aim.number(
                "entry_angle_deg", entryAngleDeg_, {"deg", -90, 90},
                "Its angle below the horizontal at the goal's centre. The elevation is then solved too.");
          });
        });
    declareObstacles(fields, obstacles_, ObstacleUse::Ball);
  }

  Scenery scenery() override {
    Scenery scenery;
    addObstacles(obstacles_, scenery);
    if (goalSettings_.present) scenery.fixed.push_back({"goal", "goal", Goal(goalSettings_).mesh()});
    addBall(ball_, scenery);
    scenery.display.hasGoal = goalSettings_.present;
    return scenery;
  }

 private:
  void buildSetting() override {
    goal_.reset();
    if (goalSettings_.present) goal_.emplace(goalSettings_);
  }

  ball::Watch watch(bool /*columns*/) const override {
    ball::Watch watch;
    if (goal_) watch = {goal_->center(), goal_->normal(), 0, 0};
    watchForEscape(arena_, goal_, watch);
    return watch;
  }

  Vec2 bearing() const override {
    const Vec3 to = goal_ ? goal_->center() - launch_.position : kUnitX;
    return unitOr(Vec2(to.x, to.y), Vec2(1, 0));
  }

  std::optional<ball::Target> target(const Vec2& /*bearing*/) const override {
    if (goal_) return targetOf(launch_, goal_->center(), entryAngleDeg_);
    if (entryAngleDeg_)
      throw BadValue("shot.aim.entry_angle_deg", "needs a goal to aim at, but there is none");
    return std::nullopt;
  }

  Attempt& newAttempt(int lane, const ball::Stance& /*stance*/, bool /*columns*/) override {
    throws_[lane].reset(arena_, goal_);
    return throws_[lane];
  }

  GoalSettings goalSettings_;
  std::optional<double> entryAngleDeg_;
  std::optional<Goal> goal_;
  std::array<Throw, ball::kLaneCount> throws_;
};

constexpr std::array<std::string_view, 1> kPlayKeys{"shot"};

constexpr std::string_view kStarter = R"({
  "carom": 1,
  "kind": "ball",
  "name": "A tennis ball lobbed at a round goal",
  "ball": {"radius": 0.033, "mass": 0.058, "drag": 0.55, "lift": 0.6},
  "shot": {"position": [0, 0, 1], "elevation_deg": 50},
  "goal": {"center": [5, 0, 1.5], "radius": 0.2},
  "obstacles": [{"name": "floor", "shape": "plane", "restitution": 0.75, "rolling": 0.05}],
  "noise": {"shot.speed": {"normal": 0.1}},
  "samples": 10
}
)";

}  // namespace
}  // namespace anyball

const Kind& ballKind() {
  using namespace anyball;
  static const Kind kind{
      .name = "ball",
      .summary = "Any ball among any shapes, with or without a goal",
      .engine = kBallEngine,
      .results = kResults,
      .madeResults = 1,
      .columns = kColumns,
      .firstRelease = {.results = 5, .columns = 5},
      .playKeys = kPlayKeys,
      .starter = kStarter,
      .makeModel = []() -> std::unique_ptr<Model> { return std::make_unique<BallModel>(); },
      .missColumns = {"miss_distance"}};
  return kind;
}

}  // namespace carom
