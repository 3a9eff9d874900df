#include "shot/shot_model.hpp"

#include "ball/trace.hpp"

namespace carom {

ShotModel::ShotModel()
    : lanes_(arena_, simulator_, [this](int lane, const BadValue* failure) {
        const Flying& flying = flying_[lane];
        if (failure != nullptr) return runs_->reject(flying.run, *failure);
        flying.attempt->conclude(runs_->outcomes[flying.run]);
      }) {}

void ShotModel::prepare() {
  if (settingChanged) {
    lastAim_.reset();
    checkedPlace_.reset();
    arena_.physics = physicsOf(world_, sim_, ball_);
    arena_.endHeight = sim_.endHeight.value_or(-kInfinity);
    arena_.scene.clear();
    buildSetting();
    addObstacles(obstacles_, arena_.scene);
    arena_.scene.finish();
    arena_.watch = watch(true);
    settingChanged = false;
  }
  validateLaunch(launch_);
  if (checkedPlace_ != launch_.position) {
    placeTouches_ = checkPlacement(simulator_, arena_.scene, launch_.position, "shot.position");
    checkedPlace_ = launch_.position;
  }
}

void ShotModel::validate() {
  prepare();
  aimedAt(bearing());
}

std::optional<ball::Target> ShotModel::aimedAt(const Vec2& bearing) const {
  if (!launch_.aims()) return std::nullopt;
  const std::optional<ball::Target> found = target(bearing);
  if (!found && launch_.launcher.present)
    throw BadValue("shot.launcher.wheel_hz", "is missing, and there is no goal to aim at");
  return found;
}

std::optional<Launched> ShotModel::launchFrom(const ball::Stance& stance) {
  ShotModel& shooter = asSeen(*this);
  if (seen) shooter.prepare();
  const ball::Stance believed =
      seen ? stanceOf(shooter.launch_, shooter.bearing(), shooter.ball_.radius) : stance;
  // The shooter faces where the target seems to be, and the azimuth is counted from where it is.
  const double turnDeg = seen ? angleBetweenDeg(stance.bearing, believed.bearing) : 0;
  const std::optional<ball::Target> wanted = shooter.aimedAt(believed.bearing);
  if (!wanted) return releaseShot(launch_, stance, nullptr, turnDeg);
  std::optional<Aimed>& last = shooter.lastAim_;
  if (!last || last->stance != believed || last->target != *wanted) {
    const auto isMade = [&shooter](const ball::State& first) { return shooter.isMadeAnyway(first); };
    last = {believed, *wanted, solveAim(shooter.arena_.physics, believed, *wanted, isMade)};
  }
  if (!last->aim) return std::nullopt;
  const Intent intent = intentOf(shooter.launch_, last->aim->release);
  return releaseShot(launch_, stance, &intent, turnDeg);
}

std::optional<Launched> ShotModel::launched() {
  prepare();
  return launchFrom(stanceOf(launch_, bearing(), ball_.radius));
}

void ShotModel::makeExplicit() {
  if (const std::optional<Launched> shot = launched()) fixRelease(launch_, *shot);
}

Attempt& ShotModel::start(int lane, bool columns) {
  const ball::Stance stance = stanceOf(launch_, bearing(), ball_.radius);
  const std::optional<Launched> launched = launchFrom(stance);
  const ball::State first = launched ? launched->state : ball::State{0, stance.position};
  Attempt& attempt = newAttempt(lane, stance, first, columns);
  launchedOk_ = launched.has_value();
  ball::Shot& shot = attempt.shot;
  shot = {first, sim_.maxTime, &attempt};
  shot.wantsEnd = columns || !decidesEarly();
  if (launched) {
    attempt.release = launched->release;
    attempt.wheelHz = launched->wheelHz;
  }
  return attempt;
}

void ShotModel::run(Outcome& outcome, Recorder* recorder) { runAlone(outcome, recorder, true); }

void ShotModel::runAlone(Outcome& outcome, Recorder* recorder, bool columns) {
  prepare();
  arena_.watch = watch(columns);
  Attempt& attempt = start(0, columns);
  std::optional<ball::Trace> trace;
  if (recorder != nullptr)
    attempt.shot.trace = &trace.emplace(arena_.physics, arena_.scene, *recorder, sim_.fps);
  ball::Referee noRules;
  if (recorder != nullptr && !recorder->times.empty()) attempt.shot.referee = &noRules;
  if (launchedOk_) simulator_.play(attempt.shot);
  attempt.shot.referee = &attempt;
  if (trace) trace->finish(attempt.shot.state);
  attempt.conclude(outcome);
}

void ShotModel::runInLane(Runs& runs, std::size_t i) {
  const int lane = lanes_.freeLane();
  prepare();
  Attempt& attempt = start(lane, runs.wantsColumns);
  if (launchedOk_ && (placeTouches_ || sim_.maxTime == 0)) simulator_.begin(attempt.shot);
  if (!launchedOk_ || attempt.shot.ending != ball::Ending::None) return attempt.conclude(runs.outcomes[i]);
  flying_[lane] = {&attempt, i};
  lanes_.launch(lane, attempt.shot);
}

// Lanes share one setting, so the first run of each setting goes alone, and those that follow it in lanes.
void ShotModel::simulate(Runs& runs) {
  runs_ = &runs;
  lanes_.abandon();
  bool inLanes = false;
  for (std::size_t i = 0; i < runs.outcomes.size(); ++i) {
    if (!runs.load(i)) continue;
    if (settingChanged) {
      lanes_.drain();
      inLanes = false;
    }
    try {
      if (inLanes) {
        runInLane(runs, i);
      } else if (runs.recording) {
        run(runs.outcomes[i], runs.recorder());
      } else {
        runAlone(runs.outcomes[i], nullptr, runs.wantsColumns);
        inLanes = runs.simd && lanes_.isUsable();
      }
    } catch (const BadValue& reason) {
      runs.reject(i, reason);
    }
  }
  lanes_.drain();
}

}  // namespace carom
