#include "batch/plan/steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/text/strings.hpp"
#include "batch/plan/catalog.hpp"
#include "batch/plan/header_paths.hpp"
#include "batch/plan/noise.hpp"
#include "batch/scenario/values.hpp"

namespace carom {
namespace {

// Of a table of outcomes, only the draws are errors. Of any other, the columns that name a number are.
std::vector<ErrorColumn> errorColumns(const TableReader& table, Catalog& catalog,
                                      std::vector<std::string>& notes) {
  const ColumnMatcher matcher(table);
  const std::vector<HeaderMatch> headers = matchHeaders(table, matcher, catalog);
  const bool isOwn = isOwnTable(table, matcher, headers);
  std::vector<ErrorColumn> columns;
  std::vector<std::string> passed;
  for (const HeaderMatch& header : headers) {
    const std::size_t index = header.column.index;
    const bool isDraw = isDrawColumn(table.columns()[index]);
    if (isOwn && !isDraw) continue;
    if (header.paths.empty() && (isDraw || headers.size() == 1)) {
      throw InputError(fmt::format("{} names no path; {}", table.place(index),
                                   catalog.suggest(matcher.readings(index)[0].name)));
    }
    if (header.paths.empty() || !catalog.infoOf(header.paths[0]).isNumber()) {
      passed.push_back(excerpt(table.columns()[index].header));
      continue;
    }
    if (!header.isClear()) header.refuseUnclear(table);
    if (std::ranges::any_of(columns, [&](const auto& other) { return other.errors.path == header.paths[0]; }))
      throw InputError(fmt::format("{} is a second column for {}", table.place(index), header.paths[0]));
    columns.emplace_back(table, header, catalog);
  }
  if (columns.empty() && !headers.empty()) {
    throw InputError(fmt::format(
        "{}: {}; expected measured errors, a column for each path", table.place(),
        isOwn ? "these are results, with no noise.PATH column" : "no column names the path of a number"));
  }
  if (!passed.empty())
    notes.push_back(fmt::format("{}: passed over {:.400}, as no number has such a path", table.place(),
                                joinText(passed)));
  return columns;
}

std::vector<ErrorColumn> readErrors(TableReader& table, Catalog& catalog, std::vector<std::string>& notes) {
  const std::string header = table.place();
  std::vector<ErrorColumn> columns = errorColumns(table, catalog, notes);
  while (table.next()) {
    for (ErrorColumn& column : columns) {
      if (column.empty()) {
        throw InputError(
            fmt::format("{}: column {}: is empty; a sample draws a whole row, so write 0 for no error",
                        table.place(), excerpt(column.errors.header)));
      }
      column.addRow();
    }
  }
  if (columns.empty() || columns[0].errors.values.empty())
    throw InputError(header + ": the table has no rows; expected measured errors, a column for each path");
  notes.insert(notes.end(), table.notes().begin(), table.notes().end());
  return columns;
}

// The noise that the scenario or a flag gave the path, even if another flag has taken it away.
std::optional<Noise> declaredNoise(Scenario scenario, const std::string& path) {
  setMember(scenario.document, "noise", scenario.declaredNoise);
  const std::vector<Noise> declared = readNoise(withPlainNoise(std::move(scenario)));
  // An index sorts after `*`, so the last that fits is the narrowest.
  const auto found = std::find_if(declared.rbegin(), declared.rend(), [&path](const Noise& noise) {
    return matchIndices(noise.key, path).has_value();
  });
  return found == declared.rend() ? std::nullopt : std::optional(*found);
}

bool hasNoise(const Plan& plan, const std::string& path) {
  return std::ranges::count(plan.noise, path, &Noise::path) > 0;
}

// The path's noise, made over to give these errors.
Noise& useErrors(Plan& plan, RecordedErrors& errors, const Value& place) {
  const bool isActive = hasNoise(plan, errors.path);
  Noise& noise = findOrAdd(plan.noise, {errors.path});
  std::optional<Noise> made = errors.areDraws ? declaredNoise(plan.scenario, errors.path) : std::nullopt;
  if (isActive && (!made || !noise.measured.empty())) made = noise;
  if (!errors.relative && !made && !errors.areInRelease) {
    throw InputError(fmt::format(
        "{0} may hold amounts or fractions, and the scenario has no noise on that path to tell "
        "which. Add the flag that drew them, with its `unseen` or `clamp`. Its width does not matter: "
        "--noise {1}=normal:0 is for amounts, and --noise {1}=normal:0% for fractions",
        errors.place, errors.path));
  }
  if (made) {
    noise.relative = made->relative;
    noise.clamp = made->clamp;
    noise.unseen = made->unseen;
  }
  noise.relative = errors.relative.value_or(noise.relative);
  noise.written = place;
  noise.measured = std::move(errors.values);
  if (isActive && !noise.key.empty()) {
    plan.noiseNotes.push_back(fmt::format("{} takes the place of {}", errors.place, noise.widthPath()));
  } else if (errors.header != errors.path) {
    plan.noiseNotes.push_back(fmt::format("{} is the error of {}, as {}", errors.place, errors.path,
                                          noise.relative ? "a share" : "an amount and not a share"));
  }
  return noise;
}

}  // namespace

void addMeasuredNoise(Plan& plan, Catalog& catalog) {
  const Value* written = plan.scenario.general("noise_from");
  if (!written) return;
  TableReader table = tableAt(plan.scenario, "noise_from");
  for (ErrorColumn& column : readErrors(table, catalog, plan.noiseNotes))
    useErrors(plan, column.errors, placed(Value(), written->source, written->line));
}

void replayDraws(Plan& plan) {
  if (!plan.table()) return;
  Axis& table = plan.axes[0];
  if (plan.samples > 1) table.addresses.clear();
  for (RecordedErrors& draws : std::exchange(table.draws, {})) {
    const bool isActive = hasNoise(plan, draws.path);
    if (isActive && plan.samples > 1) {
      if (draws.areInRelease) continue;  // each shot is then varied about its release
      throw InputError(fmt::format(
          "{} holds the errors of these runs, but the scenario draws new ones for each sample. To replay the "
          "runs add --samples 1, and to draw afresh add --keep {}",
          draws.place, excerpt(draws.header)));
    }
    if (!isActive && std::ranges::all_of(draws.values, [](double draw) { return draw == 0; })) continue;
    Noise& noise = useErrors(plan, draws, table.origin());
    noise.byRow = true;
    if (table.isReleased) noise.unseen = false;  // the release has in it all that was not seen
  }
}

}  // namespace carom
