// What a user is told about a fit, beyond its numbers.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "base/counted.hpp"
#include "base/text/numbers.hpp"
#include "batch/scenario/values.hpp"
#include "search/fit/answer.hpp"
#include "search/fit/first_flight.hpp"

namespace carom::fit {
namespace {

// A track is missed if its rms is this many times its noise, and either has a plain cause or is this share of
// the track's own rms about its centre. Real flights that are fitted through a bounce reach 4% of that.
constexpr double kBeyondNoise = 4;
constexpr double kGrossShareOfTrack = 0.06;
constexpr double kGrossShareWithBounces = 0.12;  // each one magnifies a small error in its timing
constexpr double kLeastShareOfTrack = 0.002;
constexpr double kNegligibleMiss = 1e-6;

constexpr double kGrossShareOfOutcome = 0.15;  // of its rms about zero
constexpr double kGrossDeviations = 5;

std::string measure(double value, std::string_view unit) {
  return fmt::format("{}{}{}", formatNumber(value, 3), unit.empty() ? "" : " ", unit);
}

// How a shot with that result ends, as in "this shot ...".
std::string endingOf(const Problem& problem, int result) {
  if (result == Outcome::kInvalid) return "cannot be simulated";
  const std::string_view word = problem.plan.kind().results[result];
  return word == "timeout" ? "is cut off by sim.max_time" : fmt::format("ends with the result {}", word);
}

Vec3 inSpace(const Measurements& data, const Vec3& byChannel) {
  Vec3 vector;
  for (std::size_t i = 0; i < data.width(); ++i)
    vector[static_cast<int>(data.channels[i].index)] = byChannel[static_cast<int>(i)];
  return vector;
}

// Among those that the fit has kept. It bends the whole path.
bool hasWildPoint(const GroupAnswer& found) {
  const double limit = 5 * median(found.distances);
  for (std::size_t i = 0; i < found.distances.size(); ++i) {
    if (!found.estimate.leftOut[i] && found.distances[i] > limit) return true;
  }
  return false;
}

// What the measured and the simulated first flight show to be wrong with the file's axes or units.
std::string causeInFall(const Measurements& data, const GroupAnswer& found, const FirstFlight& measured,
                        const FirstFlight& simulated) {
  constexpr double kFalling = 5;            // m/s^2
  constexpr double kOtherFall = 0.07;       // of the fall; yards for metres add 0.094
  constexpr double kRmsOfParabola = 0.037;  // of t²/2 about its best line, over 1 s
  if (data.form != Measurements::Form::Positions) return "";
  const Vec3 seen = inSpace(data, measured.acceleration);
  const Vec3 made = inSpace(data, simulated.acceleration);
  if (std::max(std::abs(seen.y), std::abs(seen.z)) > 50 * std::max(std::abs(made.z), 2 * kFalling))
    return "It falls far faster than a ball does. A unit other than metres goes in the header, as in \"x "
           "(mm)\", "
           "and pixels are px and py";
  if (std::abs(seen.y) > std::max(kFalling, 3 * std::abs(seen.z)) && std::abs(seen.y - made.y) > kFalling)
    return "It falls along y, but z is up here. If y is up in the file, add --up y; if z is, --up z";
  if (seen.z > kFalling && made.z < -kFalling) return "It falls upward; --map z=-COLUMN flips an axis";
  const double excess = std::abs(seen.z - made.z);
  const bool isGross = seen.z < 2 * made.z || seen.z > made.z / 2;
  const double duration = data.groups[found.estimate.group].times[measured.points - 1];
  const bool isProven = excess > -kOtherFall * made.z && !hasWildPoint(found) &&
                        kRmsOfParabola * excess * square(duration) > kBeyondNoise * measured.noise;
  if (made.z < -kFalling && seen.z < 0 && (isGross || isProven))
    return fmt::format(
        "It falls at {}, and the scenario at {}. Check the rate, and the units, which go in the "
        "header, as in \"x (ft)\". If they are right, fit the spin and the release too",
        measure(-seen.z, "m/s^2"), measure(-made.z, "m/s^2"));
  return "";
}

std::string likelyCause(const Problem& problem, const GroupAnswer& found, const FirstFlight& measured,
                        const FirstFlight& simulated) {
  const auto fits = [&](Unknown::Role role) {
    return std::ranges::count(problem.unknowns, role, &Unknown::role) > 0;
  };
  const bool fitsMotion =
      fits(Unknown::Role::Velocity) || (fits(Unknown::Role::Speed) && fits(Unknown::Role::Elevation));
  if ((!fits(Unknown::Role::Position) && length(measured.place - simulated.place) > found.rms / 4) ||
      (!fitsMotion && length(measured.rate - simulated.rate) > length(measured.rate) / 10))
    return "It does not start as the scenario does. Fit the release too, as with --for "
           "shot.position,shot.velocity";
  const auto worst = std::ranges::max_element(found.distances);
  const Group& track = problem.data.groups[found.estimate.group];
  const double beside = worst == found.distances.begin() ? worst[1] : worst[-1];
  if (hasWildPoint(found) && (measured.points == track.size() || *worst > 2 * beside))
    return fmt::format("A few points are wild, as on line {}; --robust leaves them out",
                       track.lines[static_cast<std::size_t>(worst - found.distances.begin())]);
  if (measured.points < track.size())
    return fmt::format(
        "Its first flight ends near line {}. Cut away what is not the flight, or give the scenario "
        "the surface that it meets, and fit that and the spin",
        track.lines[measured.points]);
  return "The scenario lacks something that the track shows, such as spin or wind, or has an obstacle in its "
         "way. "
         "Each track needs its own release, by --each";
}

std::string trackMisfit(const Problem& problem, const GroupAnswer& found) {
  const Measurements& data = problem.data;
  const Group& track = data.groups[found.estimate.group];
  const auto lacking = std::ranges::find_if(found.distances, [](double d) { return std::isnan(d); });
  if (lacking != found.distances.end())
    return fmt::format("{}: this point cannot be simulated: {}",
                       data.place(track, static_cast<std::size_t>(lacking - found.distances.begin())),
                       found.simulated.failure.empty() ? "the body is behind the camera, or absent"
                                                       : found.simulated.failure);
  const std::vector<Vec3> places = placesOf(track, data.width());
  Vec3 centre;
  double size = 0;
  const auto count = static_cast<double>(found.points);
  for (std::size_t i = 0; i < places.size(); ++i)
    centre += found.estimate.leftOut[i] ? Vec3() : places[i] / count;
  for (std::size_t i = 0; i < places.size(); ++i)
    size += found.estimate.leftOut[i] ? 0 : square(length(places[i] - centre)) / count;
  size = std::sqrt(size);
  if (found.rms <= std::max(kLeastShareOfTrack * size, kNegligibleMiss)) return "";
  const FirstFlight measured = findFirstFlight(track, data.width());
  if (found.rms <= kBeyondNoise * measured.noise) return "";

  const FirstFlight simulated =
      findFirstFlight({"", track.lines, found.simulated.numbers, track.times}, data.width());
  std::string cause = causeInFall(data, found, measured, simulated);
  if (cause.empty() && found.simulated.stranded > 0 && !found.estimate.leftOut.back())
    cause = fmt::format("The run ends before line {}; cut the track there, or remove what ends the run",
                        track.lines[track.size() - found.simulated.stranded]);
  const bool bounces = measured.points < track.size() && simulated.points < track.size();
  if (cause.empty() && found.rms <= (bounces ? kGrossShareWithBounces : kGrossShareOfTrack) * size) return "";
  return fmt::format("{}: the scenario does not follow this track: rms {}, where its noise is about {}. {}",
                     data.place(track), measure(found.rms, data.channels[0].unit),
                     measure(measured.noise, data.channels[0].unit),
                     cause.empty() ? likelyCause(problem, found, measured, simulated) : cause);
}

// Shots have no neighbours to show their noise. So an outcome is missed if its residuals are large, beside
// all that was measured in its unit, and lie mostly along a line over the simulated values.
std::string outcomeMisfit(const Measurements& data, const Answer& answer, std::size_t of) {
  constexpr double kAlongLine = 0.75;  // of the sum of squares
  const Channel& channel = data.channels[of];
  std::vector<Vec2> points;  // the simulated value, and the residual
  double size = 0;
  Vec2 mean;
  for (const GroupAnswer& found : answer.groups) {
    const std::vector<double>& measured = data.groups[found.estimate.group].measured;
    for (std::size_t i = 0; i < measured.size(); ++i) {
      if (found.estimate.leftOut[i / data.width()] || std::isnan(measured[i])) continue;
      if (data.channels[i % data.width()].unit == channel.unit) size += square(measured[i]);
      if (i % data.width() != of) continue;
      mean += points.emplace_back(found.simulated.numbers[i], measured[i] - found.simulated.numbers[i]);
    }
  }
  if (points.empty()) return "";
  const auto count = static_cast<double>(points.size());
  mean = mean / count;
  double squares = 0;
  double spread = 0;
  double slope = 0;
  for (const Vec2& point : points) {
    squares += square(point.y);
    spread += square(point.x - mean.x);
    slope += (point.x - mean.x) * point.y;
  }
  const double alongLine = count * square(mean.y) + (spread > 0 ? square(slope) / spread : 0);
  const double rms = std::sqrt(squares / count);
  // Or else every row is simulated as the same shot, while they differ as no repeats of one would.
  const bool unlike = spread <= 1e-12 * size && squares > square(2 * kGrossShareOfOutcome) * size &&
                      std::ranges::all_of(points, [](const Vec2& point) { return point.x + point.y > 0; });
  if (squares <= square(kGrossShareOfOutcome) * size || (alongLine <= kAlongLine * squares && !unlike) ||
      rms <= std::max(kGrossDeviations * channel.deviation, kNegligibleMiss))
    return "";
  return fmt::format(
      "{}: the scenario does not give the measured {}: rms {}. Check the columns' units and signs, "
      "and that --map names those which set up each shot",
      data.source, channel.name, measure(rms, channel.unit));
}

// A value that the data would take further, but for its bound or for a shot that would lose its outcome.
std::string heldBack(const Problem& problem, const GroupAnswer& found) {
  const Group& group = problem.data.groups[found.estimate.group];
  for (std::size_t i = 0; i < problem.unknowns.size(); ++i) {
    const Unknown& unknown = problem.unknowns[i];
    const double value = found.estimate.values[i];
    if (!found.uncertainties[i].heldBack) continue;
    if (value == unknown.range.min || value == unknown.range.max)
      return fmt::format(
          "{} ended on its {} bound, {}, and {} asks for a value beyond it. Either the range is too "
          "narrow, or a unit or another value of the scenario is wrong",
          unknown.path, value == unknown.range.min ? "lower" : "upper", formatNumber(value),
          unknown.each ? problem.data.nameOf(group) : "the data");
    if (!found.brinks.empty())
      return fmt::format(
          "{}: {} stopped short of the best value, at which this shot {} and has no such outcome",
          problem.data.place(group, found.brinks.begin()->first), unknown.path,
          endingOf(problem, found.brinks.begin()->second));
  }
  return "";
}

// A sideways motion that was not seen may be taken as none. A rise and fall cannot, and it changes the drag.
std::string unseenRise(const Problem& problem) {
  using Role = Unknown::Role;
  const auto isHeldRise = [](const Unknown& u) {
    return u.unmeasured && (u.role == Role::Elevation || (u.role == Role::Velocity && u.axis == 2));
  };
  const auto dependsOnIt = [](const Unknown& u) {
    return !u.unmeasured && u.role != Role::Position && u.role != Role::Velocity && u.role != Role::Azimuth;
  };
  const auto rise = std::ranges::find_if(problem.unknowns, isHeldRise);
  const auto other = std::ranges::find_if(problem.unknowns, dependsOnIt);
  if (problem.data.channels.back().index == 2 || rise == problem.unknowns.end() ||
      other == problem.unknowns.end())
    return "";
  return fmt::format(
      "{}: the track has no z to give {}, on which {} depends. Name its column "
      "with --map z=COLUMN, or set that value and leave it out of the fit",
      problem.data.source, rise->path, other->path);
}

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
        return group.estimate.values[i] == bound && !group.uncertainties[i].idle &&
               !problem.unknowns[i].unmeasured;
      });
      if (!path.empty())
        remarks.push_back(fmt::format("{} ended on its {} bound, {}", path,
                                      bound == range.min ? "lower" : "upper", formatNumber(bound)));
    }
  }
}

