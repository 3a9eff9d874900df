#include "batch/plan/noise.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>
#include "base/digest.hpp"
#include "base/text/strings.hpp"
#include "base/text/units.hpp"
#include "batch/plan/catalog.hpp"
#include "batch/plan/steps.hpp"
#include "batch/scenario/values.hpp"

namespace carom {
namespace {

void makePlain(Value& entry, Catalog& catalog) {
  std::optional<bool> relative;
  for (Value& width : entry.items) {
    if (width.type != Value::Type::Text || !isMeasure(width.text)) continue;
    std::string path = entry.key;
    std::ranges::replace(path, '*', '0');
    const std::optional<PathInfo> info = catalog.find(path);
    relative = trimmed(width.text).ends_with('%');
    // What is no path to a number is refused later, by name.
    const bool converts = *relative || (info && info->isNumber());
    const std::string_view unit = *relative || !info ? "" : differenceUnit(info->quantity.unit);
    width.number = converts ? numberIn(width, "noise." + entry.key + "." + width.key, unit).value_or(0) : 0;
    width.type = Value::Type::Number;
  }
  const Value* given = entry.find("relative");
  if (relative && given && given->type == Value::Type::Flag && given->flag != *relative)
    refuse(*given, "noise." + entry.key,
           "a width in % is relative, and one in another unit is not; leave out \"relative\"");
  if (relative == true) setMember(entry, "relative", placed(flagValue(true), entry.source, entry.line));
}

Noise noiseOf(const Value& entry) {
  static constexpr std::string_view kAllowed = R"({"normal": SD} or {"uniform": HALF_WIDTH})";
  const std::string path = "noise." + entry.key;
  if (entry.type != Value::Type::Object) refuseValue(entry, path, kAllowed);
  NoiseKeys keys;
  readEntry(entry, path, [&keys](Fields& f) { keys.declare(f); });
  if (!keys.normal == !keys.uniform)
    refuse(entry, path,
           fmt::format("has {}; expected {}", keys.normal ? "two widths" : "no width", kAllowed));
  const double width = keys.normal.value_or(keys.uniform.value_or(0));
  return {entry.key, entry.key, !keys.normal, keys.relative, keys.clamp, keys.unseen, width, entry};
}

constexpr Quantity kCorrelation{"", -1, 1};
constexpr double kPivotRounding = 1e-12;
constexpr double kProductRounding = 1e-6;  // what a pivot within rounding of 0 can still carry: its root

// By the places of two noises, the later first.
using Correlations = std::map<std::pair<std::size_t, std::size_t>, const Value*>;

// The noises that a name stands for, by the indices that its `*`s take.
std::map<std::vector<std::string_view>, std::size_t> noisesNamed(const Value& name,
                                                                 const std::vector<Noise>& noise) {
  std::map<std::vector<std::string_view>, std::size_t> named;
  std::vector<std::string> normal;
  for (std::size_t i = 0; i < noise.size(); ++i) {
    if (!noise[i].uniform && noise[i].measured.empty()) normal.push_back(noise[i].path);
    const auto indices = matchIndices(name.text, noise[i].path);
    if (!indices) continue;
    if (noise[i].uniform || noise[i].key.empty()) {
      refuse(name, "correlation",
             fmt::format("{} has {} noise, and only normal noises can be correlated", noise[i].path,
                         noise[i].uniform ? "uniform" : "measured"));
    }
    named[*indices] = i;
  }
  if (!named.empty()) return named;
  refuse(name, "correlation",
         fmt::format("{} has no noise; {}", excerpt(name.text),
                     normal.empty() ? "give it a normal one" : suggestion(name.text, normal)));
}

void readPair(const Value& entry, const std::vector<Noise>& noise, Correlations& correlations) {
  const std::vector<Value>& items = entry.items;
  if (entry.type != Value::Type::List || items.size() != 3 || items[0].type != Value::Type::Text ||
      items[1].type != Value::Type::Text) {
    refuseValue(entry, "correlation",
                R"(two paths and a number, such as ["shot.speed", "shot.elevation_deg", 0.6])");
  }
  requireNumber(items[2], "correlation", kCorrelation);
  const auto firsts = noisesNamed(items[0], noise);
  const auto seconds = noisesNamed(items[1], noise);
  bool paired = false;
  for (const auto& [indices, first] : firsts) {
    const auto second = seconds.find(indices);
    if (second == seconds.end()) continue;
    paired = true;
    // Where `noise_from` has replaced a normal noise, its rows bring their own correlations.
    if (!noise[first].measured.empty() || !noise[second->second].measured.empty()) continue;
    if (first == second->second) refuse(entry, "correlation", noise[first].path + " is paired with itself");
    // A flag overrides what came before it, but a file must not contradict itself.
    const Value*& given = correlations[{std::max(first, second->second), std::min(first, second->second)}];
    if (given && entry.line > 0 && given->number != items[2].number) {
      refuse(entry, "correlation",
             fmt::format("{} and {} are given two correlations", items[0].text, items[1].text));
    }
    given = &items[2];
  }
  if (!paired) {
    refuse(entry, "correlation",
           fmt::format("{} and {} have no index in common; * pairs equal indices", items[0].text,
                       items[1].text));
  }
}

}  // namespace

Scenario withPlainNoise(Scenario scenario) {
  if (Value* entries = scenario.document.find("noise")) {
    Catalog catalog(scenario);
    for (Value& entry : entries->items) makePlain(entry, catalog);
  }
  return scenario;
}

std::string Noise::refinements() const {
  std::string text = fmt::format("{}{}", clamp == true ? " clamp" : "", unseen == true ? " unseen" : "");
  if (!key.empty() && key != path) text += " on " + path;
  for (const Term& term : mixture) text += fmt::format(" {}:{}", term.noise, term.weight);
  if (measured.empty()) return text;
  Digest digest;
  for (const double error : measured) digest.add(fmt::format("{},", error));
  return fmt::format("{} on {} measured {}", text, path, digest.value());
}

Noise& findOrAdd(std::vector<Noise>& noise, const Noise& added) {
  const auto place = std::ranges::lower_bound(noise, added.path, {}, &Noise::path);
  return place != noise.end() && place->path == added.path ? *place : *noise.insert(place, added);
}

std::vector<Noise> readNoise(const Scenario& scenario) {
  std::vector<Noise> noise;
  for (const Value& entry : scenario.entries("noise")) noise.push_back(noiseOf(entry));
  std::ranges::sort(noise, {}, &Noise::path);
  return noise;
}

std::optional<Noise> noiseOfWidthPath(std::string_view path) {
  static constexpr std::string_view kStart = "noise.";
  if (!path.starts_with(kStart)) return std::nullopt;
  path.remove_prefix(kStart.size());
  const bool uniform = path.ends_with(".uniform");
  if (!uniform && !path.ends_with(".normal")) return std::nullopt;
  const std::string key(path.substr(0, path.rfind('.')));
  return Noise{key, key, uniform};
}

// Row by row, the Cholesky factor L of the correlation matrix: L times independent draws has that matrix. A
// correlation of 1 leaves a pivot of 0, which is allowed if the rest of its column is 0 too.
void correlateNoise(const Scenario& scenario, std::vector<Noise>& noise) {
  const Value* entries = scenario.general("correlation");
  if (!entries) return;
  Correlations correlations;
  for (const Value& entry : entries->items) readPair(entry, noise, correlations);
  std::set<std::size_t> paired;
  for (const auto& [pair, value] : correlations) paired.insert({pair.first, pair.second});

  const std::vector<std::size_t> places(paired.begin(), paired.end());
  std::vector<std::vector<double>> factor;
  std::vector<std::string> paths;
  for (std::size_t i = 0; i < places.size(); ++i) {
    std::vector<double>& row = factor.emplace_back(i + 1);
    paths.push_back(noise[places[i]].path);
    for (std::size_t j = 0; j <= i; ++j) {
      const auto given = correlations.find({places[i], places[j]});
      double rest = i == j ? 1 : given == correlations.end() ? 0 : given->second->number;
      for (std::size_t k = 0; k < j; ++k) rest -= row[k] * factor[j][k];
      if (i == j ? rest < -kPivotRounding : factor[j][j] == 0 && std::abs(rest) > kProductRounding) {
        refuse(
            entries->items.back(), "correlation",
            fmt::format("the correlations among {} are impossible together; a pair that is not given has 0",
                        joinText(paths)));
      }
      if (i == j && rest > kPivotRounding) row[j] = std::sqrt(rest);
      if (j < i && factor[j][j] > 0) row[j] = rest / factor[j][j];
      if (row[j] != 0) noise[places[i]].mixture.push_back({places[j], row[j]});
    }
  }
}

}  // namespace carom
