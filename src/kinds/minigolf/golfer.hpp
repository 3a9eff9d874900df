#pragma once

#include <memory>
#include <vector>

#include "kinds/minigolf/hole_map.hpp"

namespace carom::minigolf {

// Chooses strokes. A choice depends only on the settings and the lie, so what is kept from one run to the
// next saves time and changes nothing.
class Golfer {
 public:
  explicit Golfer(const Variation& variation) : variation_(variation) {}

  void learn(const Settings& settings);  // whenever they have changed

  Stroke choose(const ball::State& lie);

 private:
  struct Choice {
    Vec3 position;  // m
    double t;       // s
    Stroke stroke;
  };

  Stroke decide(const ball::State& lie);
  const HoleMap& map();

  const Variation& variation_;
  std::unique_ptr<Practice> practice_;
  std::vector<double> mapKey_;
  std::shared_ptr<const HoleMap> map_;
  // The first ones since learn(), which every play of a golfer with no errors repeats.
  std::vector<Choice> choices_;
};

}  // namespace carom::minigolf
