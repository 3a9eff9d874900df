#include "batch/plan/steps.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <map>
#include <set>
#include "base/text/json.hpp"
#include "base/text/strings.hpp"
#include "batch/plan/bound_model.hpp"
#include "batch/scenario/values.hpp"
#include "batch/scenario/writer.hpp"

namespace carom {
namespace {

[[noreturn]] void refuseNoise(const Noise& noise, Catalog& catalog, std::string_view whyIdleNoise) {
  const std::optional<PathInfo> info = catalog.find(noise.path);
  if (!info) {
    refuse(noise.written, "noise",
           fmt::format("{} is not a path; {}", excerpt(noise.path), catalog.suggest(noise.path)));
  }
  const std::string path = "noise." + noise.path;
  if (!whyIdleNoise.empty()) {
    refuse(noise.written, path, fmt::format("{} has no effect, because {}", noise.path, whyIdleNoise));
  }
  switch (info->type) {
    case PathType::Real:
      refuse(noise.written, path,
             noise.path + " is unset or has no effect in this scenario; noise needs a value to be added to");
    case PathType::Whole:
      refuse(noise.written, path, noise.path + " is a whole number, which takes no noise; sweep it instead");
    case PathType::Compound:
      refuse(noise.written, path,
             fmt::format("{0} is not a single number; put the noise on its parts, such as {0}.0 or {0}.KEY",
                         noise.path));
    default:
      refuse(noise.written, path, noise.path + " is not a number, so it takes no noise; sweep it instead");
  }
}

// Keeps, for each column with empty cells, the value that all of them leave, or else null.
void findFallbacks(Axis& table, std::size_t row, Setup& setup, std::set<const Variable*>& seen) {
  std::optional<Value> resolved;
  for (Variable& variable : table.variables) {
    if (variable.has(row) || !variable.pattern.empty()) continue;
    if (!resolved) resolved = writeSetup(setup, [](const FileName& file) { return file.name; });
    const Input input = Input(&*resolved, nullptr).at(variable.path);
    const Value value = input.value() ? *input.value() : Value();
    const bool agrees =
        seen.insert(&variable).second || formatJsonLine(value) == formatJsonLine(variable.fallback);
    variable.fallback = agrees ? value : Value();
  }
}

// A path that has one value throughout is only held, as by --set.
bool differs(const Axis& axis, const Variable& variable) {
  if (axis.role == Axis::Role::Free) return true;
  for (std::size_t i = 1; i < axis.size; ++i) {
    if (variable.has(i) != variable.has(0)) return true;
    if (variable.has(i) && (variable.numeric ? variable.number(i) != variable.number(0)
                                             : variable.choices[i] != variable.choices[0]))
      return true;
  }
  return false;
}

// Finds what the batch varies in vain: a path, or all the paths of a pattern, that acts in no structure.
class IdleFinder {
 public:
  explicit IdleFinder(Plan& plan) : plan_(plan) {
    for (const Axis& axis : plan.axes) {
      for (const Variable& variable : axis.variables) given_.insert(variable.path);
    }
    given_.insert(plan.scenario.letPaths.begin(), plan.scenario.letPaths.end());
    varied_ = given_;
    for (const Noise& noise : plan.noise) varied_.insert(noise.path);
  }

  // It also gives each noise the options that its key has by default.
  void look(const Places& places, Setup& setup) {
    std::map<std::string, Slot> slots = findSlots(setup.declarations(), varied_, true);
    for (const Variable* variable : plan_.variablesAt(places)) {
      const std::string_view reason = slots[variable->path].traits.idleBecause;
      variables_[variable->name()].add(reason.empty(), reason);
    }
    for (const std::string& path : plan_.scenario.letPaths) {
      const Slot& slot = slots[path];
      variables_[path].add((slot.real || slot.whole) && slot.traits.idleBecause.empty(),
                           slot.traits.idleBecause);
    }
    for (Noise& noise : plan_.noise) {
      const Slot& slot = slots[noise.path];
      if (!noise.clamp && slot.traits.stops) noise.clamp = true;
      if (!noise.unseen && slot.traits.unseen) noise.unseen = true;
      // An error is added to an aimed number even where the aim replaces its value.
      std::string_view reason = slot.aimed ? "" : slot.traits.idleBecause;
      if (noise.relative && slot.real && *slot.real == 0 && !given_.contains(noise.path))
        reason = "it is 0, and the noise is a share of it";
      noises_[nameOf(noise)].add((slot.real || slot.aimed) && reason.empty(), reason);
    }
  }

