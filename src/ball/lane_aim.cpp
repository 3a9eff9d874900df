#include "ball/lane_aim.hpp"

#include "ball/aim_equations.hpp"
#include "ball/vector_unit.hpp"

namespace carom::ball {

void LaneAim::solve(std::span<AimTask> tasks) {
  static_assert(kMostLaneAimSteps < kLeastAimSteps);
  if (tasks.empty()) return;
  const int count = static_cast<int>(tasks.size());
  const bool freesElevation = tasks[0].target.entryAngleDeg.has_value();
  for (int lane = 0; lane < count; ++lane) {
    const auto& [arena, edition, stance, target, settled, aim] = tasks[lane];
    const double entryAngleDeg = target.entryAngleDeg.value_or(0);
    const double tolerance = aimTolerance(stance, target);
    const Four guess = vacuumGuess(stance, target, arena->physics.air.gravity);
    passAim(arena->physics, stance, target.point, entryAngleDeg, tolerance, guess,
            RowCursor<WriteNumber, AimRow>{rows_.data(), lane});
  }
  const std::uint64_t converged =
      vectorUnit().aim({tasks[0].arena->physics.air, freesElevation, rows_.data(), count});
  for (int lane = 0; lane < count; ++lane) {
    AimTask& task = tasks[lane];
    Four x;
    Aim aim;
    passAnswer(x, aim.arrival, RowCursor<FetchNumber, AimRow>{rows_.data(), lane});
    aim.release = releaseOf(x);
    const Vec2& limits = task.target.elevationLimitsDeg;
    task.settled = (converged >> lane & 1) != 0 && task.target.entryAngleDeg.has_value() == freesElevation &&
                   x[kElevation] >= limits.x && x[kElevation] <= limits.y &&
                   serves(aim, task.stance, task.target);
    if (task.settled) task.aim = aim;
  }
}

}  // namespace carom::ball
