#pragma once
// One run: from each control, change of speed or touch to the next.

#include <span>
#include <vector>

#include "kinds/kart/parameters.hpp"
#include "kinds/kart/sensors.hpp"
#include "kinds/kart/sweep.hpp"
#include "model/controller.hpp"
#include "model/records.hpp"

namespace carom::kart {

enum Result { kWon, kRest, kUnreachable, kTimeout };

// Where a kart drives.
struct Track {
  const Scene& scene;
  const Pickups& pickups;
  Hull hull;
  Pose start;
  std::span<const Gate> gates{};
  int laps = 1;
};

struct Lap {
  Result result = kTimeout;
  double time = 0;  // s
  Pose pose;
  std::size_t pickups = 0;
  std::int64_t collisions = 0;
  double distance = 0;  // m
  int laps = 0;
  double bestLap = kAbsent;  // s
  PairCounts pairs;
  std::vector<Control> answers;  // a controller's, as controls that give this drive again, bit for bit
};

struct DriveOptions {
  Recorder* recorder = nullptr;
  Result whenStill = kRest;  // the result if it ends still, with no control left
  Sensors* sensors = nullptr;
  Controller* controller = nullptr;  // only for a drive with no controls
};

// Throws BadValue for a run that takes more work than one run may.
Lap drive(const Track& track, const Handling& handling, const SimSettings& sim,
          const std::vector<Control>& controls, const DriveOptions& options = {});

std::string pickupName(std::size_t index);
std::string gateName(std::size_t index);

}  // namespace carom::kart
