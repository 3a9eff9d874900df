#pragma once
// A finished fit, and all that is written from it.

#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "search/fit/search.hpp"
#include "search/fit/uncertainty.hpp"
#include "table/write/table_sink.hpp"

namespace carom::fit {

struct GroupAnswer {
  Estimate estimate;
  std::vector<Uncertainty> uncertainties;  // by unknown
  Simulated simulated;
  std::vector<double> distances;  // by point, in the data's own measure; kAbsent where a run gives nothing
  std::size_t points = 0;         // that count
  double rms = 0;
  std::map<std::size_t, int> brinks;  // how the shots end that lose their outcome close to the answer

  bool isOutlier(std::size_t point) const { return estimate.leftOut[point] && !std::isnan(distances[point]); }
};

struct Answer {
  std::vector<GroupAnswer> groups;
  bool converged = false;
};

// Throws InputError if there are too few points, or the scenario cannot be simulated.
Answer findAnswer(Problem& problem, const SearchOptions& options);

// Throws InputError if no shot can be simulated with the answer's values, since the scenario is then at
// fault.
void requireValidShot(Problem& problem, const Answer& answer);

// A row for each group, and a row for each point.
void writeValues(const Problem& problem, const Answer& answer, TableSink& sink);
void writeResiduals(const Problem& problem, const Answer& answer, TableSink& sink);

// Why a fit's values are no answer, with the likely cause. Empty if they are one.
std::string failureOf(const Problem& problem, const Answer& answer);

// The shots that were left out, as they have no such outcome.
std::vector<std::string> warningsOnAnswer(const Problem& problem, const Answer& answer);

// What else a user should know. The last one sums up.
std::vector<std::string> remarksOnAnswer(const Problem& problem, const Answer& answer);

// Why the groups' values cannot give a spread. Empty if they can.
std::string unknownSpread(const Problem& problem, const Answer& answer);

// The scenario with the fitted values in it. Of a value that each group has for itself it takes the mean,
// and as noise the spread and the correlations, less the error of measurement. Throws InputError.
Value calibratedScenario(Scenario scenario, const Problem& problem, const Answer& answer,
                         std::vector<std::string>& notes);

}  // namespace carom::fit