  void refuseAny(Catalog& catalog) {
    for (const std::string& path : plan_.scenario.letPaths) {
      if (const Verdict& verdict = variables_[path]; !verdict.acts)
        refuse(*plan_.scenario.general("let")->find(path), "let." + path,
               fmt::format("has no effect, because {}",
                           verdict.reason.empty() ? "other keys override it" : verdict.reason));
    }
    for (const Noise& noise : plan_.noise) {
      if (const Verdict& verdict = noises_[nameOf(noise)]; !verdict.acts)
        refuseNoise(noise, catalog, verdict.reason);
    }
    for (const Axis& axis : plan_.axes) {
      for (const Variable& variable : axis.variables) {
        const Verdict& verdict = variables_[variable.name()];
        if (verdict.acts || verdict.reason.empty() || !differs(axis, variable)) continue;
        refuse(axis.origin(), variable.name(),
               fmt::format("has no effect, because {}, so it cannot be varied{}", verdict.reason,
                           axis.role == Axis::Role::Table ? "; --keep COLUMN only copies its column" : ""));
      }
    }
  }

 private:
  struct Verdict {
    bool acts = false;
    std::string_view reason;

    void add(bool actsHere, std::string_view reasonHere) {
      acts |= actsHere;
      if (reason.empty()) reason = reasonHere;
    }
  };

  static const std::string& nameOf(const Noise& noise) { return noise.key.empty() ? noise.path : noise.key; }

