#pragma once
// The second stage of a search: many climbers improve their own places, and in each heat fewer of them go on,
// judged with more care.

#include <span>
#include <vector>

#include "solve/survey.hpp"

namespace carom::solve {

struct Heat {
  std::size_t climbers;  // how many go on, after all that are left have been scored
  int moves;             // that each of them then tries
  double care;           // the share of the judge's full effort
};

std::vector<Heat> heatsFor(std::size_t dimensions);

// Gives places a score: 0 or more, and higher is better.
class Judge {
 public:
  virtual ~Judge() = default;

  // Scores are comparable until the next call of this.
  virtual void beginHeat(double care) = 0;

  // A place that will clearly not beat its entry in `bars` may be given 0.
  virtual std::vector<double> score(std::span<const Point> places, std::span<const double> bars) = 0;
};

// The best place found, starting from a survey that has hits.
Point climb(const Survey& start, std::size_t dimensions, Judge& judge);

}  // namespace carom::solve
