#include "kinds/kart/drive.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "kinds/kart/gates.hpp"
#include "kinds/kart/vehicle.hpp"
#include "model/controls.hpp"
#include "model/frame_clock.hpp"

namespace carom::kart {
namespace {

constexpr std::int64_t kEffortForRun = 200'000'000;
constexpr std::int64_t kEffortForControl = 2'000;
constexpr int kMostTicks = 1'000'000;

class Drive {
 public:
  Drive(const Track& track, const Handling& handling, const SimSettings& sim,
        const std::vector<Control>& controls, const DriveOptions& options)
      : track_(track), handling_(handling), sim_(sim), controls_(controls), options_(options) {
    timeline_.start(controls);
    if (options.controller) awaitTick();
  }

  Lap run() {
    try {
      while (!ended_) step();
    } catch (const Effort::Spent&) {
      throw WorkLimit(
          "sim.max_time",
          fmt::format("is {:g} s, but by {:g} s, after {} collisions, the drive has taken the most "
                      "steps that one run may; shorten it, or lower kart.bounce or the speed",
                      sim_.maxTime, kart_.time, lap_.collisions));
    }
    if (lap_.result == kRest) event(kart_.time, kart_.pose.position, "rest");
    event(kart_.time, kart_.pose.position, "end");
    if (wantsFrames()) frame(kart_.time, kart_.pose, kart_.speed * lastCourse_, lastTurnRate_);
    lap_.time = kart_.time;
    lap_.pose = kart_.pose;
    lap_.pairs = sweeper_.counts;
    return std::move(lap_);
  }

 private:
  // Each step reaches a control, the end of a change of speed, a touch, or the end of a wait.
  void step() {
    effort_.spend(Effort::kStep);
    applyControls();
    const Intent intent = walls_->next(kart_);
    const Leg& leg = intent.leg;
    const SpeedChange& change = intent.change;

    const bool isOver = leg.pace.isStill() && nextControl() == kInfinity && intent.waitsUntil == kInfinity;
    if (isOver || kart_.time >= sim_.maxTime) {
      if (!advance(leg, 0, kart_.time)) end(isOver ? options_.whenStill : kTimeout);
      return;
    }

    const double until = std::min({nextControl(), sim_.maxTime, intent.waitsUntil});
    const double whole = until - kart_.time;
    double duration = std::min({whole, change.duration, leg.longest});
    const std::optional<Touch> touch = sweeper_.firstTouch(leg.shape(), track_.hull, leg.along(duration));
    if (touch) duration = leg.timeAt(touch->t, duration);

    if (advance(leg, duration, duration == whole ? until : std::min(kart_.time + duration, until))) return;
    if (duration == change.duration || (kart_.speed - change.finalSpeed) * change.acceleration > 0) {
      kart_.speed = change.finalSpeed;
    }
    walls_->moved(kart_, intent, duration, touch.has_value());
    if (touch) meet(*touch, leg);
  }

  double nextControl() const { return options_.controller ? lap_.answers.back().t : timeline_.nextTime(); }

  void applyControls() {
    if (options_.controller && kart_.time >= nextControl() && kart_.time < sim_.maxTime) askController();
    timeline_.takeThrough(kart_.time, [&](std::size_t index) { apply(controls_[index]); });
  }

  void apply(const Control& control) {
    kart_.throttle = control.throttle.value_or(kart_.throttle);
    kart_.steer = control.steer.value_or(kart_.steer);
    walls_->controlsChanged();
  }

  void askController() {
    const Action action = options_.controller->answer({.t = kart_.time,
                                                       .position = kart_.pose.position,
                                                       .headingDeg = kart_.pose.headingDeg,
                                                       .speed = kart_.speed,
                                                       .sensors = readings(kart_.pose, kart_.time)});
    Control& control = lap_.answers.back();
    control.throttle = std::clamp(action.throttle, -1.0, 1.0) + 0.0;
    control.steer = std::clamp(action.steer, -1.0, 1.0) + 0.0;
    apply(control);
    awaitTick();
  }

  // The answers always end with an empty entry for the next tick, so that a replay does not come to rest
  // early.
  void awaitTick() {
    const double t = static_cast<double>(lap_.answers.size()) / sim_.controlHz;
    lap_.answers.push_back({t < sim_.maxTime ? t : std::min(sim_.maxTime + 1, kLongestRun)});
    effort_.grant(kEffortForControl);
  }

  std::vector<Mark> findMarks(const Motion& shape, double end) {
    std::vector<Mark> marks = sweeper_.collect(shape, track_.hull, end, track_.pickups, taken_);
    for (double from = 0; const std::optional<double> at = gates_.follow(shape, {from, end}, effort_);) {
      from = *at;
      const std::size_t gate = (gates_.passed() - 1) % track_.gates.size();
      marks.insert(std::ranges::upper_bound(marks, from, {}, &Mark::t), {from, gate, true});
    }
    return marks;
  }

  // A first lap that begins away from the finish line is of another length than the rest.
  bool timesFirstLap() const {
    const Vec2 start = track_.start.position;
    return track_.laps == 1 ||
           length(nearestOnGate(track_.gates.back(), start) - start) <= 2 * track_.hull.outerRadius();
  }

