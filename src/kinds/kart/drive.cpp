#include "kinds/kart/drive.hpp"

#include <fmt/core.h>

#include "model/controls.hpp"
#include "model/frame_clock.hpp"
#include "support/error.hpp"

namespace carom::kart {
namespace {

// Pressing on an obstacle would take ever shorter steps. Instead, a turn that is held back waits until the
// kart has driven a short way, and a pinned kart that turns waits a short time before it drives again.
constexpr double kHeldTurnWait = 0.01;  // outer radii
constexpr double kPinnedWait = 0.01;    // s

constexpr std::int64_t kEffortForRun = 200'000'000;
constexpr std::int64_t kEffortForControl = 2'000;

// How the speed changes, until it reaches zero or a limit.
struct SpeedChange {
  double acceleration = 0;      // m/s²
  double duration = kInfinity;  // s
  double finalSpeed = 0;        // m/s
};

SpeedChange speedChange(const Handling& handling, double speed, double throttle) {
  const double direction = signOf(speed != 0 ? speed : throttle);
  const double limit = handling.topSpeed(direction);
  const double pace = std::abs(speed);
  const double push = throttle * handling.acceleration * direction;

  // Only a bounce takes it past a limit, and there the throttle can only brake.
  const double gain = (pace > limit ? std::min(push, 0.0) : push) - handling.friction;
  const double goal = gain > 0 || pace > limit ? limit : 0;
  if (gain == 0 || goal == pace) return {0, kInfinity, speed};
  return {gain * direction, (goal - pace) / gain, goal * direction + 0.0};
}

class Drive {
 public:
  Drive(const Track& track, const Handling& handling, const SimSettings& sim,
        const std::vector<Control>& controls, const DriveOptions& options)
      : track_(track),
        handling_(handling),
        sim_(sim),
        controls_(controls),
        options_(options),
        effort_(kEffortForRun + kEffortForControl * static_cast<std::int64_t>(controls.size())),
        sweeper_(track.scene, effort_, options.broadPhase),
        clock_(sim.fps, 0, options.recorder ? options.recorder->times : std::span<const double>()),
        taken_(track.pickups.items().size()) {
    timeline_.start(controls);
    lap_.pose = {track.start.position, wrappedDeg(track.start.headingDeg)};
  }

  Lap run() {
    try {
      while (!ended_) step();
    } catch (const Effort::Spent&) {
      throw WorkLimit(
          "sim.max_time",
          fmt::format("is {:g} s, but by {:g} s, after {} collisions, the drive has taken the most "
                      "steps that one run may; shorten it, or lower kart.bounce or the speed",
                      sim_.maxTime, lap_.time, lap_.collisions));
    }
    if (lap_.result == kRest) event(lap_.time, lap_.pose.position, "rest");
    event(lap_.time, lap_.pose.position, "end");
    if (wantsFrames()) frame(lap_.time, lap_.pose, speed_, lastTurnRate_);
    lap_.pairs = sweeper_.counts();
    return lap_;
  }

 private:
  // Each step reaches a control, the end of a change of speed, a touch, or the end of a wait.
  void step() {
    effort_.spend(Effort::kStep);
    applyControls();
    if (lap_.time >= driveAgainAt()) blocked_ = 0;
    const bool isPressing = speed_ == 0 && signOf(throttle_) == blocked_;
    const SpeedChange change = isPressing ? SpeedChange{} : speedChange(handling_, speed_, throttle_);
    const Motion motion(lap_.pose, speed_, change.acceleration,
                        turnHeld_ ? 0 : steer_ * handling_.turnRateDeg);
    lastTurnRate_ = motion.turnRate();

    const bool isWaiting = isPressing && blocked_ != 0 && (turnedSincePinned_ || motion.turnRate() != 0);
    const bool isOver = motion.isStill() && timeline_.done() && !isWaiting;
    if (isOver || lap_.time >= sim_.maxTime) {
      if (!advance(motion, 0, lap_.time)) end(isOver ? options_.whenStill : kTimeout);
      return;
    }

    double until = std::min(timeline_.nextTime(), sim_.maxTime);
    if (isWaiting) until = std::min(until, std::max(pinnedAt_ + kPinnedWait, lap_.time));
    const double whole = until - lap_.time;
    double duration = std::min(whole, change.duration);
    if (turnHeld_) duration = std::min(duration, motion.timeToCover(shortWay()));
    const std::optional<Touch> touch = sweeper_.firstTouch(motion, track_.hull, duration);
    if (touch) duration = touch->t;

    if (advance(motion, duration, duration == whole ? until : std::min(lap_.time + duration, until))) return;
    if (duration == change.duration || (speed_ - change.finalSpeed) * change.acceleration > 0) {
      speed_ = change.finalSpeed;
    }
    if (isWaiting && !touch && lap_.time == until) turnedSincePinned_ = true;
    if (touch) meet(*touch, motion);
  }