  Plan& plan_;
  std::set<std::string> given_;               // by the axes
  std::set<std::string> varied_;              // by them or by noise
  std::map<std::string, Verdict> variables_;  // these two by the path as it was written
  std::map<std::string, Verdict> noises_;
};

constexpr std::size_t kMostIdleKeys = 20;
constexpr std::size_t kMostPlacesTried = 32;  // on each axis

std::vector<BadValue> idleKeysOf(const Input& input, Setup& setup) {
  const Declare declare = setup.declarations();
  std::set<std::string> suspects;
  walkPaths(declare, Reach::Offered, [&](const std::string& path, const Slot& slot) {
    if (slot.mayIdleBecause.empty() && !slot.traits.misleads) return true;
    if (suspects.size() > 10 * kMostIdleKeys || !input.at(path).given()) return false;
    suspects.insert(path);
    return true;
  });
  std::vector<BadValue> idle;
  for (const auto& [path, slot] : findSlots(declare, suspects, false)) {
    if (!idle.empty() && isWithin(path, idle.back().path())) continue;
    const std::string_view reason = slot.traits.idleBecause;
    if (slot.traits.misleads && !reason.empty())
      idle.emplace_back(path, fmt::format("has no effect, because {}", reason));
  }
  return idle;
}

// A value of the scenario's own that only some rows override still serves the others.
void addIdleKeys(Plan& plan) {
  struct Idle {
    std::string message;
    std::size_t structures = 0;
    bool varied = false;
  };
  std::map<std::string, Idle> found;
  std::size_t structures = 0;
  plan.forEachStructure([&](const Places& places, Setup& setup) {
    ++structures;
    const Overrides overrides = plan.overridesAt(places);
    for (const BadValue& key : idleKeysOf(Input(&plan.scenario.document, &overrides), setup)) {
      const std::string message = describeBadValue(key, plan.scenario, overrides, setup);
      const bool varied = std::ranges::any_of(plan.variablesAt(places), [&key](const Variable* variable) {
        return isWithin(variable->path, key.path());
      });
      Idle& idle = found[key.path()];
      if (idle.structures++ == 0 || (varied && !idle.varied)) idle.message = message;
      idle.varied |= varied;
    }
  });
  const std::size_t most = plan.warnings.size() + kMostIdleKeys;
  for (const auto& [path, idle] : found) {
    if ((idle.varied || idle.structures == structures) && plan.warnings.size() < most)
      plan.warnings.push_back(idle.message);
  }
}

// A flag that sets a path is lost on it if a sweep, or every row of the table, sets it again.
void warnOfLostChanges(Plan& plan) {
  for (const Axis& axis : plan.axes) {
    for (const Variable& variable : axis.variables) {
      const Overrides* given = &plan.scenario.overrides;
      for (const std::string_view key : splitText(variable.path, '.'))
        given = given ? given->find(key) : nullptr;
      if (!given || !given->value || given->value->type == Value::Type::Null || variable.hasEmptyCells ||
          axis.role == Axis::Role::Free)
        continue;
      plan.warnings.push_back(fmt::format("{}: {}: has no effect, because the {} overrides it",
                                          given->value->place(), variable.path,
                                          axis.role == Axis::Role::Table ? "table" : "sweep"));
    }
  }
}

bool movesSetting(const Plan& plan, const Axis& axis) {
  return std::ranges::any_of(axis.variables, [&plan](const Variable& variable) {
    return isSetupPath(variable.path) && !plan.isPlay(variable.path);
  });
}

// The first combination, and some along each axis that changes the setting.
std::set<std::uint64_t> combinationsToTry(const Plan& plan) {
  std::set<std::uint64_t> combinations{0};
  std::uint64_t stride = plan.combinations;
  for (const Axis& axis : plan.axes) {
    stride /= axis.size;
    if (!movesSetting(plan, axis)) continue;
    if (axis.role == Axis::Role::Free) return {};  // its values are yet to be found
    for (std::size_t i = 1; i <= kMostPlacesTried; ++i)
      combinations.insert((axis.size - 1) * i / kMostPlacesTried * stride);
  }
  return combinations;
}

void addKindsWarnings(Plan& plan) {
  std::set<std::string> paths;
  std::optional<BoundModel> bound;
  for (const std::uint64_t combination : combinationsToTry(plan)) {
    const Places places = plan.placesOf(combination);
    try {
      if (!bound || !bound->fits(places)) bound.emplace(plan, places);
      bound->setCombination(places);
      bound->loadWithoutNoise();
      for (const BadValue& warning : bound->setup().model->warnings()) {
        if (paths.insert(warning.path()).second)
          plan.warnings.push_back(plan.describe(warning, combination, bound->setup()));
      }
    } catch (const BadValue&) {
      bound.reset();  // the runner refuses it, if that run is chosen
    } catch (const InputError&) {
      bound.reset();
    }
  }
}

}  // namespace

void checkStructures(Plan& plan, Catalog& catalog) {
  IdleFinder idle(plan);
  std::set<const Variable*> seen;
  std::set<std::string> noted;
  std::set<std::string> named;
  for (const Column& column : plan.kind().columns)
    plan.columns.push_back({std::string(column.name), column.type, column.unit, plan.columns.size()});
  plan.forEachStructure([&](const Places& places, Setup& setup) {
    plan.hasGoal |= setup.model->hasGoal();
    for (PlanColumn& column : setup.model->moreColumns()) {
      if (!named.insert(column.name).second) continue;
      column.place = kMostColumns + plan.modelCells++;
      plan.columns.push_back(std::move(column));
    }
    plan.hasCamera |= setup.camera.present;
    plan.sensors = std::max(plan.sensors, setup.model->sensorCount());
    for (const std::string& note : setup.notes) {
      if (noted.insert(note).second) plan.notes.push_back(note);
    }
    plan.isRandom |= !plan.noise.empty() || setup.model->hasErrors();
    idle.look(places, setup);
    if (plan.table()) findFallbacks(plan.axes[0], places[0], setup, seen);
  });
  idle.refuseAny(catalog);
}

void addWarnings(Plan& plan) {
  warnOfLostChanges(plan);
  addIdleKeys(plan);
  if (plan.combinations > 0) addKindsWarnings(plan);
}

}  // namespace carom
