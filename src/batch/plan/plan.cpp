#include "batch/plan/plan.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <set>
#include <utility>
#include "base/text/json.hpp"
#include "base/text/strings.hpp"
#include "batch/plan/catalog.hpp"
#include "batch/plan/steps.hpp"
#include "batch/scenario/values.hpp"
#include "table/read/table_reader.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostWildcardPaths = 1000;  // each is a column, and is looked for in every structure

std::set<std::string> pathsOf(const Noise& pattern, const Plan& plan) {
  std::set<std::string> paths;
  plan.forEachStructure([&](const Places&, Setup& setup) {
    for (const auto& [path, slot] : slotsFitting(setup.declarations(), Reach::Applying, pattern.key)) {
      if (slot.real || slot.aimed) paths.insert(path);
    }
  });
  const std::string place = "noise." + pattern.key;
  if (paths.empty()) {
    refuse(pattern.written, place,
           "fits no number that has a value in this scenario; * stands for one index of a list, as in "
           "strokes.*.speed or shot.position.*");
  }
  if (paths.size() > kMostWildcardPaths) {
    refuse(pattern.written, place,
           fmt::format("fits {} numbers; at most {} are allowed", paths.size(), kMostWildcardPaths));
  }
  return paths;
}

std::vector<Variable> variablesOf(const Variable& pattern, const Axis& axis, const std::vector<Axis>& axes,
                                  Catalog& catalog) {
  const Value place = axis.origin();
  const auto paths = catalog.fitting(pattern.path);
  const std::size_t most = std::min(kMostWildcardPaths, kMaxTableCells / (pattern.range ? 1 : axis.size));
  if (paths.size() > most)
    refuse(place, pattern.path, fmt::format("fits {} values; at most {} are allowed", paths.size(), most));
  for (const Axis& other : axes) {
    for (const Variable& list : other.variables) {
      if (list.path != pattern.path && isWithin(pattern.path, list.path))
        refuse(place, pattern.path, fmt::format("cannot have *, because {} varies as a whole", list.path));
    }
  }
  std::vector<Variable> variables;
  for (const auto& match : paths) {
    if (std::ranges::count(axis.variables, match.first, &Variable::path) > 0) continue;
    variables.push_back(pattern);
    variables.back().pattern = std::exchange(variables.back().path, match.first);
  }
  return variables;
}

constexpr std::uint64_t kFewStructures = 4096;

// Replaces each variable with `*` by one for every path that it fits, all with the same values. Sweeps are in
// the order of their paths, where an index follows `*`, so one that is written out wins.
void expandWildcards(std::vector<Axis>& axes, Catalog& catalog) {
  const auto isPattern = [&catalog](const Variable& variable) {
    return hasWildcard(variable.path) && isSetupPath(variable.path) &&
           !catalog.fitting(variable.path).empty();
  };
  for (Axis& axis : axes) {
    for (std::size_t i = axis.variables.size(); i-- > 0;) {
      if (!isPattern(axis.variables[i])) continue;
      const std::vector<Variable> variables = variablesOf(axis.variables[i], axis, axes, catalog);
      axis.variables.insert(axis.variables.erase(axis.variables.begin() + static_cast<std::ptrdiff_t>(i)),
                            variables.begin(), variables.end());
    }
  }
}

// Replaces each noise with `*` by one for every number that it fits, in any structure of the plan. A path
// that is written out keeps its own noise.
void expandWildcards(Plan& plan) {
  std::vector<Noise> patterns = plan.noise;
  std::erase_if(patterns, [](const Noise& noise) { return !hasWildcard(noise.key); });
  std::erase_if(plan.noise, [](const Noise& noise) { return hasWildcard(noise.key); });
  // An index sorts after `*`, so backwards the narrower of two patterns comes first, and wins.
  std::ranges::reverse(patterns);
  for (Noise& pattern : patterns) {
    for (const std::string& path : pathsOf(pattern, plan)) {
      pattern.path = path;
      findOrAdd(plan.noise, pattern);
    }
  }
}

