#pragma once

#include <string>
#include <vector>

#include "geometry/shapes.hpp"

namespace carom {

// What a scenario looks like, for export and plots. It has no effect on a run.
struct Scenery {
  struct Part {
    std::string name;  // as in the events' `other`, or the frames' `body`
    std::string
        role;  // picks a colour: floor, wall, rim, board, green, cup, obstacle, goal, pickup, ball, ...
    Shape shape;
  };
  std::vector<Part> fixed;   // in world coordinates
  std::vector<Part> bodies;  // in each body's own coordinates; its frames place it
};

}  // namespace carom
