#include <algorithm>

#include "base/math/trig.hpp"
#include "kinds/kart/driver/route.hpp"
#include "kinds/kart/vehicle.hpp"

namespace carom::kart {
namespace {

constexpr double kArcShare = 0.45;   // of a straight, at each end; the rest is for changing speed
constexpr double kArcMargin = 0.04;  // inner radii
constexpr double kArcShrink = 0.8;
constexpr int kArcAttempts = 12;
constexpr std::int64_t kEffortForArc = 10'000'000;

// A corner and the straight after it.
struct Stage {
  double turnDeg = 0;
  double radius = 0;       // m; 0 is a turn on the spot
  double cut = 0;          // m that the arc takes from each of its straights
  double speed = 0;        // m/s, unsigned, all through the corner
  double direction = 0;    // of the straight
  double length = 0;       // m
  double steer = 0;        // a bicycle's straight may be an arc, on which its speed can change
  double top = kInfinity;  // m/s, on that arc
};

// Gives a corner the widest arc that is clear, and the speed at which the kart can steer along it.
void roundCorner(Stage& stage, const Stage& before, const Waypoint& corner, const Track& track,
                 const Handling& handling) {
  if (stage.direction == 0 || stage.direction != before.direction) return;
  const double top = handling.topSpeed(stage.direction);
  if (stage.turnDeg == 0) stage.speed = top;
  const SinCos half = sinCosDeg(std::abs(stage.turnDeg) / 2);
  if (half.sin == 0 || half.cos <= 0 || corner.slack <= 0) return;

  const double turnRate = handling.turnRateDeg * kRadiansPerDegree;
  const double tangent = half.sin / half.cos;
  double radius = std::min(top / turnRate, kArcShare * std::min(stage.length, before.length) / tangent);
  if (radius * (1 - half.cos) > corner.slack * half.cos) radius = corner.slack * half.cos / (1 - half.cos);

  Effort effort(kEffortForArc);
  Sweeper sweeper(track.scene, effort);
  const Hull hull = track.hull.grownBy(kArcMargin * track.hull.innerRadius());
  for (int attempt = 0; attempt < kArcAttempts; ++attempt, radius *= kArcShrink) {
    const double length = radius * std::abs(stage.turnDeg) * kRadiansPerDegree;
    const Motion arc(corner.pose.ahead(-stage.direction * radius * tangent), stage.direction * length, 0,
                     stage.turnDeg);
    try {
      if (sweeper.firstTouch(arc, hull, 1)) continue;
    } catch (const Effort::Spent&) {
      return;
    }
    stage.radius = radius;
    stage.cut = radius * tangent;
    stage.speed = std::min(top, radius * turnRate);
    return;
  }
}

std::vector<Stage> stagesOf(const Route& route, const Track& track, const Handling& handling) {
  std::vector<Stage> stages;
  for (std::size_t i = 1; i < route.size(); ++i) {
    const double distance = distanceBetween(route[i - 1].pose, route[i].pose);
    Stage stage{.turnDeg = turnBetween(route[i - 1].pose, route[i].pose),
                .direction = signOf(distance),
                .length = std::abs(distance)};
    if (!stages.empty()) roundCorner(stage, stages.back(), route[i - 1], track, handling);
    stages.push_back(stage);
  }
  if (!stages.empty()) stages.push_back({.speed = handling.topSpeed(stages.back().direction)});
  for (std::size_t i = 1; i < stages.size(); ++i) stages[i - 1].length -= stages[i - 1].cut + stages[i].cut;
  return stages;
}

// A turn and the turn back must not cancel, since a pickup may be touched between them.
bool goesOn(const Move& move, const Move& next) {
  return next.direction == move.direction && next.curvature == move.curvature &&
         signOf(next.turnDeg) == signOf(move.turnDeg);
}

std::vector<Stage> stagesOf(const std::vector<Move>& moves, const Handling& handling) {
  std::vector<Stage> stages;
  Move last;
  for (std::size_t i = 0; i < moves.size();) {
    Move move = moves[i];
    for (++i; i < moves.size() && goesOn(move, moves[i]); ++i) {
      move.length += moves[i].length;
      move.turnDeg += moves[i].turnDeg;
    }
    Stage stage{.turnDeg = move.turnDeg, .direction = move.direction, .length = move.length};
    const double top = topSpeedOn(move, handling);
    if (move.direction != 0 && move.direction == last.direction)
      stage.speed = std::min(top, topSpeedOn(last, handling));
    if (handling.steering == Handling::kBicycle) {
      stage.steer = steerForCurvature(handling, move.curvature);
      stage.top = top;
    } else if (move.curvature != 0) {
      stage.turnDeg = move.direction * move.curvature * move.length / kRadiansPerDegree;
      stage.radius = 1 / std::abs(move.curvature);
      stage.length = 0;
    }
    stages.push_back(stage);
    last = move;
  }
  stages.push_back({.speed = last.direction != 0 ? topSpeedOn(last, handling) : 0});
  return stages;
}

class Script {
 public:
  explicit Script(const Handling& handling) : handling_(handling) {}

