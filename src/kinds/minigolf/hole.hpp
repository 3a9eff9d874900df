#pragma once
// A hole, built for the ball engine and for pictures.

#include "kinds/minigolf/layout.hpp"

namespace carom::minigolf {

struct Hole {
  Layout layout;
  Vec3 start;  // m, the ball's centre on the tee
  Ring lip;    // of the cup
  int wallSurface = 0;
  int bottomSurface = 0;
};

// Fills the arena. Throws BadValue, or InputError for a bad file.
Hole buildHole(const Settings& settings, ball::Arena& arena);

Scenery sceneryOf(const Settings& settings, const Hole& hole);

}  // namespace carom::minigolf
