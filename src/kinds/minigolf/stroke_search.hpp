#pragma once
// Finding strokes from one lie, and what a golfer's errors make of them.

#include <functional>
#include <vector>

#include "kinds/minigolf/stroke.hpp"

namespace carom::minigolf {

struct TriedStroke {
  Stroke stroke;
  Rehearsal result;

  bool holes() const { return result.end == End::Holed; }
};

// Strokes in every direction, each at the same number of speeds, slowest first.
struct Fan {
  std::size_t speeds = 0;
  std::vector<TriedStroke> strokes;

  // The indices of those with the least cost, best first, and no two in neighbouring directions.
  std::vector<std::size_t> best(const std::vector<double>& costs, std::size_t count) const;

  // Each cost mixed with its neighbours', which is a first guess of what errors will do to it.
  std::vector<double> blurred(const std::vector<double>& costs) const;
};

// The stroke as it comes out, for two standard normal draws.
Stroke withErrors(Stroke stroke, double aimSdDeg, double speedSd, const Vec2& draws);

class StrokeSearch {
 public:
  StrokeSearch(Practice& on, const ball::State& lie) : practice(on), lie_(lie) {}

  Stroke straight() const;  // at the cup, as if the ground were level and clear

  // From a first guess, the stroke that crosses the cup's middle with the speed to run `golfer.past` beyond.
  TriedStroke toCup(const Stroke& guess);
  TriedStroke toPlace(const Stroke& guess, const Vec3& place);

  Fan fan(std::size_t directions, std::size_t speeds);

  // toCup() from the fan's nearest misses.
  std::vector<TriedStroke> holeOuts(const Fan& fan, std::size_t count);

  // What becomes of a stroke for a fixed spread of errors. A golfer with none gets a trace of them.
  std::vector<Rehearsal> scatter(const Stroke& stroke);

  Practice& practice;

 private:
  TriedStroke home(const Stroke& guess, const std::function<Vec2(const Rehearsal&)>& missOf, double tolerance,
                   int steps);

  ball::State lie_;
};

// The longest time in which a moving obstacle repeats, and how far into it it is at t = 0. Both 0 for none.
struct Cycle {
  double period = 0;  // s
  double start = 0;   // s
};
Cycle slowestCycle(const Settings& settings);

}  // namespace carom::minigolf
