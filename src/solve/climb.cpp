#include "solve/climb.hpp"

#include <algorithm>
#include <numeric>

#include "solve/moves.hpp"

namespace carom::solve {
namespace {

struct Field {
  std::vector<Point> places;
  std::vector<double> scores;
};

// The best first; of equals, the earlier.
Field bestOf(const std::vector<Point>& places, std::size_t count, Judge& judge) {
  const std::vector<double> scores = judge.score(places, std::vector<double>(places.size()));
  std::vector<std::size_t> order(places.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&scores](std::size_t a, std::size_t b) { return scores[a] > scores[b]; });
  Field best;
  for (const std::size_t i : std::span(order).first(std::min(count, order.size()))) {
    best.places.push_back(places[i]);
    best.scores.push_back(scores[i]);
  }
  return best;
}

// A climber competes only with itself here, so separate peaks each keep theirs.
void tryMoves(Field& field, const Point& widths, Moves& moves, Judge& judge) {
  std::vector<Point> next = field.places;
  for (Point& place : next) place = moves.propose(place, field.places, widths);
  const std::vector<double> scores = judge.score(next, field.scores);
  for (std::size_t i = 0; i < next.size(); ++i) {
    if (scores[i] <= field.scores[i]) continue;
    field.places[i] = next[i];
    field.scores[i] = scores[i];
  }
}

// Climbers scatter round a peak, so the mean of the leaders is often nearer to it than any of them.
void addMeans(std::vector<Point>& places) {
  std::vector<Point> means;
  Point sum{};
  for (std::size_t count = 1; count <= places.size(); ++count) {
    Point mean{};
    for (std::size_t axis = 0; axis < kMostRanges; ++axis) {
      sum[axis] += places[count - 1][axis];
      mean[axis] = sum[axis] / static_cast<double>(count);
    }
    if (count == 3 || count == 6 || count == places.size()) means.push_back(mean);
  }
  places.insert(places.begin(), means.rbegin(), means.rend());
}

}  // namespace

std::vector<Heat> heatsFor(std::size_t dimensions) {
  // Along one range there is no ridge to follow.
  if (dimensions == 1)
    return {{128, 0, 1.0 / 256}, {32, 6, 1.0 / 64}, {12, 5, 1.0 / 16}, {6, 4, 1.0 / 4}, {3, 4, 1}, {1, 0, 2}};
  const int more = 2 * static_cast<int>(dimensions - 2);
  return {{256, 0, 1.0 / 256},     {96, 12 + more, 1.0 / 64}, {40, 10 + more, 1.0 / 16},
          {18, 8 + more, 1.0 / 4}, {8, 6 + more, 1},          {1, 0, 2}};
}

Point climb(const Survey& start, std::size_t dimensions, Judge& judge) {
  Moves moves(dimensions);
  std::vector<Point> places = start.hits;
  for (const Heat& heat : heatsFor(dimensions)) {
    judge.beginHeat(heat.care);
    addMeans(places);
    Field field = bestOf(places, heat.climbers, judge);
    for (int i = 0; i < heat.moves; ++i) tryMoves(field, start.widths, moves, judge);
    places = field.places;
  }
  return places.front();
}

}  // namespace carom::solve
