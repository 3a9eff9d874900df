#pragma once

#include <string>
#include <vector>

#include "geometry/shapes.hpp"

namespace carom {

// What a scenario looks like, for export and plots. It has no effect on a run.
struct Scenery {
  struct Part {
    std::string name;  // as in the events' `other`, or the frames' `body`
    std::string role;  // picks a colour: floor, wall, rim, board, green, cup, obstacle, goal, ball, ...
    Shape shape;
    std::string parent;  // of a joint: the body that carries it, which has frames at the same times
  };
  std::vector<Part> fixed;   // in world coordinates
  std::vector<Part> bodies;  // in each body's own coordinates; its frames place it

  // A line that only helps the eye.
  struct Marking {
    std::string role;          // floor, board or net
    std::vector<Vec3> points;  // m
  };
  std::vector<Marking> markings;

  // How pictures and replays show a run.
  struct Display {
    std::string view{};                // empty: the side from which the motion looks widest
    std::string scoreEvent = "score";  // what the score counts
    std::string scoreName = "score";
    std::string pointer{};   // the body whose x axis aims; empty: the last launch shows the aim
    double topSpeed = 0;     // m/s, at full power; 0 if there is none
    bool liveSpeed = false;  // whether the power shown is the present speed, not the launch's
    bool hasGoal = true;     // whether a run can be made at all
  } display;
};

}  // namespace carom
