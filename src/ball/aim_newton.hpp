#pragma once

#include <optional>

#include "ball/aim_equations.hpp"

namespace carom::ball {

// The release, and the time of flight, that would meet the target in a vacuum.
Four vacuumGuess(const Stance& stance, const Target& target, double gravity);

// Newton's method on the release and the time of flight. It asks for one flight at a time, so that those of
// many aims can share the lanes.
class AimNewton {
 public:
  AimNewton(const Stance& stance, const Target& target, const Four& guess)
      : x_(guess),
        trial_(guess),
        tolerance_(aimTolerance(stance, target)),
        freesElevation_(target.entryAngleDeg.has_value()) {}

  bool wantsFlight() const { return phase_ < Phase::Converged; }
  const Four& trial() const { return trial_; }
  // The trial's miss, or none if it cannot be flown; and the velocity at the end of the last flight.
  void take(const std::optional<Four>& miss, const Vec3& arrival);

  bool converged() const { return phase_ == Phase::Converged; }
  const Four& answer() const { return x_; }

 private:
  enum class Phase { Starting, Sloping, Improving, Converged, Failed };

  void accept(const Four& miss, const Vec3& arrival);
  void nudge(int unknown);
  void chooseChange(const Vec3& arrival);
  void tryChange(int halvings);

  Four x_;
  Four trial_;
  Four miss_{};  // of x
  Four change_{};
  Jacobian slopes_{};
  double size_ = 0;  // of that miss
  double tolerance_;
  Phase phase_ = Phase::Starting;
  int part_ = 0;  // the unknown being nudged, or the halvings of the change
  int iterations_ = 0;
  bool freesElevation_;
};

}  // namespace carom::ball
