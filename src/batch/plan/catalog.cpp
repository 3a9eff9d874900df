#include "batch/plan/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/error.hpp"
#include "base/nearest.hpp"
#include "base/text/strings.hpp"
#include "base/text/units.hpp"
#include "batch/plan/noise.hpp"
#include "batch/plan/plan.hpp"
#include "batch/scenario/values.hpp"

namespace carom {
namespace {

constexpr Quantity kVariedSeed{"", 0, 9e15};  // as far as a double counts exactly
constexpr std::size_t kMostMatches = 6;
constexpr std::size_t kMostSuggested = 5000;

// Calls `take` with the path and with each shorter run of its last keys.
template <class Take>
void forEachEnding(std::string_view path, Take take) {
  for (std::size_t dot = 0; dot != std::string_view::npos; path.remove_prefix(dot + 1)) {
    take(path);
    dot = path.find('.');
  }
}

}  // namespace

Declare Catalog::declarations() {
  if (!setup_) setup_ = readSetup(scenario_, scenario_.overrides);
  return setup_->declarations();
}

std::optional<PathInfo> Catalog::find(const std::string& path) {
  if (path == "seed") return PathInfo{PathType::Whole, kVariedSeed};
  if (isRetired(path)) return PathInfo{PathType::Text};
  const std::optional<Noise> noise = noiseOfWidthPath(path);
  if (!noise && hasWildcard(path)) {
    std::optional<PathInfo> common;
    for (const auto& [match, slot] : fitting(path)) {
      const Quantity& own = slot.info.quantity;
      if (!common) common = slot.info;
      common->quantity = {own.unit, std::max(common->quantity.min, own.min),
                          std::min(common->quantity.max, own.max)};
    }
    if (common) return common;
  }
  std::optional<Slot> slot = findSlot(declarations(), Reach::Possible, noise ? noise->path : path);
  if (noise && hasWildcard(noise->key)) {
    for (const auto& match : slotsFitting(declarations(), Reach::Possible, noise->key)) slot = match.second;
  }
  if (!slot) return std::nullopt;
  if (!noise) return slot->info;
  const Value* relative =
      Input(scenario_.general("noise"), nullptr).child(noise->path).child("relative").value();
  const std::string_view unit = relative && relative->flag ? "" : differenceUnit(slot->info.quantity.unit);
  return PathInfo{PathType::Real, {unit, kNoiseWidth.min, kNoiseWidth.max}};
}

bool Catalog::isAimed(const std::string& path) {
  return findSlot(declarations(), Reach::Applying, path).value_or(Slot()).aimed != nullptr;
}

std::vector<Catalog::Match> Catalog::match(const std::vector<std::string>& names) {
  std::map<std::string, std::array<Match, 2>, std::less<>> found;  // those present, and those switched off
  for (const std::string& name : names) found[name].fill({{}, true});
  walkPaths(declarations(), Reach::Possible, [&](const std::string& path, const Slot& slot) {
    // What a kind is named after, such as the kart, is no scenery.
    const bool isScenery = slot.traits.part < Part::Physics && !isWithin(path, scenario_.kind->name);
    forEachEnding(path, [&](std::string_view ending) {
      const auto entry = found.find(ending);
      if (entry == found.end()) return;
      Match& match = entry->second[slot.switchedOff ? 1 : 0];
      if (match.paths.size() < kMostMatches) match.paths.push_back(path);
      match.onlyScenery &= isScenery;
    });
    return true;
  });
  std::vector<Match> matches;
  for (const std::string& name : names) {
    const auto& [present, off] = found[name];
    const bool mayBeWhole = !present.paths.empty() || !off.paths.empty() || hasWildcard(name) ||
                            !isSetupPath(name) || isRetired(name);
    matches.push_back(mayBeWhole && find(name) ? Match{{name}} : present.paths.empty() ? off : present);
  }
  return matches;
}

std::set<std::string> Catalog::idleAmong(const std::set<std::string>& paths) {
  Overrides overrides = scenario_.overrides;
  for (const std::string& path : paths) {
    if (hasWildcard(path) || !isSetupPath(path)) continue;
    for (const std::string& number : {path, path + ".0"}) {
      const PathInfo info = infoOf(number);
      if (info.isNumber())
        overrides.set(number, numberValue(std::clamp(1.0, info.quantity.min, info.quantity.max)));
    }
  }
  try {
    const std::unique_ptr<Setup> setup = readSetup(scenario_, overrides);
    std::set<std::string> idle;
    for (const auto& [path, slot] : findSlots(setup->declarations(), paths, false)) {
      if (!slot.traits.idleBecause.empty()) idle.insert(path);
    }
    return idle;
  } catch (const InputError&) {
    return paths;
  }
}

std::string Catalog::suggest(const std::string& name) {
  if (hasWildcard(name))
    return "* stands for one index of a list, and must fit a value that this scenario has.";
  std::map<std::string, std::string> pathOf;  // by its endings; the first declared wins
  walkPaths(declarations(), Reach::Possible, [&pathOf](const std::string& path, const Slot&) {
    if (pathOf.size() > kMostSuggested) return false;
    forEachEnding(path, [&](std::string_view ending) { pathOf.emplace(ending, path); });
    return true;
  });
  std::vector<std::string> endings;
  endings.reserve(pathOf.size());
  for (const auto& entry : pathOf) endings.push_back(entry.first);
  // Trackers call a position's parts x, y and z.
  const std::size_t axis = name.size() == 1 ? std::string_view("xyz").find(lowered(name)) : name.npos;
  const std::string meant = axis == name.npos ? name : fmt::format("position.{}", axis);
  const std::vector<std::string> near = nearNames(meant, endings, 1);
  return near.empty() ? "carom schema --markdown lists the paths."
                      : fmt::format("did you mean \"{}\"?", pathOf[near[0]]);
}

}  // namespace carom
