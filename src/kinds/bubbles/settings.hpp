#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "kinds/bubbles/swarm.hpp"
#include "model/common.hpp"

namespace carom::bubbles {

inline constexpr int kMostBubbles = 1'000'000;

struct Control {
  double t = 0;                 // s
  std::optional<double> speed;  // m/s, to add
  std::optional<bool> pause;
};

struct Settings : Arena {
  World world;
  SimSettings sim;
  int count = 5;
  double speed = 2;           // m/s
  Vec2 speedLimits{0.5, 10};  // m/s
  double interval = 1;        // s
  std::vector<double> directionsDeg;
  std::vector<Control> controls;

  std::uint32_t released() const;  // how many bubbles appear by the end of the run
};

void declareSettings(Fields& fields, Settings& settings);

// Throws BadValue for what ranges cannot catch.
void validateSettings(const Settings& settings);

}  // namespace carom::bubbles
