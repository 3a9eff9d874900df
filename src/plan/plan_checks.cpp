#include "plan/plan_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "scenario/values.hpp"
#include "scenario/writer.hpp"
#include "text/json.hpp"
#include "text/strings.hpp"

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
    Input input(&*resolved, nullptr);
    for (const std::string_view key : splitText(variable.path, '.')) input = input.child(key);
    const Value value = input.value() ? *input.value() : Value();
    const bool agrees =
        seen.insert(&variable).second || formatJsonLine(value) == formatJsonLine(variable.fallback);
    variable.fallback = agrees ? value : Value();
  }
}

}  // namespace

void checkStructures(Plan& plan, Catalog& catalog) {
  std::vector<bool> acts(plan.noise.size());
  std::vector<std::string_view> idle(acts.size());
  std::set<const Variable*> seen;
  std::set<std::string> noted;
  plan.forEachStructure([&](const Places& places, Setup& setup) {
    plan.hasGoal |= setup.model->hasGoal();
    plan.hasCamera |= setup.camera.present;
    plan.sensors = std::max(plan.sensors, setup.model->sensorCount());
    for (const std::string& note : setup.notes) {
      if (noted.insert(note).second) plan.notes.push_back(note);
    }
    for (const std::string& warning : setup.warnings) {
      if (noted.insert(warning).second) plan.warnings.push_back(warning);
    }
    plan.isRandom |= !plan.noise.empty() || setup.model->hasErrors();
    for (std::size_t i = 0; i < acts.size(); ++i) {
      if (acts[i]) continue;
      const Declare declare = [&setup](Fields& f) { setup.declare(f); };
      const auto slot = findSlot(declare, Reach::Applying, plan.noise[i].path);
      acts[i] = slot && (slot->real || slot->aimed);
      if (!slot) idle[i] = whyIdle(declare, plan.noise[i].path);
    }
    if (plan.table()) findFallbacks(plan.axes[0], places[0], setup, seen);
  });
  for (std::size_t i = 0; i < acts.size(); ++i) {
    if (!acts[i]) refuseNoise(plan.noise[i], catalog, idle[i]);
  }
}

}  // namespace carom
