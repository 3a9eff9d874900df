#pragma once
// One ball on its way, and the rules of the game that watch it.

#include <cstdint>

#include "ball/lanes/kernel.hpp"

namespace carom::ball {

class Trace;
struct Arena;
struct Shot;

// A game's rules. They observe a shot and may end it, but never move the ball.
class Referee {
 public:
  virtual ~Referee() = default;

  // Sees the first `duration` seconds of at least every arc that the game's Watch asks for. Returns how
  // far into it the shot ends, or infinity if it goes on.
  virtual double follow(const Shot& /*shot*/, const Arc& /*arc*/, double /*duration*/) { return kInfinity; }

  // When follow() would end the shot in this arc, if nothing came between. Only several balls need it.
  virtual double foresee(const Arc& /*arc*/) const { return kInfinity; }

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
  Piled,    // balls lie on each other
  Failed,   // among others: finishing it throws the reason
};

// How a ball moves next. A kernel does the first three, and Contact whatever is between them. It is Stepping
// while a step of Contact's is only planned.
enum class Mode { Flying, Rolling, Pressed, Placed, Stepping };

// The last face that a ball rolled on, by which the next is known as part of the same surface.
struct Footing {
  int surface = -1;
  bool amongFacets = false;  // it came onto this face from another of one curve
  double t = 0;              // s
  Vec3 normal;
};

// What shows whether a ball is getting anywhere.
struct Progress {
  struct Mark {
    Vec3 place;               // m
    double t = 0;             // s
    std::int64_t steps = -1;  // negative until it is set
  };

  std::int64_t effort = 0;  // the work of contact beyond its count of steps, in steps of flight
  std::int64_t reviewedWork = 0;
  Mark reviewed{{}, 0, 0};
  Mark spot;  // since when it has kept to one spot
  int facetsCrossed = 0;
};

// The touch that a kernel carries on.
struct HeldTouch : Hold {
  std::uint64_t id;
  int surface;
  int patch;
  Vec3 point;  // m, on a flat face
};

struct Shot : Ball {
  Shot() = default;
  Shot(const Arena& in, const State& first, double until, Referee& rules);

  HeldTouch& held() const { return *static_cast<HeldTouch*>(hold); }

  const Arena* arena = nullptr;
  Referee* referee = nullptr;
  Trace* trace = nullptr;  // may be null
  // The cells of its arena's gates, empty until each is crossed; null if they are not wanted.
  double* crossings = nullptr;
  // Among several balls: where its next arc is held, until it is known how much of it is played.
  Arc* planned = nullptr;
  std::int64_t steps = 0;
  Mode mode = Mode::Placed;
  Ending ending = Ending::None;
  bool inOpening = false;
  bool searchesAside = false;  // every arc, wherever it goes
  bool wantsEnd = true;        // false if only the way it ends will be read, and not its last time and state
  Footing footing{};
  Progress progress{};
};

}  // namespace carom::ball