Axis freeAxis(std::span<const Change> free, const std::vector<Axis>& others, Catalog& catalog) {
  Axis axis{Axis::Role::Free, 1};
  axis.source = free.front().value.source;
  axis.lines = {0};
  for (const Change& change : free) {
    const std::optional<PathInfo> info = catalog.find(change.path);
    if (!info) refuse(change.value, change.path, "is not a path; " + catalog.suggest(change.path));
    if (!info->isNumber() || (hasWildcard(change.path) && isSetupPath(change.path)))
      refuse(change.value, change.path, "is not a single number");
    const auto varies = [&change](const Axis& other) {
      return std::ranges::count(other.variables, change.path, &Variable::path) > 0;
    };
    if (varies(axis) || std::ranges::any_of(others, varies)) {
      refuse(change.value, change.path, "is already given values by a table, a sweep or another flag");
    }
    const double number =
        requireNumber(change.value, change.path, info->quantity, info->type == PathType::Whole);
    axis.variables.push_back({change.path, *info, true, {number}});
  }
  return axis;
}

// A sweep comes after the table, so a column that it overwrites has no effect.
void dropOverwritten(Axis& table, std::span<const Axis> sweeps) {
  for (const Axis& sweep : sweeps) {
    for (const Variable& swept : sweep.variables)
      std::erase_if(table.variables,
                    [&swept](const Variable& column) { return isWithin(column.path, swept.path); });
  }
}

// A width that varies brings its noise about, and decides its form.
void addVariedNoise(const std::vector<Axis>& axes, std::vector<Noise>& noise) {
  std::set<std::string> varied;
  for (const Axis& axis : axes) {
    for (const Variable& variable : axis.variables) {
      std::optional<Noise> added = noiseOfWidthPath(variable.path);
      if (!added) continue;
      added->written = axis.origin();
      if (!varied.insert(added->path).second)
        refuse(added->written, "noise." + added->path, "is given both a normal and a uniform width");
      findOrAdd(noise, *added).uniform = added->uniform;
    }
  }
}

// Marks the rows whose words or files the scenario cannot take.
void setAsideFaults(Plan& plan) {
  Axis& table = plan.axes[0];
  std::map<std::uint32_t, std::string> reasons;  // by structure
  Places places(plan.axes.size());
  for (const std::uint32_t row : table.firstPlaces) {
    places[0] = row;
    try {
      readSetup(plan.scenario, plan.overridesAt(places))->validate();
    } catch (const InputError& error) {
      reasons[table.structureAt(row)] = error.what();
    } catch (const BadValue&) {
      continue;  // it may be this row's numbers, which its runs will show
    }
  }
  for (std::uint32_t row = 0; row < table.size && !reasons.empty(); ++row) {
    const auto reason = reasons.find(table.structureAt(row));
    if (reason != reasons.end()) table.faults.try_emplace(row, reason->second);
  }
  if (table.faults.size() == table.size) throw InputError(table.faults.begin()->second);
  table.findStructures();
}

void countRuns(Plan& plan) {
  for (const Axis& axis : plan.axes) {
    if (axis.size > kMaxRuns / plan.runs()) {
      throw InputError(
          fmt::format("{}: table rows x swept values x samples come to more than the limit of {} runs",
                      plan.scenario.label, kMaxRuns));
    }
    plan.combinations *= axis.size;
  }
}

}  // namespace

