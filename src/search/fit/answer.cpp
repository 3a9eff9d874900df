#include "search/fit/answer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/counted.hpp"

namespace carom::fit {
namespace {

// A track needs more numbers than unknowns, since its first point shows nothing of the motion.
void requireEnoughPoints(const Problem& problem) {
  const Measurements& data = problem.data;
  const std::size_t spare = data.isTrack() ? 1 : 0;
  std::size_t total = 0;
  for (const Group& group : data.groups) {
    const auto numbers = static_cast<std::size_t>(
        std::count_if(group.measured.begin(), group.measured.end(), [](double v) { return !std::isnan(v); }));
    total += numbers;
    if (numbers >= problem.own.size() + spare && group.size() > spare) continue;
    throw InputError(fmt::format("{}: too few points: {} has {}, with {}, to find {}", data.place(group),
                                 data.nameOf(group), counted(group.size(), "point"),
                                 counted(numbers, "measured number"), counted(problem.own.size(), "value")));
  }
  const std::size_t unknowns = problem.shared.size() + problem.own.size() * data.groups.size();
  if (total < unknowns + spare) {
    throw InputError(fmt::format("{}: too few points: it has {} to find {}", data.source,
                                 counted(total, "measured number"), counted(unknowns, "value")));
  }
}

void measureResiduals(const Problem& problem, Worker& worker, GroupAnswer& answer) {
  const Group& group = problem.data.groups[answer.estimate.group];
  const std::size_t width = problem.data.width();
  answer.simulated = problem.simulate(worker, answer.estimate);
  double sum = 0;
  for (std::size_t point = 0; point < group.size(); ++point) {
    double squared = 0;
    for (std::size_t i = point * width; i < (point + 1) * width; ++i) {
      if (!std::isnan(group.measured[i])) squared += square(answer.simulated.numbers[i] - group.measured[i]);
    }
    answer.distances.push_back(std::sqrt(squared));
    if (answer.estimate.leftOut[point] || std::isnan(squared)) continue;
    sum += squared;
    ++answer.points;
  }
  answer.rms = answer.points > 0 ? std::sqrt(sum / static_cast<double>(answer.points)) : kAbsent;
}

// The search never gives up a shot's outcome, so it stops where the next step would lose one.
void findBrinks(const Problem& problem, Worker& worker, GroupAnswer& answer) {
  constexpr double kClose = 2e-3;  // scales
  for (std::size_t i = 0; i < problem.unknowns.size(); ++i) {
    for (const double step : {kClose, -kClose}) {
      Estimate moved = answer.estimate;
      double& value = moved.values[i];
      value = problem.unknowns[i].held(value + step * problem.unknowns[i].scaleAt(value));
      const Simulated there = problem.simulate(worker, moved);
      const std::vector<double> apart = problem.distances(moved, there);
      for (std::size_t point = 0; point < apart.size(); ++point) {
        if (apart[point] == kInfinity && !moved.leftOut[point]) answer.brinks[point] = there.results[point];
      }
    }
  }
}

TableSchema withGroupColumn(const Measurements& data, TableSchema schema) {
  if (data.by.empty()) return schema;
  const bool hasLabels = std::ranges::any_of(data.groups, isLabel, &Group::name);
  schema.insert(schema.begin(), {data.by, CellType::Copied, Origin::Kept, hasLabels});
  return schema;
}

}  // namespace

Answer findAnswer(Problem& problem, const SearchOptions& options) {
  requireEnoughPoints(problem);
  const Solution solution = search(problem, options);
  const auto uncertainties = assess(problem, solution.estimates);
  Answer answer{std::vector<GroupAnswer>(solution.estimates.size()), solution.converged};
  problem.forEach(answer.groups.size(), [&](Worker& worker, std::size_t g) {
    answer.groups[g] = {solution.estimates[g], uncertainties[g]};
    measureResiduals(problem, worker, answer.groups[g]);
    if (!problem.data.isTrack()) findBrinks(problem, worker, answer.groups[g]);
  });
  return answer;
}

void requireValidShot(Problem& problem, const Answer& answer) {
  std::vector<Simulated> groups(answer.groups.size());
  problem.forEach(groups.size(), [&](Worker& worker, std::size_t g) {
    groups[g] = problem.simulate(worker, answer.groups[g].estimate);
  });
  for (const Simulated& group : groups) {
    if (std::ranges::count(group.results, Outcome::kInvalid) < std::ssize(group.results)) return;
  }
  throw InputError(fmt::format("{}: {} (no shot of {} can be simulated)", problem.plan.scenario.label,
                               groups[0].failure, problem.data.source));
}

void writeValues(const Problem& problem, const Answer& answer, TableSink& sink) {
  TableSchema schema;
  for (const Unknown& unknown : problem.unknowns)
    schema.push_back(
        {.name = unknown.path, .rank = ColumnSpec::Rank::Always, .unit = std::string(unknown.range.unit)});
  for (const Unknown& unknown : problem.unknowns) schema.push_back({"se." + unknown.path});
  schema.insert(schema.end(), {{"rms"}, {"points", CellType::Integer}});
  schema = withGroupColumn(problem.data, schema);
  sink.begin(schema);
  ColumnBlock rows(schema);
  for (const GroupAnswer& group : answer.groups) {
    BlockColumn* column = rows.columns.data();
    if (!problem.data.by.empty()) (column++)->add(problem.data.groups[group.estimate.group].name);
    for (const double value : group.estimate.values) (column++)->add(value);
    for (const Uncertainty& uncertainty : group.uncertainties) (column++)->add(uncertainty.standardError);
    (column++)->add(group.rms);
    column->add(static_cast<double>(group.points));
  }
  sink.write(rows);
}

void writeResiduals(const Problem& problem, const Answer& answer, TableSink& sink) {
  const Measurements& data = problem.data;
  TableSchema schema{{"line", CellType::Integer}};
  if (data.isTrack()) schema.push_back({"t"});
  for (const Channel& channel : data.channels) {
    for (const char* prefix : {"measured.", "simulated.", "residual."})
      schema.push_back({prefix + channel.name});
  }
  schema.insert(schema.end(), {{"distance"}, {"outlier", CellType::Flag}});
  schema = withGroupColumn(data, schema);
  sink.begin(schema);
  for (const GroupAnswer& found : answer.groups) {
    const Group& group = data.groups[found.estimate.group];
    ColumnBlock rows(schema);
    for (std::size_t point = 0; point < group.size(); ++point) {
      BlockColumn* column = rows.columns.data();
      if (!data.by.empty()) (column++)->add(group.name);
      (column++)->add(group.lines[point]);
      if (data.isTrack()) (column++)->add(group.times[point]);
      for (std::size_t i = point * data.width(); i < (point + 1) * data.width(); ++i) {
        const double simulated = found.simulated.numbers[i];
        for (const double cell : {group.measured[i], simulated, group.measured[i] - simulated})
          (column++)->add(cell);
      }
      (column++)->add(found.distances[point]);
      column->add(found.isOutlier(point) ? 1.0 : 0.0);
    }
    sink.write(rows);
  }
}

}  // namespace carom::fit
