#include "solve/intervals.hpp"

#include <algorithm>

namespace carom::solve {
namespace {

constexpr std::uint64_t kScanBlock = 65536;

// An end of an interval lies between these. They are equal at an end of the range.
struct Edge {
  double made;
  double missed;
};

std::vector<Edge> scanForEdges(Prober& prober, std::uint64_t steps) {
  const Range& range = prober.ranges()[0];
  std::vector<Edge> edges;
  double last = range.at(0);
  bool inside = false;
  for (std::uint64_t first = 0; first < steps; first += kScanBlock) {
    std::vector<double> values;
    for (std::uint64_t i = first; i < std::min(steps, first + kScanBlock); ++i)
      values.push_back(range.at(static_cast<double>(i) / static_cast<double>(steps - 1)));
    values.erase(std::unique(values.begin(), values.end()), values.end());
    const std::vector<Count> counts = prober.exact(values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const bool made = counts[i].made > 0;
      if (made != inside) edges.push_back(made ? Edge{values[i], last} : Edge{last, values[i]});
      inside = made;
      last = values[i];
    }
  }
  if (inside) edges.push_back({last, last});
  return edges;
}

// Each round halves every gap that still holds an allowed value, so the rounds end.
void narrow(Prober& prober, std::vector<Edge>& edges) {
  while (true) {
    std::vector<Edge*> open;
    std::vector<double> middles;
    for (Edge& edge : edges) {
      const auto [low, high] = std::minmax(edge.made, edge.missed);
      const double middle = prober.ranges()[0].between(low, high);
      if (middle <= low || middle >= high) continue;
      open.push_back(&edge);
      middles.push_back(middle);
    }
    if (open.empty()) return;
    const std::vector<Count> counts = prober.exact(middles);
    for (std::size_t i = 0; i < open.size(); ++i)
      (counts[i].made > 0 ? open[i]->made : open[i]->missed) = middles[i];
  }
}

}  // namespace

std::vector<Interval> findIntervals(Prober& prober, std::uint64_t steps) {
  std::vector<Edge> edges = scanForEdges(prober, steps);
  narrow(prober, edges);
  std::vector<Interval> intervals;
  for (std::size_t i = 0; i < edges.size(); i += 2) intervals.push_back({edges[i].made, edges[i + 1].made});
  return intervals;
}

}  // namespace carom::solve
