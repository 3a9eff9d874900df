#pragma once
// A hole, built for the ball engine and for pictures.

#include "kinds/minigolf/settings.hpp"

namespace carom::minigolf {

struct Edge {
  Vec3 from;  // m
  Vec3 to;    // m
};

// Where a tee or cup is asked to be.
struct Spot {
  Vec2 place;                    // m
  std::optional<double> height;  // m: the surface is at or under this
  std::string path;              // its key
  std::string origin;            // "FILE:LINE: " if a course file gave it
};

// Tiles and walls in world coordinates, from a course file or from tiles given in place.
struct Layout {
  std::vector<std::vector<Vec3>> tiles;
  std::vector<Edge> walls;
  Spot tee;
  Spot cup;
  std::optional<int> par;
};

// Throws BadValue, or InputError for a bad course file.
Layout layoutOf(const Settings& settings);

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