Plan::Plan(Scenario from, std::span<const Change> free)
    : BatchKeys(readBatchKeys(from)), scenario(withPlainNoise(std::move(from))), noise(readNoise(scenario)) {
  playKeys = keysOf(Setup(kind()).declarations(), Part::Play);
  Catalog catalog(scenario);
  axes = readSweeps(scenario, catalog);
  if (std::optional<Axis> rows = readTable(scenario, catalog, keepGoing, notes))
    axes.insert(axes.begin(), std::move(*rows));
  expandWildcards(axes, catalog);
  if (table()) {
    dropOverwritten(axes[0], std::span(axes).subspan(1));
    axes[0].findStructures();
  }
  if (!free.empty()) axes.push_back(freeAxis(free, axes, catalog));
  addVariedNoise(axes, noise);
  countRuns(*this);
  if (keepGoing && table()) setAsideFaults(*this);
  expandWildcards(*this);
  addMeasuredNoise(*this, catalog);
  replayDraws(*this);
  checkStructures(*this, catalog);
  compileFormulas(*this);
  correlateNoise(scenario, noise);
  addWarnings(*this);
}

const std::string* Plan::faultAt(const Places& places) const {
  if (!keepGoing || !table()) return nullptr;
  const auto fault = axes[0].faults.find(places[0]);
  return fault == axes[0].faults.end() ? nullptr : &fault->second;
}

Places Plan::placesOf(std::uint64_t combination) const {
  Places places(axes.size());
  for (std::size_t i = axes.size(); i-- > 0; combination /= axes[i].size) {
    places[i] = static_cast<std::uint32_t>(combination % axes[i].size);
  }
  return places;
}

std::vector<const Variable*> Plan::variablesAt(const Places& places) const {
  std::vector<const Variable*> given;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    for (const Variable& variable : axes[i].variables) {
      if (variable.has(places[i])) given.push_back(&variable);
    }
  }
  return given;
}

Overrides Plan::overridesAt(const Places& places) const {
  Overrides overrides = scenario.overrides;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    std::vector<const Variable*> given;
    for (const Variable& variable : axes[i].variables) {
      if (variable.has(places[i]) && isSetupPath(variable.path)) given.push_back(&variable);
    }
    // A whole goes before its parts, whatever the order of the columns.
    std::ranges::sort(given, {}, &Variable::path);
    for (const Variable* variable : given)
      overrides.set(variable->path, axes[i].valueAt(*variable, places[i]));
  }
  return overrides;
}

void Plan::forEachStructure(const std::function<void(const Places&, Setup&)>& visit) const {
  const auto read = [&](const Places& places) { visit(places, *readSetup(scenario, overridesAt(places))); };
  std::uint64_t count = 1;
  for (const Axis& axis : axes) count *= axis.firstPlaces.size();
  Places places(axes.size());
  for (std::uint64_t structure = 0; structure < (count <= kFewStructures ? count : 1); ++structure) {
    std::uint64_t rest = structure;
    for (std::size_t i = axes.size(); i-- > 0; rest /= axes[i].firstPlaces.size()) {
      places[i] = axes[i].firstPlaces[rest % axes[i].firstPlaces.size()];
    }
    read(places);
  }
  for (std::size_t i = 0; i < axes.size() && count > kFewStructures; places[i++] = 0) {
    for (const std::uint32_t place : std::span(axes[i].firstPlaces).subspan(1)) {
      places[i] = place;
      read(places);
    }
  }
}

bool Plan::isPlay(std::string_view path) const {
  return std::ranges::any_of(playKeys, [path](std::string_view key) { return isWithin(path, key); });
}

std::string Plan::describe(const BadValue& bad, std::uint64_t combination, const Setup& setup) const {
  const Places places = placesOf(combination);
  std::string message = describeBadValue(bad, scenario, overridesAt(places), setup);
  if (axes.empty()) return message;
  std::vector<std::string> parts{fmt::format("in run {}", combination * samples)};
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (axes[i].role == Axis::Role::Table) {
      parts.push_back("from the row at " + axes[i].origin(places[i]).place());
    } else if (axes[i].role == Axis::Role::Sweep) {
      const Variable& variable = axes[i].variables[0];
      parts.push_back(fmt::format("with {} = {:.60}", variable.name(),
                                  formatJsonLine(axes[i].valueAt(variable, places[i]))));
    }
  }
  return fmt::format("{} ({})", message, joinText(parts));
}

}  // namespace carom