void tellOutliers(const Problem& problem, const Answer& answer, Remarks& remarks) {
  const Measurements& data = problem.data;
  std::vector<std::string> outliers;
  for (const GroupAnswer& found : answer.groups) {
    const Group& group = data.groups[found.estimate.group];
    for (std::size_t point = 0; point < group.size(); ++point) {
      if (found.isOutlier(point)) outliers.push_back(std::to_string(group.lines[point]));
    }
  }
  if (!outliers.empty())
    remarks.push_back(atLines(
        data, outliers, fmt::format("left out {} as wild (outliers)", counted(outliers.size(), "point"))));
}

void tellUnmeasured(const Problem& problem, Remarks& remarks) {
  std::vector<std::string> paths;
  for (const Unknown& unknown : problem.unknowns) {
    if (unknown.unmeasured) paths.push_back(unknown.path);
  }
  if (!paths.empty()) remarks.push_back("not fitted, as the track lacks that axis: " + listed(paths));
}

std::string summaryOf(const Measurements& data, const Answer& answer) {
  std::size_t points = 0;
  std::vector<double> errors;
  for (const GroupAnswer& group : answer.groups) {
    points += group.points;
    if (group.points > 0) errors.push_back(group.rms);
  }
  std::string line = "fitted " + counted(points, data.isTrack() ? "point" : "shot");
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

std::string failureOf(const Problem& problem, const Answer& answer) {
  const Measurements& data = problem.data;
  std::string failure;
  for (const GroupAnswer& found : answer.groups) {
    if (failure.empty() && data.isTrack()) failure = trackMisfit(problem, found);
    if (failure.empty() && found.points == 0)
      failure =
          data.place(data.groups[found.estimate.group]) + ": no run gives the outcome that was measured";
  }
  for (std::size_t i = 0; i < data.width() && failure.empty() && !data.isTrack(); ++i)
    failure = outcomeMisfit(data, answer, i);
  for (const GroupAnswer& found : answer.groups) {
    if (failure.empty()) failure = heldBack(problem, found);
  }
  if (failure.empty()) failure = unseenRise(problem);
  if (answer.converged) return failure;
  return (failure.empty() ? "" : failure + ". ") + "The search did not converge within --iterations";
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
      }
    }
  }
  Remarks warnings;
  for (const auto& [what, places] : lines) warnings.push_back(atLines(problem.data, places, what));
  return warnings;
}

Remarks remarksOnAnswer(const Problem& problem, const Answer& answer) {
  Remarks remarks;
  tellOutliers(problem, answer, remarks);
  tellUnmeasured(problem, remarks);
  tellUndetermined(problem, answer, remarks);
  tellBounds(problem, answer, remarks);
  remarks.push_back(summaryOf(problem.data, answer));
  return remarks;
}

}  // namespace carom::fit