  std::vector<Control> through(std::vector<Stage> stages) {
    limitSpeeds(stages);
    for (std::size_t i = 1; i < stages.size(); ++i) {
      corner(stages[i - 1]);
      straight(stages[i - 1], stages[i].speed);
    }
    return std::move(controls_);
  }

 private:
  // Lowers the corners' speeds to what the straights between them can reach, and brake from.
  void limitSpeeds(std::vector<Stage>& stages) const {
    const auto limit = [](Stage& stage, const Stage& other, double rate, double length) {
      stage.speed = std::min(stage.speed, std::sqrt(square(other.speed) + 2 * rate * length));
    };
    for (std::size_t i = 1; i < stages.size(); ++i)
      limit(stages[i], stages[i - 1], gain_, stages[i - 1].length);
    for (std::size_t i = stages.size(); i > 1; --i)
      limit(stages[i - 2], stages[i - 1], brake_, stages[i - 2].length);
  }

  void corner(const Stage& stage) {
    const double angle = std::abs(stage.turnDeg);
    if (angle == 0) return;
    if (stage.radius == 0) return hold(0, signOf(stage.turnDeg), angle / handling_.turnRateDeg);
    const double steer =
        std::min(1.0, stage.speed / (stage.radius * kRadiansPerDegree * handling_.turnRateDeg));
    hold(cruise(stage), signOf(stage.turnDeg) * steer, angle / (steer * handling_.turnRateDeg));
  }

  void straight(const Stage& stage, double finalSpeed) {
    if (stage.direction == 0) return;
    const double from = stage.speed;
    const double unlimited =
        std::sqrt((2 * gain_ * brake_ * stage.length + brake_ * square(from) + gain_ * square(finalSpeed)) /
                  (gain_ + brake_));
    const double top = std::min(handling_.topSpeed(stage.direction), stage.top);
    const double peak = std::max({std::min(unlimited, top), from, finalSpeed});
    const double gaining = (peak - from) / gain_;
    const double braking = (peak - finalSpeed) / brake_;
    const double rest = stage.length - (gaining * (peak + from) + braking * (peak + finalSpeed)) / 2;
    const double cruising = unlimited > top ? std::max(rest / peak, 0.0) : 0;
    const bool holdsBack = top < handling_.topSpeed(stage.direction);
    hold(stage.direction, stage.steer, gaining + (holdsBack ? 0 : cruising));
    if (holdsBack) hold(cruise(stage), stage.steer, cruising);
    hold(-stage.direction, stage.steer, braking);
  }

  double cruise(const Stage& stage) const {
    return stage.direction * handling_.friction / handling_.acceleration + 0.0;
  }

  void hold(double throttle, double steer, double duration) {
    if (!(t_ + duration > t_) || t_ > kLongestRun) return;
    Control control{t_};
    if (throttle != throttle_) control.throttle = throttle_ = throttle;
    if (steer != steer_) control.steer = steer_ = steer;
    if (control.throttle || control.steer) controls_.push_back(control);
    t_ += duration;
  }

  const Handling& handling_;
  double gain_ = std::max(handling_.acceleration - handling_.friction, 0.0);  // m/s², at full throttle
  double brake_ = handling_.acceleration + handling_.friction;  // m/s², at full throttle the other way
  double t_ = 0;                                                // s
  double throttle_ = 0;
  double steer_ = 0;
  std::vector<Control> controls_;
};

}  // namespace

std::vector<Control> controlsAlong(const Route& route, const Track& track, const Handling& handling) {
  return Script(handling).through(stagesOf(route, track, handling));
}

std::vector<Control> controlsAlong(const std::vector<Move>& moves, const Handling& handling) {
  return Script(handling).through(stagesOf(moves, handling));
}

}  // namespace carom::kart
