#include <algorithm>

#include "kinds/kart/vehicle.hpp"

namespace carom::kart {
namespace {

// Pressing on an obstacle would take ever shorter steps. Instead, a turn that is held back waits until the
// kart has driven a short way, and a pinned kart that turns waits a short time before it drives again.
constexpr double kHeldTurnWait = 0.01;  // outer radii
constexpr double kPinnedWait = 0.01;    // s

class BouncingWalls final : public WallLaw {
 public:
  BouncingWalls(const Handling& handling, const Hull& hull, double restSpeed)
      : handling_(handling), shortWay_(kHeldTurnWait * hull.outerRadius()), restSpeed_(restSpeed) {}

  Intent next(KartState& kart) override {
    if (turnedSincePinned_ && kart.time >= pinnedAt_ + kPinnedWait) blocked_ = 0;
    const bool isPressing = kart.speed == 0 && signOf(kart.throttle) == blocked_;
    const SpeedChange change = isPressing ? SpeedChange{} : speedChange(handling_, kart.speed, kart.throttle);
    Intent intent = freeLeg(handling_, kart, change, turnHeld_ ? 0 : kart.steer);
    if (isPressing && blocked_ != 0 && (turnedSincePinned_ || intent.leg.pace.turnRate() != 0))
      intent.waitsUntil = std::max(pinnedAt_ + kPinnedWait, kart.time);
    if (turnHeld_) intent.leg.longest = intent.leg.pace.timeToCover(shortWay_);
    return intent;
  }

  void controlsChanged() override {
    turnHeld_ = false;
    blocked_ = 0;
  }

  void moved(const KartState& kart, const Intent& intent, double duration, bool touched) override {
    const double distance = intent.leg.pace.distanceAt(duration);
    if (distance > 0) {
      turnHeld_ = false;
      justBounced_ = false;
      blocked_ = 0;
    }
    if (distance > shortWay_) pinned_ = false;
    if (duration > 0 && intent.leg.pace.turnRate() != 0) turnedSincePinned_ = true;
    if (!touched && kart.time == intent.waitsUntil) turnedSincePinned_ = true;
  }

  bool meet(KartState& kart, const Touch& touch, const Leg& leg) override {
    turnHeld_ = !touch.drivenInto;
    if (turnHeld_) return false;

    const double pace = std::abs(kart.speed);
    const bool counts = pace > 0 && (!pinned_ || pace >= restSpeed_);
    // A kart that bounces straight into something else has no room to move either way.
    pinned_ = handling_.bounce * pace < restSpeed_ || justBounced_;
    justBounced_ = !pinned_;
    kart.speed = pinned_ ? 0 : -handling_.bounce * kart.speed;
    if (pinned_) {
      blocked_ = leg.pace.direction();
      pinnedAt_ = kart.time;
      turnedSincePinned_ = false;
    }
    return counts;
  }

 private:
  const Handling& handling_;
  double shortWay_;   // m
  double restSpeed_;  // m/s

  bool turnHeld_ = false;
  bool justBounced_ = false;  // and has not moved since
  bool pinned_ = false;       // and has hardly moved since
  double blocked_ = 0;        // the direction in which it cannot drive off, or 0
  double pinnedAt_ = 0;       // s
  bool turnedSincePinned_ = false;
};

}  // namespace

std::unique_ptr<WallLaw> bouncingWalls(const Handling& handling, const Hull& hull, double restSpeed) {
  return std::make_unique<BouncingWalls>(handling, hull, restSpeed);
}

}  // namespace carom::kart
