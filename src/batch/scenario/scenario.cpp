#include "batch/scenario/scenario.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/json.hpp"
#include "base/text/strings.hpp"
#include "batch/scenario/let.hpp"
#include "batch/scenario/setup.hpp"
#include "batch/scenario/values.hpp"

namespace carom {
namespace {

// The member `key`, made an object if it is not one. A new one takes the place of `cause`.
Value& objectAt(Value& parent, std::string_view key, const Value& cause) {
  const Value* old = parent.find(key);
  if (!old || old->type != Value::Type::Object) {
    setMember(parent, key, placed(objectValue(), cause.source, cause.line));
  }
  return *parent.find(key);
}

// The keys of `sweep` and `noise` are whole paths, dots and all. A last key from `parts` leads inside one.
void changeEntry(Value& entries, std::string_view path, const Value& value,
                 const std::vector<std::string>& parts) {
  const std::size_t dot = path.rfind('.');
  const std::string_view last = path.substr(dot + 1);
  const Value* owner = entries.find(path.substr(0, dot));
  const bool wholeEntry = value.type == Value::Type::List || value.type == Value::Type::Object ||
                          (value.type == Value::Type::Null && !owner);
  if (dot == std::string_view::npos || wholeEntry || std::ranges::count(parts, last) == 0)
    return setMember(entries, path, value);
  Value& entry = objectAt(entries, path.substr(0, dot), value);
  const bool isWidth = last == "normal" || last == "uniform";
  if (isWidth && value.type != Value::Type::Null)
    setMember(entry, last == "normal" ? "uniform" : "normal", Value());
  setMember(entry, last, value);
  if (isWidth && !entry.find("normal") && !entry.find("uniform"))
    setMember(entries, path.substr(0, dot), Value());
}

void addAnother(Value& document, std::string_view key, const Value& item) {
  const Value* old = document.find(key);
  if (!old || old->type == Value::Type::Null)
    setMember(document, key, placed(listValue(), item.source, item.line));
  document.find(key)->items.push_back(item);
}

// Noise that a flag takes away, one path's or all, takes its correlations with it.
void dropCorrelations(Value& document, std::string_view removed) {
  Value* pairs = document.find("correlation");
  if (!pairs) return;
  std::erase_if(pairs->items, [removed](const Value& pair) {
    return std::ranges::any_of(pair.items, [removed](const Value& name) {
      return removed == "noise" || removed == "noise." + name.text;
    });
  });
}

void rememberNoise(Scenario& scenario) {
  for (const Value& entry : scenario.entries("noise")) {
    if (entry.find("normal") || entry.find("uniform")) setMember(scenario.declaredNoise, entry.key, entry);
  }
}

bool isPattern(const Change& change) { return hasWildcard(change.path) && !isGeneral(change.path); }

// A `*` is expanded after the other changes, which may lengthen its list. A path that is written out wins.
void applyPattern(Scenario& scenario, const Change& pattern, std::span<const Change> changes) {
  const std::unique_ptr<Setup> setup = readSetupWithoutLet(scenario);
  const PathSlots slots = slotsSetBy(setup->declarations(), pattern.path);
  if (slots.empty())
    refuse(pattern.value, pattern.path,
           "fits no value in this scenario; * stands for one index of a list, as in strokes.*.speed");
  for (const auto& [path, slot] : slots) {
    const bool isWrittenOut = std::ranges::count(changes, path, &Change::path) > 0 ||
                              std::ranges::count(changes, "let." + path, &Change::path) > 0;
    if (!isWrittenOut) applyChange(scenario, {path, pattern.value});
  }
}

void checkFormat(const Value* version) {
  if (!version || (version->type == Value::Type::Number && version->number == kScenarioFormat)) return;
  const bool newer = version->type == Value::Type::Number && version->number > kScenarioFormat;
  refuseValue(*version, "carom",
              fmt::format("{}, the format version that this program reads{}", kScenarioFormat,
                          newer ? ". The file needs a newer carom" : ""));
}

[[noreturn]] void refuseMissingKind(const Value& document) {
  for (const Value& item : document.items) {
    if (item.key == "kind" || !equalIgnoringCase(trimmed(item.key), "kind")) continue;
    refuse(item, "", fmt::format("unknown key {}; did you mean \"kind\"?", excerpt(item.key)));
  }
  refuse(document, "kind", "is missing; expected one of " + joinText(kindNames()));
}

}  // namespace

std::vector<Value> Scenario::entries(std::string_view key) const {
  std::vector<Value> given = general(key) ? general(key)->items : std::vector<Value>();
  std::erase_if(given, [](const Value& entry) { return entry.type == Value::Type::Null; });
  return given;
}

void applyChange(Scenario& scenario, const Change& change) {
  const std::string_view path = change.path;
  const std::string_view top = path.substr(0, path.find('.'));
  if (change.value.type == Value::Type::Null) dropCorrelations(scenario.document, path);
  if (!isGeneral(path)) {
    scenario.overrides.set(path, change.value);
    if (Value* let = scenario.document.find("let"))
      std::erase_if(let->items, [path](const Value& entry) {
        return entry.key.find('.') != std::string::npos && isWithin(entry.key, path);
      });
  } else if (top == path) {
    setMember(scenario.document, top, change.value);
  } else if (path == Change::kAnotherKept || path == Change::kAnotherCorrelation) {
    addAnother(scenario.document, top, change.value);
  } else if (top == "map" || top == "let" || path == "expect.rate") {
    setMember(objectAt(scenario.document, top, change.value), path.substr(top.size() + 1), change.value);
  } else if (top == "noise" || top == "sweep") {
    const Declare noise = [](Fields& f) { NoiseKeys().declare(f); };
    changeEntry(objectAt(scenario.document, top, change.value), path.substr(top.size() + 1), change.value,
                keysOf(top == "noise" ? noise : declareRange));
  } else {
    refuse(change.value, path, fmt::format("\"{}\" can only be set as a whole", top));
  }
}

Scenario loadScenario(const std::string& path, std::span<const Change> changes,
                      std::shared_ptr<FileSource> files) {
  Value document = readJson(*files->load(path));
  return makeScenario(std::move(document), changes, std::move(files));
}

Scenario makeScenario(Value document, std::span<const Change> changes, std::shared_ptr<FileSource> files) {
  if (document.type != Value::Type::Object) {
    refuseValue(document, "", "a scenario: an object such as {\"kind\": \"basketball\"}");
  }
  Scenario scenario;
  scenario.label = document.source ? *document.source : "scenario";
  scenario.document = std::move(document);
  scenario.files = std::move(files);
  for (const Change& change : changes) {
    if (isWithin(change.path, "noise")) rememberNoise(scenario);
    if (!isPattern(change)) applyChange(scenario, change);
  }
  rememberNoise(scenario);

  checkFormat(scenario.general("carom"));
  const Value* kind = scenario.general("kind");
  if (!kind) refuseMissingKind(scenario.document);
  scenario.kind = &requireKind(*kind);
  for (const Change& change : changes) {
    if (isPattern(change)) applyPattern(scenario, change, changes);
  }
  settleLetPaths(scenario);
  return scenario;
}

const Kind& requireKind(const Value& name) {
  if (name.type != Value::Type::Text) refuseValue(name, "kind", "one of " + joinText(kindNames()));
  for (const Kind* kind : allKinds()) {
    if (equalIgnoringCase(trimmed(name.text), kind->name)) return *kind;
  }
  refuse(name, "kind",
         fmt::format("unknown kind {}; {}", excerpt(name.text), suggestion(name.text, kindNames())));
}

std::vector<std::string> kindNames() {
  std::vector<std::string> names;
  for (const Kind* kind : allKinds()) names.emplace_back(kind->name);
  return names;
}

}  // namespace carom
