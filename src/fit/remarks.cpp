#include "fit/remarks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "fit/first_flight.hpp"
#include "scenario/values.hpp"
#include "support/counted.hpp"
#include "text/numbers.hpp"

namespace carom::fit {
namespace {

using Remarks = std::vector<std::string>;

std::string listed(std::vector<std::string> items) {
  constexpr std::size_t kMostListed = 20;
  if (items.size() <= kMostListed) return joinText(items);
  const std::size_t more = items.size() - kMostListed;
  items.resize(kMostListed);
  return fmt::format("{} and {} more", joinText(items), more);
}

std::string atLines(const Measurements& data, const std::vector<std::string>& lines,
                    const std::string& what) {
  return fmt::format("{}: {}: line{} {}", data.source, what, lines.size() > 1 ? "s" : "", listed(lines));
}

std::string endingOf(const Problem& problem, int result) {
  if (result == Outcome::kInvalid) return "cannot be simulated";
  const std::string_view word = problem.plan.kind().results[result];
  return word == "timeout" ? "is cut off by sim.max_time" : fmt::format("ends with the result {}", word);
}

// The unknown's path, with the groups in which something holds of it. Empty if there are none.
std::string pathWhere(const Problem& problem, const Answer& answer, std::size_t unknown,
                      const std::function<bool(const GroupAnswer&)>& holds) {
  const auto count =
      static_cast<std::size_t>(std::count_if(answer.groups.begin(), answer.groups.end(), holds));
  const std::string& path = problem.unknowns[unknown].path;
  if (count == 0 || count == answer.groups.size()) return count == 0 ? "" : path;
  const GroupAnswer& first = *std::find_if(answer.groups.begin(), answer.groups.end(), holds);
  return fmt::format("{} (in {}{})", path, problem.data.nameOf(problem.data.groups[first.estimate.group]),
                     count > 1 ? fmt::format(" and {} more", count - 1) : "");
}

void tellUndetermined(const Problem& problem, const Answer& answer, Remarks& remarks) {
  for (const bool idle : {true, false}) {
    std::vector<std::string> paths;
    for (std::size_t i = 0; i < problem.unknowns.size(); ++i) {
      paths.push_back(pathWhere(problem, answer, i, [&](const GroupAnswer& group) {
        return group.uncertainties[i].undetermined && group.uncertainties[i].idle == idle;
      }));
    }
    std::erase(paths, "");
    if (paths.empty()) continue;
    remarks.push_back(
        fmt::format("the data cannot determine {}, so se is empty there: {}", listed(paths),
                    idle ? "a change has no effect on what was measured"
                         : "other values fit as well. Fix what you know with --set, and fit the rest"));
  }
}

void tellBounds(const Problem& problem, const Answer& answer, Remarks& remarks) {
  for (std::size_t i = 0; i < problem.unknowns.size(); ++i) {
    const Quantity& range = problem.unknowns[i].range;
    for (const double bound : {range.min, range.max}) {
      const std::string path = pathWhere(problem, answer, i, [&](const GroupAnswer& group) {
        return group.estimate.values[i] == bound && !group.uncertainties[i].idle;
      });
      if (!path.empty())
        remarks.push_back(fmt::format("{} ended on its {} bound, {}", path,
                                      bound == range.min ? "lower" : "upper", formatNumber(bound)));
    }
  }
}

void tellPoints(const Problem& problem, const Answer& answer, Remarks& remarks) {
  const Measurements& data = problem.data;
  std::vector<std::string> outliers;
  std::vector<std::string> lacking;
  std::vector<std::string> stranded;
  std::string reason = "the body is behind the camera, or absent";
  for (const GroupAnswer& found : answer.groups) {
    const Group& group = data.groups[found.estimate.group];
    if (!found.simulated.failure.empty()) reason = found.simulated.failure;
    for (std::size_t point = 0; point < group.size(); ++point) {
      const std::string line = std::to_string(group.lines[point]);
      if (found.isOutlier(point)) outliers.push_back(line);
      if (std::isnan(found.distances[point]) && data.isTrack()) lacking.push_back(line);
      if (point + found.simulated.stranded >= group.size()) stranded.push_back(line);
    }
  }
  const auto tell = [&](const std::vector<std::string>& lines, const std::string& what) {
    if (!lines.empty()) remarks.push_back(atLines(data, lines, what));
  };
  tell(outliers, fmt::format("left out {} as wild (outliers)", counted(outliers.size(), "point")));
  tell(lacking,
       fmt::format("left out {} that cannot be simulated ({})", counted(lacking.size(), "point"), reason));
  tell(stranded, fmt::format("the run ends before {}, and its last place is compared",
                             counted(stranded.size(), "point")));
}

// The standard errors take the residuals for noise. Residuals that follow each other are not.
void tellMisfit(const Problem& problem, const Answer& answer, Remarks& remarks) {
  constexpr double kSmoothness = 25;  // the mean square of a residual over that of its change; 1/2 for noise
  constexpr double kNegligible = 1e-4;  // m or px
  if (!problem.data.isTrack()) return;
  const std::size_t width = problem.data.width();
  double sizes = 0;
  double changes = 0;
  double count = 0;
  for (const GroupAnswer& found : answer.groups) {
    const std::vector<double>& measured = problem.data.groups[found.estimate.group].measured;
    const auto residual = [&](std::size_t i) { return measured[i] - found.simulated.numbers[i]; };
    for (std::size_t i = width; i < measured.size(); ++i) {
      if (found.estimate.leftOut[i / width] || found.estimate.leftOut[i / width - 1]) continue;
      sizes += square(residual(i));
      changes += square(residual(i) - residual(i - width));
      ++count;
    }
  }
  if (sizes > kSmoothness * changes && sizes > count * square(kNegligible)) {
    remarks.emplace_back(
        "the residuals are smooth curves and not noise, so the scenario lacks something that the data shows, "
        "and "
        "the standard errors are too small");
  }
}

std::string summaryOf(const Measurements& data, const Answer& answer) {
  std::size_t points = 0;
  std::vector<double> errors;
  for (const GroupAnswer& group : answer.groups) {
    points += group.points;
    if (group.points > 0) errors.push_back(group.rms);
  }
  std::string line = fmt::format(
      "{} {}", answer.converged ? "fitted" : "did not converge; these are the best values found for",
      counted(points, data.isTrack() ? "point" : "shot"));
  if (errors.empty()) return line;
  const std::string& unit = data.channels[0].unit;
  const bool oneUnit = std::ranges::count(data.channels, unit, &Channel::unit) == std::ssize(data.channels);
  const auto written = [&](double error) {
    return formatNumber(error, 3) + (oneUnit && !unit.empty() ? " " + unit : "");
  };
  if (answer.groups.size() == 1) return line + "; rms " + written(errors[0]);
  return fmt::format("{} in {} groups; median rms {}, worst {}", line, answer.groups.size(),
                     written(median(errors)), written(*std::max_element(errors.begin(), errors.end())));
}

}  // namespace

Remarks remarksOnData(const Measurements& data) {
  constexpr double kGravity = 9.81;  // m/s^2
  constexpr std::size_t kMostTried = 9;
  if (data.form != Measurements::Form::Positions) return {};
  std::vector<double> along[3];
  for (std::size_t g = 0; g < std::min(data.groups.size(), kMostTried); ++g) {
    const Vec3 acceleration = findFirstFlight(data.groups[g], data.width()).acceleration;
    for (std::size_t i = 0; i < data.width(); ++i)
      along[data.channels[i].index].push_back(acceleration[static_cast<int>(i)]);
  }
  const double y = median(along[1]) / kGravity;
  const double z = median(along[2]) / kGravity;
  const auto fallsInMilliseconds = [](double share) { return share < -0.5e-6 && share > -1.5e-6; };
  if (std::max(std::abs(y), std::abs(z)) < 1.5e-6 && (fallsInMilliseconds(y) || fallsInMilliseconds(z))) {
    throw InputError(data.source +
                     ": the track falls as if its times were in milliseconds; a unit other than "
                     "seconds goes in the header, as in \"t (ms)\"");
  }
  if (std::max(-y, -z) > 50)
    return {data.source +
            ": the track falls far faster than a ball does; a unit other than metres goes in the header, as "
            "in \"x (mm)\""};
  if (y < -0.6 && y < -3 * std::abs(z))
    return {data.source + ": the track falls along y, but z is up here; if y is up in the file, add --up y"};
  return {};
}

Remarks warningsOnAnswer(const Problem& problem, const Answer& answer) {
  std::map<std::string, std::vector<std::string>> lines;  // by what is wrong with them
  for (const GroupAnswer& found : answer.groups) {
    for (std::size_t point = 0; point < found.simulated.results.size(); ++point) {
      const auto add = [&](const std::string& what) {
        lines[what].push_back(std::to_string(problem.data.groups[found.estimate.group].lines[point]));
      };
      const int result = found.simulated.results[point];
      if (result == Outcome::kInvalid) {
        add(fmt::format("left out each shot that cannot be simulated ({})", found.simulated.failure));
      } else if (std::isnan(found.distances[point])) {
        add("left out each shot that has no such outcome, because it " + endingOf(problem, result));
      } else if (const auto brink = found.brinks.find(point); brink != found.brinks.end()) {
        add("the answer may be biased, because the search stopped just short of values at which a shot " +
            endingOf(problem, brink->second));
      } else if (problem.plan.kind().results[result] == "timeout") {
        add("a run is cut off by sim.max_time, and is compared as it was then");
      }
    }
  }
  Remarks warnings;
  for (const auto& [what, places] : lines) warnings.push_back(atLines(problem.data, places, what));
  return warnings;
}

Remarks remarksOnAnswer(const Problem& problem, const Answer& answer) {
  Remarks remarks;
  tellPoints(problem, answer, remarks);
  tellUndetermined(problem, answer, remarks);
  tellBounds(problem, answer, remarks);
  tellMisfit(problem, answer, remarks);
  remarks.push_back(summaryOf(problem.data, answer));
  return remarks;
}

}  // namespace carom::fit
