#include "search/fit/unknowns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text/strings.hpp"
#include "batch/plan/catalog.hpp"
#include "batch/plan/plan.hpp"
#include "batch/scenario/values.hpp"

namespace carom::fit {
namespace {

using Role = Unknown::Role;

double ordinarySize(std::string_view unit) {
  static constexpr std::array<std::pair<std::string_view, double>, 4> kSizes{
      {{"m/s", 5}, {"rad/s", 100}, {"Hz", 16}, {"deg", 30}}};
  for (const auto& [known, size] : kSizes) {
    if (unit == known) return size;
  }
  return 1;
}

void findRole(Unknown& unknown, Setup& setup) {
  unknown.role = findSlot(setup.declarations(), Reach::Possible, unknown.path).value_or(Slot()).traits.role;
  if (unknown.showsInTrack()) {
    // Of several strokes, a track starts with the first.
    const std::vector<std::string> keys = keysAs(setup.declarations(), {unknown.role});
    if (keys.empty() || !isWithin(unknown.path, keys[0])) unknown.role = Role::Other;
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (unknown.path.ends_with(fmt::format(".{}", axis))) unknown.axis = axis;
  }
  if (unknown.role != Role::Sidespin) return;
  unknown.role = Role::Spin;
  unknown.axis = 2;
}

std::string wholePath(const Wanted& wanted, const Value& flag, Catalog& catalog, bool noisy) {
  const std::vector<std::string> paths = catalog.match({wanted.path}).front().paths;
  if (paths.empty()) refuse(flag, wanted.path, "is not a path; " + catalog.suggest(wanted.path));
  if (paths.size() > 1) refuse(flag, wanted.path, "is ambiguous: it could be " + joinText(paths, " or "));
  if (noisy && noiseOfWidthPath(paths[0])) return paths[0];
  if (!isSetupPath(paths[0]))
    refuse(flag, paths[0],
           "cannot be fitted, since a fit runs without noise unless it has --match made. --each with --save "
           "finds a spread too");
  if (hasWildcard(paths[0])) refuse(flag, paths[0], "cannot be fitted with *; name each index");
  return paths[0];
}

// The path itself, or the parts of a vector.
std::vector<std::string> realNumbersIn(const std::string& path, const Value& flag, Setup& setup) {
  if (!isSetupPath(path)) return {path};
  std::vector<std::string> parts;
  const auto visit = [&](const std::string& other, const Slot& slot) {
    const bool isPart = other.starts_with(path + ".") && parseIndex(other.substr(path.size() + 1));
    if (other == path && slot.info.type == PathType::Whole)
      refuse(flag, path, "is a whole number, which cannot be fitted; try each value with --set");
    // A list of numbers offers places past its end, which are unset although its first is not.
    const bool spare = isPart && !slot.real && numberAt(setup, path + ".0");
    if ((other == path || isPart) && slot.info.type == PathType::Real && !spare) parts.push_back(other);
    return isWithin(path, other);
  };
  walkPaths(setup.declarations(), Reach::Possible, visit);
  if (parts.empty()) refuse(flag, path, "is neither a real number nor a vector, so it cannot be fitted");
  return parts;
}

Unknown unknownAt(const std::string& path, const Wanted& wanted, const Quantity& quantity, Setup& setup) {
  Unknown unknown{path, wanted.each, quantity,
                  wanted.low.type != Value::Type::Null && wanted.high.type != Value::Type::Null};
  if (wanted.low.type != Value::Type::Null) unknown.range.min = requireNumber(wanted.low, path, quantity);
  if (wanted.high.type != Value::Type::Null) unknown.range.max = requireNumber(wanted.high, path, quantity);
  const Quantity& range = unknown.range;
  if (range.min >= range.max)
    refuse(wanted.low.source ? wanted.low : wanted.high, path, "has no room to move; LOW must be below HIGH");
  findRole(unknown, setup);
  const double middle = (range.min + range.max) / 2;
  const double unset = unknown.narrowed   ? middle
                       : quantity.min < 0 ? 0
                                          : std::min(ordinarySize(range.unit), middle);
  unknown.start = unknown.held(numberAt(setup, path).value_or(unset));
  return unknown;
}

}  // namespace

double Unknown::held(double value) const { return std::clamp(value, range.min, range.max); }

// The size of a signed value says little, since its origin is arbitrary.
double Unknown::scaleAt(double value) const {
  const double ordinary = ordinarySize(range.unit);
  if (!isSetupPath(path))
    return std::min(std::max(value, 0.01 * ordinary), range.max - range.min);  // a width of noise
  const double least = range.min > 0 ? 0 : ordinary / 4;
  const double scale = range.min < 0 ? std::max(ordinary, std::abs(value) / 4) : std::max(value, least);
  return std::min(scale, range.max - range.min);
}

std::optional<double> numberAt(Setup& setup, const std::string& path) {
  const auto slot = findSlot(setup.declarations(), Reach::Applying, path);
  return slot && slot->real ? std::optional(*slot->real) : std::nullopt;
}

std::vector<Unknown> findUnknowns(const Scenario& scenario, std::span<const Wanted> wanted, bool noisy) {
  Catalog catalog(scenario);
  const std::unique_ptr<Setup> setup = readSetup(scenario, scenario.overrides);
  std::vector<Unknown> unknowns;
  for (const Wanted& one : wanted) {
    const Value flag = placed(Value(), std::make_shared<const std::string>(one.each ? "--each" : "--for"), 0);
    for (const std::string& path : realNumbersIn(wholePath(one, flag, catalog, noisy), flag, *setup)) {
      if (std::any_of(unknowns.begin(), unknowns.end(),
                      [&](const Unknown& other) { return other.path == path; }))
        refuse(flag, path, "is named twice; give each path to --for or to --each, once");
      unknowns.push_back(unknownAt(path, one, catalog.infoOf(path).quantity, *setup));
      if (const std::optional<Noise> width = noiseOfWidthPath(path)) {
        Unknown& unknown = unknowns.back();
        const std::vector<Noise> given = readNoise(withPlainNoise(scenario));
        const auto own = std::ranges::find(given, width->key, &Noise::key);
        unknown.start = unknown.held(own != given.end() && own->width > 0 ? own->width
                                     : unknown.narrowed                   ? unknown.start
                                                                          : 0.03 * unknown.start);
      }
    }
  }
  return unknowns;
}

void markUnmeasured(std::vector<Unknown>& unknowns, const Measurements& data) {
  if (data.form != Measurements::Form::Positions) return;
  std::array<bool, 3> seen{};
  for (const Channel& channel : data.channels) seen[channel.index] = true;
  for (Unknown& unknown : unknowns) {
    if (unknown.role == Role::Azimuth) {
      unknown.unmeasured = !seen[0] || !seen[1];
    } else if (unknown.role == Role::Elevation) {
      unknown.unmeasured = !seen[2] || data.width() == 1;
    } else if (unknown.axis >= 0 && unknown.role == Role::Spin) {
      // From the side, only the spin about the line of sight acts within the picture.
      unknown.unmeasured = seen[2] && data.width() == 2 && seen[unknown.axis];
    } else if (unknown.axis >= 0 && (unknown.role == Role::Position || unknown.range.unit == "m/s")) {
      unknown.unmeasured = !seen[unknown.axis];
    }
  }
  if (std::ranges::all_of(unknowns, &Unknown::unmeasured))
    throw InputError(
        fmt::format("{}: the track lacks the axis that would show {}", data.source, unknowns[0].path));
}

void makeRoomFor(std::span<const Unknown> unknowns, Scenario& scenario) {
  const auto fits = [unknowns](std::string_view path) {
    return std::any_of(unknowns.begin(), unknowns.end(),
                       [path](const Unknown& unknown) { return isWithin(unknown.path, path); });
  };
  Setup setup(*scenario.kind);
  if (std::ranges::none_of(keysAs(setup.declarations(), {Role::Speed, Role::Velocity}), fits)) return;
  for (const std::string& key : keysAs(setup.declarations(), {Role::Speed, Role::Velocity, Role::Aim})) {
    if (!fits(key) && Input(&scenario.document, &scenario.overrides).at(key).given())
      scenario.overrides.set(key, Value());
  }
}

std::vector<Change> changesFor(std::span<const Unknown> unknowns, std::span<const double> values) {
  std::vector<Change> changes;
  for (std::size_t i = 0; i < unknowns.size(); ++i) {
    const auto source = std::make_shared<const std::string>(unknowns[i].flag());
    changes.push_back({unknowns[i].path, placed(numberValue(values[i]), source, 0)});
  }
  return changes;
}

}  // namespace carom::fit
