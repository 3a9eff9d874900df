#include "plan/wildcards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "scenario/values.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostWildcardPaths = 1000;  // each is a column, and is looked for in every structure

std::set<std::string> pathsOf(const Noise& pattern, const Plan& plan) {
  std::set<std::string> paths;
  plan.forEachStructure([&](const Places&, Setup& setup) {
    forEachMatch([&setup](Fields& fields) { setup.declare(fields); }, Reach::Applying, pattern.key,
                 [&paths](const std::string& path, const Slot& slot) {
                   if (slot.real || slot.aimed) paths.insert(path);
                 });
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

}  // namespace

std::optional<std::vector<std::string_view>> matchIndices(std::string_view pattern, std::string_view path) {
  const std::vector<std::string_view> wanted = splitText(pattern, '.');
  const std::vector<std::string_view> keys = splitText(path, '.');
  if (keys.size() != wanted.size()) return std::nullopt;
  std::vector<std::string_view> indices;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (wanted[i] == "*" ? !parseIndex(keys[i]) : wanted[i] != keys[i]) return std::nullopt;
    if (wanted[i] == "*") indices.push_back(keys[i]);
  }
  return indices;
}

void forEachMatch(const Declare& declare, Reach reach, std::string_view pattern,
                  const std::function<void(const std::string& path, const Slot& slot)>& take) {
  walkPaths(declare, reach, [&](const std::string& path, const Slot& slot) {
    if (matchIndices(pattern, path)) take(path, slot);
    return isWithin(path, pattern.substr(0, pattern.find('.')));
  });
}

void expandWildcards(Plan& plan) {
  std::vector<Noise> patterns = plan.noise;
  std::erase_if(patterns, [](const Noise& noise) { return !hasWildcard(noise.key); });
  std::erase_if(plan.noise, [](const Noise& noise) { return hasWildcard(noise.key); });
  // An index sorts after `*`, so backwards the narrower of two patterns comes first, and wins.
  std::reverse(patterns.begin(), patterns.end());
  for (const Noise& pattern : patterns) {
    for (const std::string& path : pathsOf(pattern, plan)) {
      const auto place = placeOfNoise(plan.noise, path);
      if (place == plan.noise.end() || place->path != path) plan.noise.insert(place, pattern)->path = path;
    }
  }
}

}  // namespace carom
