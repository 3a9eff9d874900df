#pragma once

#include "kinds/bubbles/settings.hpp"
#include "model/controls.hpp"
#include "model/records.hpp"

namespace carom::bubbles {

enum Result { kAllTrapped, kSomeFree };
enum OwnColumn { kTrappedColumn, kCollisionsColumn, kAllTrappedTimeColumn, kBouncesColumn };

// Memory that one run leaves for the next.
struct Workspace {
  Swarm swarm;
  Timeline timeline;
};

// Simulates valid settings. Throws BadValue as soon as the run is seen to need too much work.
void simulate(const Settings& settings, const Directions& directions, Workspace& workspace, Outcome& outcome,
              Recorder* recorder);

}  // namespace carom::bubbles