  // True if that wins the run.
  bool reach(const Mark& mark, double t, const Vec2& position) {
    if (wantsEvents() && mark.isGate) event(t, position, "gate", gateName(mark.index));
    if (wantsEvents() && !mark.isGate) event(t, position, "pickup", pickupName(mark.index));
    if (!mark.isGate) {
      ++lap_.pickups;
    } else if (mark.index + 1 == track_.gates.size()) {
      if ((++lap_.laps > 1 || timesFirstLap()) && !(lap_.bestLap < t - lapStart_))
        lap_.bestLap = t - lapStart_;
      lapStart_ = t;
    }
    return lap_.pickups == taken_.size() && (track_.gates.empty() || lap_.laps == track_.laps);
  }

  // Follows the leg for `duration`, which ends at the time `until`. True if it wins on the way.
  bool advance(const Leg& leg, double duration, double until) {
    for (const Mark& mark : findMarks(leg.shape(), leg.along(duration))) {
      const double after = leg.timeAt(mark.t, duration);
      const double t = std::min(kart_.time + after, until);
      if (!reach(mark, t, leg.shape().placementAt(mark.t).position)) continue;
      duration = after;
      until = t;
      end(kWon);
    }
    if (wantsFrames()) {
      clock_.takeBefore(until, [&](double t) {
        const double after = t - kart_.time;
        const Pose pose = leg.poseAt(after);
        frame(t, pose, leg.pace.speedAt(after) * leg.courseIn(pose), leg.turnRateAt(after));
      });
    }
    kart_.time = until;
    kart_.pose = leg.poseAt(duration);
    kart_.speed = leg.pace.speedAt(duration);
    lap_.distance += leg.pace.distanceAt(duration);
    lastTurnRate_ = leg.turnRateAt(duration);
    if (ended_ || duration == 0) lastCourse_ = leg.courseIn(kart_.pose);
    return ended_;
  }

  void meet(const Touch& touch, const Leg& leg) {
    const double pace = std::abs(kart_.speed);
    if (!walls_->meet(kart_, touch, leg)) return;
    ++lap_.collisions;
    const double closing = pace * std::abs(dot(touch.normal, leg.courseIn(kart_.pose)));
    event(kart_.time, kart_.pose.position, "impact", track_.scene.nameOf(touch.piece), closing,
          Vec3{touch.normal + 0.0, 0});
  }

  void end(Result result) {
    lap_.result = result;
    ended_ = true;
  }

  bool wantsFrames() const { return options_.recorder != nullptr && options_.recorder->wantsFrames; }
  bool wantsEvents() const { return options_.recorder != nullptr && options_.recorder->wantsEvents; }
  Vec3 centerAt(const Vec2& position) const { return {position, track_.scene.kartHeight / 2}; }

  std::span<const double> readings(const Pose& pose, double t) const {
    return options_.sensors ? options_.sensors->read(pose, t) : std::span<const double>();
  }

  void frame(double t, const Pose& pose, const Vec2& velocity, double turnRate) const {
    const Quat turn = turnDeg(kUnitZ, pose.headingDeg);
    const Vec3 level{velocity + 0.0, 0};  // adding zero turns -0 into 0
    options_.recorder->frame({t,
                              "kart",
                              centerAt(pose.position),
                              level,
                              {turn.w, 0, 0, turn.z},
                              {0, 0, turnRate},
                              readings(pose, t)});
  }

  void event(double t, const Vec2& position, std::string_view name, std::string_view other = {},
             double speed = kAbsent, const Vec3& normal = kAbsentVector) const {
    if (wantsEvents()) options_.recorder->event({t, name, "kart", other, centerAt(position), speed, normal});
  }

  const Track& track_;
  const Handling& handling_;
  const SimSettings& sim_;
  const std::vector<Control>& controls_;
  const DriveOptions& options_;
  Effort effort_{kEffortForRun + kEffortForControl * std::ssize(controls_)};
  Sweeper sweeper_{track_.scene, effort_};
  Timeline timeline_;
  FrameClock clock_{sim_.fps, 0, options_.recorder ? options_.recorder->times : std::span<const double>()};
  std::unique_ptr<WallLaw> walls_ =
      handling_.walls == Handling::kSlide
          ? slidingWalls(handling_, track_.hull, sim_.restSpeed, track_.scene, effort_)
          : bouncingWalls(handling_, track_.hull, sim_.restSpeed);

  KartState kart_{.pose = {track_.start.position, wrappedDeg(track_.start.headingDeg)}};
  Vec2 lastCourse_{1, 0};
  double lastTurnRate_ = 0;  // rad/s
  Lap lap_;
  bool ended_ = false;
  std::vector<bool> taken_ = std::vector<bool>(track_.pickups.items.size());
  LapCounter gates_{track_.gates, track_.laps};
  double lapStart_ = 0;  // s
};

}  // namespace

Lap drive(const Track& track, const Handling& handling, const SimSettings& sim,
          const std::vector<Control>& controls, const DriveOptions& options) {
  if (options.controller && sim.maxTime * sim.controlHz >= kMostTicks) {
    throw BadValue("sim.control_hz",
                   fmt::format("is {:g} for a sim.max_time of {:g} s; a run must have fewer than {} ticks",
                               sim.controlHz, sim.maxTime, kMostTicks));
  }
  return Drive(track, handling, sim, controls, options).run();
}

std::string gateName(std::size_t index) { return fmt::format("gate.{}", index); }
std::string pickupName(std::size_t index) { return fmt::format("pickup.{}", index); }

}  // namespace carom::kart
