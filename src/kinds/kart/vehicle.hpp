#pragma once
// How a kart goes on from where it is, and what a wall does to it.

#include <memory>

#include "kinds/kart/handling.hpp"
#include "kinds/kart/leg.hpp"
#include "kinds/kart/touch.hpp"

namespace carom::kart {

struct KartState {
  double time = 0;  // s
  Pose pose;
  double speed = 0;  // m/s, negative in reverse
  double throttle = 0;
  double steer = 0;
};

// The next leg, up to the first of its limits or a touch.
struct Intent {
  Leg leg;
  SpeedChange change{};
  double waitsUntil = kInfinity;  // s; finite if it is pinned, but will try again then
};

// The leg of a kart that touches nothing.
Intent freeLeg(const Handling& handling, const KartState& kart, const SpeedChange& change, double steer);

class WallLaw {
 public:
  virtual ~WallLaw() = default;

  virtual Intent next(KartState& kart) = 0;
  virtual void controlsChanged() = 0;

  // The kart has followed the leg for `duration` (s).
  virtual void moved(const KartState& kart, const Intent& intent, double duration, bool touched) = 0;

  // Then it met this. True if that counts as a collision.
  virtual bool meet(KartState& kart, const Touch& touch, const Leg& leg) = 0;
};

std::unique_ptr<WallLaw> bouncingWalls(const Handling& handling, const Hull& hull, double restSpeed);
std::unique_ptr<WallLaw> slidingWalls(const Handling& handling, const Hull& hull, double restSpeed,
                                      const Scene& scene, Effort& effort);

}  // namespace carom::kart
