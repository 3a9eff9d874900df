#pragma once
// One ball on its way, and the rules of the game that watch it.

#include <cstdint>

#include "ball/step_interpolant.hpp"

namespace carom::ball {

class Trace;
struct Shot;

// A game's rules. They observe a shot and may end it, but never move the ball.
class Referee {
 public:
  virtual ~Referee() = default;

  // Sees the first `duration` seconds of at least every step that the game's Watch asks for. Returns how
  // far into it the shot ends, or infinity if it goes on.
  virtual double follow(const Shot& /*shot*/, const StepInterpolant& /*step*/, double /*duration*/) {
    return kInfinity;
  }

  // The ball is about to bounce off a surface, or to begin lasting contact. True ends the shot first.
  virtual bool hit(const Shot& /*shot*/, int /*surface*/, const Vec3& /*normal*/) { return false; }

  // The ball passes smoothly onto another surface, which is no hit. True ends the shot.
  virtual bool rolledOnto(const Shot& /*shot*/, int /*surface*/) { return false; }

  // The ball starts in contact with a surface.
  virtual void placedOn(const Shot& /*shot*/, int /*surface*/, const Vec3& /*normal*/) {}

  // The ball touches a numbered patch, perhaps not for the first time.
  virtual void onPatch(const Shot& /*shot*/, int /*patch*/) {}
};

enum class Ending {
  None,
  Called,  // by the referee
  Height,  // it fell to the end height
  Rest,
  Timeout,
  Crushed,  // by a moving surface
};

// The last face that a ball rolled on, by which the next is known as part of the same surface.
struct Footing {
  int surface = -1;
  bool amongFacets = false;  // it came onto this face from another of one curve
  double t = 0;              // s
  Vec3 normal;
};

// The steps of contact for which a ball has stayed near one place.
struct Stay {
  Vec3 place;        // m
  double since = 0;  // s
  int steps = 0;

  // Counts one more, or begins anew if the ball has gone farther than `reach` (m).
  int count(const State& state, double reach) {
    const Vec3 moved = state.position - place;
    if (steps == 0 || dot(moved, moved) > square(reach)) *this = {state.position, state.t};
    return ++steps;
  }
};

// What shows whether a ball is getting anywhere.
struct Progress {
  std::int64_t effort = 0;  // the work of contact beyond its count of steps, in steps of flight
  std::int64_t reviewedWork = 0;
  std::int64_t reviewedSteps = 0;
  double reviewedTime = 0;  // s
  Vec3 reviewedPlace;       // m
  int slowSteps = 0;        // of contact, in a row, below the rest speed
  int facetsCrossed = 0;
  Stay onSpot;
  Stay nearSpot;
};

struct Shot {
  State state;
  double endTime = 0;  // s
  Referee* referee = nullptr;
  Trace* trace = nullptr;  // may be null
  Ending ending = Ending::None;
  std::int64_t steps = 0;
  bool inOpening = false;
  bool wantsEnd = true;  // false if only the way it ends will be read, and not its last time and state
  Footing footing{};
  Progress progress{};
};

}  // namespace carom::ball
