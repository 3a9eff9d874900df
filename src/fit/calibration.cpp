#include "fit/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runner/resolved.hpp"
#include "scenario/values.hpp"

namespace carom::fit {
namespace {

// With no more groups than values the sample correlations are singular, and rounding could make them
// impossible.
constexpr double kCorrelationShare = 1 - 1e-6;

constexpr double kBlurredShare = 0.25;  // of a variance between the groups

struct Spread {
  std::vector<double> means;  // by unknown
  Matrix covariance;
};

Spread spreadOf(const Problem& problem, const Answer& answer) {
  const std::size_t count = answer.groups.size();
  Spread spread;
  Matrix offsets(count, problem.unknowns.size());
  for (std::size_t i = 0; i < problem.unknowns.size(); ++i) {
    const Unknown& unknown = problem.unknowns[i];
    const double first = answer.groups[0].estimate.values[i];
    double mean = 0;
    for (std::size_t g = 0; g < count; ++g) {
      const double offset = answer.groups[g].estimate.values[i] - first;
      offsets(g, i) = unknown.role == Unknown::Role::Azimuth ? std::remainder(offset, 360) : offset;
      mean += offsets(g, i) / static_cast<double>(count);
    }
    for (std::size_t g = 0; g < count; ++g)
      offsets(g, i) = count > 1 ? (offsets(g, i) - mean) / std::sqrt(count - 1) : 0;
    spread.means.push_back(unknown.held(first + mean));
  }
  spread.covariance = gram(offsets);
  return spread;
}

// Removes the scenario's own noise where the fit has measured it, or has left its path without effect.
void dropOutdatedNoise(Scenario& scenario, const Problem& problem, const Indices& varied) {
  const std::unique_ptr<Setup> setup = readSetup(scenario, scenario.overrides);
  const auto isOutdated = [&](const std::string& path) {
    const auto slot = findSlot([&setup](Fields& fields) { setup->declare(fields); }, Reach::Applying, path);
    return (!slot && isWithin(path, "shot") && path.find('*') == path.npos) ||
           std::any_of(varied.begin(), varied.end(),
                       [&](std::size_t i) { return problem.unknowns[i].path == path; });
  };
  if (!varied.empty()) setMember(scenario.document, "noise_from", Value());
  if (Value* noise = scenario.document.find("noise"))
    std::erase_if(noise->items, [&](const Value& entry) { return isOutdated(entry.key); });
  if (Value* pairs = scenario.document.find("correlation")) {
    std::erase_if(pairs->items, [&](const Value& pair) {
      return pair.items.size() == 3 && (isOutdated(pair.items[0].text) || isOutdated(pair.items[1].text));
    });
  }
}

Value& memberOr(Value& object, std::string_view key, Value empty) {
  const Value* found = object.find(key);
  if (!found || found->type == Value::Type::Null) setMember(object, key, std::move(empty));
  return *object.find(key);
}

}  // namespace

Value calibratedScenario(Scenario scenario, const Problem& problem, const Answer& answer,
                         std::vector<std::string>& notes) {
  const Spread spread = spreadOf(problem, answer);
  makeRoomFor(problem.unknowns, scenario);
  for (const Change& change : changesFor(problem.unknowns, spread.means)) {
    scenario.overrides.set(change.path, change.value);
    if (Value* sweep = scenario.document.find("sweep")) setMember(*sweep, change.path, Value());
  }
  Indices varied = indicesFrom(0, problem.unknowns.size());
  std::erase_if(varied, [&](std::size_t i) { return spread.covariance(i, i) == 0; });
  dropOutdatedNoise(scenario, problem, varied);

  const auto deviation = [&](std::size_t i) { return std::sqrt(spread.covariance(i, i)); };
  for (const std::size_t i : varied) {
    const std::string& path = problem.unknowns[i].path;
    addMember(addMember(memberOr(scenario.document, "noise", objectValue()), path, objectValue()), "normal",
              numberValue(deviation(i)));
    for (const std::size_t j : varied) {
      if (j <= i) continue;
      const double correlation = kCorrelationShare * spread.covariance(i, j) / (deviation(i) * deviation(j));
      memberOr(scenario.document, "correlation", listValue())
          .items.push_back(
              listValue({textValue(path), textValue(problem.unknowns[j].path), numberValue(correlation)}));
    }
  }
  std::vector<std::string> blurred;
  for (const std::size_t i : varied) {
    double variance = 0;
    for (const GroupAnswer& group : answer.groups) variance += square(group.uncertainties[i].standardError);
    if (std::isnan(variance) ||
        variance > kBlurredShare * spread.covariance(i, i) * static_cast<double>(answer.groups.size()))
      blurred.push_back(problem.unknowns[i].path);
  }
  if (!blurred.empty()) {
    notes.push_back("--save: much of the spread of " + joinText(blurred) +
                    " is error of measurement, so the saved noise is too wide there; --for shares a value");
  }
  return resolvedBatch(Plan(std::move(scenario)));
}

}  // namespace carom::fit
