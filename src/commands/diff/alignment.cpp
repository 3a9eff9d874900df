// Holding two tables against each other whose rows are at different times.

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>
#include <vector>

#include "base/error.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "commands/diff/compared_table.hpp"

namespace carom {
namespace {

// The share of each table's time that must be compared. The first is asked for less, because a simulation
// often goes on after a log has stopped.
constexpr double kLeastShare = 0.5;
constexpr double kLeastShareOfFirst = 0.2;

struct TimeSpan {
  double from = std::numeric_limits<double>::infinity();
  double to = -std::numeric_limits<double>::infinity();

  void include(double t) { *this = {std::min(from, t), std::max(to, t)}; }
  bool empty() const { return from > to; }
  bool covers(const TimeSpan& whole, double share) const {
    return !empty() && (whole.from == whole.to || to - from > share * (whole.to - whole.from));
  }
  std::string text() const {
    return empty() ? "no time" : formatNumber(from, 6) + " to " + formatNumber(to, 6);
  }
};

// One body of one run.
struct Series {
  std::vector<double> times;  // this and the next two are of the first table's rows
  std::vector<long long> lines;
  std::vector<Cell> cells;
  TimeSpan first;
  TimeSpan second;
  TimeSpan compared;

  // Numbers lie on the line between two rows. Anything else is that of the earlier row.
  void interpolate(double t, Comparison::Side& side) const {
    const std::size_t after =
        std::min<std::size_t>(std::ranges::lower_bound(times, t) - times.begin(), times.size() - 1);
    const std::size_t before = after > 0 && times[after] > t ? after - 1 : after;
    const std::size_t width = side.cells.size();
    side.time = t;
    side.line = lines[before];
    for (std::size_t i = 0; i < width; ++i) {
      std::optional<double>& number = (side.cells[i] = cells[before * width + i]).number;
      const std::optional<double>& next = cells[after * width + i].number;
      if (number && next && before < after)
        *number += (*next - *number) * ((t - times[before]) / (times[after] - times[before]));
    }
  }
};

class Aligner {
 public:
  Aligner(Comparison& comparison, ComparedTable& a, ComparedTable& b)
      : comparison_(comparison), a_(a), b_(b) {}

  void loadFirst() {
    const Comparison::Side& row = comparison_.a;
    while (a_.next(comparison_.a)) {
      a_.readNumbers(comparison_.a);
      if (!isWanted()) continue;
      Series& series = series_[nameOf(a_)];
      if (*row.time < series.first.to)
        throw InputError(
            fmt::format("{}: --align: {} falls here; expected it to rise", a_.place(), comparison_.clock));
      // The line from q to the next row's -q would pass through no orientation.
      if (!series.times.empty())
        comparison_.faceAlike(std::span(series.cells).last(row.cells.size()), comparison_.a.cells);
      series.first.include(*row.time);
      series.times.push_back(*row.time);
      series.lines.push_back(row.line);
      for (const Cell& cell : row.cells)
        series.cells.push_back(cell.number ? Cell{"", cell.number} : Cell{*words_.emplace(cell.text).first});
    }
  }

  void compareSecond(const std::function<void()>& compare) {
    while (b_.next(comparison_.b)) {
      b_.readNumbers(comparison_.b);
      const double t = *comparison_.b.time;
      Series& series = series_[nameOf(b_)];
      series.second.include(t);
      if (t < series.first.from - kTimeSlack || t > series.first.to + kTimeSlack) continue;
      series.compared.include(t);
      series.interpolate(t, comparison_.a);
      ++comparedRows_;
      compare();
    }
  }

  Overlap judge(bool endGiven) const {
    const std::string& clock = comparison_.clock;
    TimeSpan all;
    for (const auto& [name, series] : series_) {
      const TimeSpan& compared = series.compared;
      if (!compared.covers(series.second, kLeastShare) ||
          !compared.covers(series.first, endGiven ? kLeastShare : kLeastShareOfFirst)) {
        return {false,
                fmt::format("  the times barely overlap{}: {} covers {} in {}, and {} in {}; {}\n", name,
                            clock, series.first.text(), a_.label(), series.second.text(), b_.label(),
                            series.second.from > series.first.from + kTimeSlack
                                ? "--start first counts the second's from its first row"
                                : "--until ends both sooner")};
      }
      all.include(compared.from);
      all.include(compared.to);
    }
    return {true, fmt::format("aligned{} on {} from {}, at {} of the {} of {}\n",
                              severalBodies_ ? " the body " + excerpt(*body_) : "", clock, all.text(),
                              comparedRows_, counted(b_.rows(), "row"), b_.label())};
  }

 private:
  std::string nameOf(const ComparedTable& table) const {
    const std::string run = table.cell("run");
    const std::optional<double> number = parseNumber(run);
    return (byRun_ ? ", in run " + (number ? formatNumber(*number) : run) : "") +
           (byBody_ ? ", for the body " + table.cell("body") : "");
  }

  // A log that names no body is of the first one after the camera.
  bool isWanted() {
    if (!run_) run_ = a_.cell("run");
    if (!byRun_ && *run_ != a_.cell("run")) {
      throw InputError(fmt::format(
          "{}: --align: a second run begins here, but {} has no column \"run\"; write one run, with --runs",
          a_.place(), b_.label()));
    }
    if (byBody_) return true;
    const std::string body = a_.cell("body");
    if (!body_ && body != "camera") body_ = body;
    severalBodies_ |= body_ && body != body_;
    return body == body_;
  }

  Comparison& comparison_;
  ComparedTable& a_;
  ComparedTable& b_;
  bool byRun_ = a_.has("run") && b_.has("run");
  bool byBody_ = a_.has("body") && b_.has("body");
  std::optional<std::string> run_;   // the one that is compared, unless they go by run
  std::optional<std::string> body_;  // likewise
  bool severalBodies_ = false;
  std::map<std::string, Series> series_;
  std::set<std::string> words_;
  std::uint64_t comparedRows_ = 0;
};

}  // namespace

Overlap alignRows(Comparison& comparison, ComparedTable& a, ComparedTable& b, bool endGiven,
                  const std::function<void()>& compare) {
  Aligner aligner(comparison, a, b);
  aligner.loadFirst();
  aligner.compareSecond(compare);
  return aligner.judge(endGiven);
}

}  // namespace carom