  void applyControls() {
    timeline_.takeThrough(lap_.time, [&](std::size_t index) {
      throttle_ = controls_[index].throttle.value_or(throttle_);
      steer_ = controls_[index].steer.value_or(steer_);
      turnHeld_ = false;
      blocked_ = 0;
    });
  }

  double shortWay() const { return kHeldTurnWait * track_.hull.outerRadius(); }
  double driveAgainAt() const { return turnedSincePinned_ ? pinnedAt_ + kPinnedWait : kInfinity; }

  // Follows the motion for `duration`, which ends at the time `until`. True if it wins on the way.
  bool advance(const Motion& motion, double duration, double until) {
    for (const Collection& got : sweeper_.collect(motion, track_.hull, duration, track_.pickups, taken_)) {
      const double t = std::min(lap_.time + got.t, until);
      if (wantsEvents()) event(t, motion.placementAt(got.t).position, "pickup", pickupName(got.pickup));
      if (++lap_.pickups < taken_.size()) continue;
      duration = got.t;
      until = t;
      end(kWon);
    }
    if (wantsFrames()) {
      clock_.takeBefore(until, [&](double t) {
        frame(t, motion.poseAt(t - lap_.time), motion.speedAt(t - lap_.time), motion.turnRate());
      });
    }
    const double distance = motion.distanceAt(duration);
    lap_.time = until;
    lap_.pose = motion.poseAt(duration);
    lap_.distance += distance;
    speed_ = motion.speedAt(duration);
    if (distance > 0) {
      turnHeld_ = false;
      justBounced_ = false;
      blocked_ = 0;
    }
    if (distance > shortWay()) pinned_ = false;
    if (duration > 0 && motion.turnRate() != 0) turnedSincePinned_ = true;
    return ended_;
  }

  void meet(const Touch& touch, const Motion& motion) {
    turnHeld_ = !touch.drivenInto;
    if (turnHeld_) return;

    const double pace = std::abs(speed_);
    if (pace > 0 && (!pinned_ || pace >= sim_.restSpeed)) {
      ++lap_.collisions;
      const double closing = pace * std::abs(dot(touch.normal, directionDeg(lap_.pose.headingDeg)));
      event(lap_.time, lap_.pose.position, "impact", track_.scene.nameOf(touch.piece), closing,
            Vec3{touch.normal + 0.0, 0});
    }
    // A kart that bounces straight into something else has no room to move either way.
    pinned_ = handling_.bounce * pace < sim_.restSpeed || justBounced_;
    justBounced_ = !pinned_;
    speed_ = pinned_ ? 0 : -handling_.bounce * speed_;
    if (!pinned_) return;
    blocked_ = motion.direction();
    pinnedAt_ = lap_.time;
    turnedSincePinned_ = false;
  }

  void end(Result result) {
    lap_.result = result;
    ended_ = true;
  }

  bool wantsFrames() const { return options_.recorder != nullptr && options_.recorder->wantsFrames; }
  bool wantsEvents() const { return options_.recorder != nullptr && options_.recorder->wantsEvents; }
  Vec3 centerAt(const Vec2& position) const { return {position, track_.scene.kartHeight() / 2}; }

  void frame(double t, const Pose& pose, double speed, double turnRate) const {
    const Quat turn = turnDeg(kUnitZ, pose.headingDeg);
    const Vec2 velocity = speed * directionDeg(pose.headingDeg) + 0.0;  // adding zero turns -0 into 0
    options_.recorder->frame(
        {t, "kart", centerAt(pose.position), Vec3{velocity, 0}, {turn.w, 0, 0, turn.z}, {0, 0, turnRate}});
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
  Effort effort_;
  Sweeper sweeper_;
  Timeline timeline_;
  FrameClock clock_;
  std::vector<bool> taken_;

  Lap lap_;
  bool ended_ = false;
  double speed_ = 0;         // m/s, along the heading
  double lastTurnRate_ = 0;  // rad/s
  double throttle_ = 0;
  double steer_ = 0;

  bool turnHeld_ = false;
  bool justBounced_ = false;  // and has not moved since
  bool pinned_ = false;       // and has hardly moved since
  double blocked_ = 0;        // the direction in which it cannot drive off, or 0
  double pinnedAt_ = 0;       // s
  bool turnedSincePinned_ = false;
};

}  // namespace

Lap drive(const Track& track, const Handling& handling, const SimSettings& sim,
          const std::vector<Control>& controls, const DriveOptions& options) {
  return Drive(track, handling, sim, controls, options).run();
}

std::string pickupName(std::size_t index) { return fmt::format("pickup.{}", index); }

}  // namespace carom::kart
