// What a batch's results come from, and which of those things changed.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/digest.hpp"
#include "base/system/path.hpp"
#include "base/text/content_digest.hpp"
#include "base/text/json.hpp"
#include "base/text/strings.hpp"
#include "batch/scenario/values.hpp"
#include "batch/scenario/writer.hpp"
#include "commands/golden/golden_rows.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostItemsKept = 200;      // a longer list is kept as a digest
constexpr std::size_t kLongestValueKept = 1000;  // bytes; and so is a longer value
constexpr std::size_t kMostCauses = 20;

// The header has the kind, and the others change no result.
constexpr std::array<std::string_view, 5> kNoInputs{"$schema", "carom", "expect", "kind", "name"};

std::string quotedName(std::string_view name) {
  std::string json;
  appendJsonString(json, name);
  std::string text;
  for (const char c : json) text += c == '=' ? "\\u003d" : std::string(1, c);
  return text;
}

bool holdsItems(const Value& value) {
  return value.type == Value::Type::List || value.type == Value::Type::Object;
}

void keep(GoldenInputs& inputs, const std::string& path, GoldenInput::Origin origin, const Value& value) {
  std::string text = formatJsonLine(value);
  if (text.size() > kLongestValueKept) {
    const std::string what = holdsItems(value) ? fmt::format("{} items", value.items.size()) : "a long text";
    text = fmt::format("{} with the digest {:016x}", what, Digest().add(text).value());
  }
  const std::string name = quotedName(path);
  inputs[name.substr(1, name.size() - 2)] = {origin, text};
}

// By key, the value in force and the one that the scenario states. Any of them may be null.
std::map<std::string, std::array<const Value*, 2>> membersOf(const Value* inForce, const Value* stated) {
  std::map<std::string, std::array<const Value*, 2>> members;
  for (const bool isStated : {false, true}) {
    const Value* object = isStated ? stated : inForce;
    if (!object || object->type != Value::Type::Object) continue;
    for (const Value& member : object->items) members[member.key][isStated ? 1 : 0] = &member;
  }
  return members;
}

void addInputs(GoldenInputs& inputs, const std::string& path, const Value* inForce, const Value* stated) {
  if (stated && stated->type == Value::Type::Null) stated = nullptr;
  if (!inForce && !stated) return;
  const Value& value = inForce ? *inForce : *stated;
  const GoldenInput::Origin origin = stated ? GoldenInput::kStated : GoldenInput::kDefault;
  // Such as `true` or `{}` for a group, or the file that holds a list.
  const bool shorthand = stated && holdsItems(value) && stated->items.empty();
  if (shorthand) keep(inputs, path, origin, *stated);
  if (value.type == Value::Type::Object) {
    for (const auto& [key, both] : membersOf(inForce, stated))
      addInputs(inputs, fmt::format("{}.{}", path, key), both[0], both[1]);
    return;
  }
  if (shorthand) return;
  if (std::ranges::none_of(value.items, holdsItems)) return keep(inputs, path, origin, value);
  if (value.items.size() > kMostItemsKept) return keep(inputs, path, origin, stated ? *stated : value);
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    const auto itemOf = [i](const Value* list) {
      return list && i < list->items.size() ? &list->items[i] : nullptr;
    };
    addInputs(inputs, fmt::format("{}.{}", path, i), itemOf(inForce), itemOf(stated));
  }
}

std::string describeChange(const std::string& name, const GoldenInput* before, const GoldenInput* after) {
  if ((before ? before : after)->origin == GoldenInput::kFile)
    return fmt::format("the file {} {}", name, !before ? "is new" : !after ? "is no longer read" : "changed");
  const bool implied =
      before && after && before->origin == GoldenInput::kDefault && after->origin == before->origin;
  return fmt::format("{}: {} -> {}{}", name, before ? before->value : "(not set)",
                     after ? after->value : "(not set)", implied ? " (its default)" : "");
}

}  // namespace

GoldenInputs goldenInputs(const Plan& plan) {
  namespace fs = std::filesystem;
  const Scenario& scenario = plan.scenario;
  const fs::path folder = fs::absolute(os::pathOf(scenario.label)).parent_path().lexically_normal();
  const auto fromScenario = [&folder](const InputFile& file) {
    return os::textOf(fs::absolute(os::pathOf(file.label())).lexically_normal().lexically_relative(folder));
  };
  Value inForce = writeSetup(*readSetup(scenario, scenario.overrides),
                             [&](const FileName& file) { return fromScenario(*file.content); });
  addMember(inForce, "samples", wholeValue(plan.samples));
  addMember(inForce, "seed", wholeValue(plan.seed));
  GoldenInputs inputs;
  for (const auto& [key, both] : membersOf(&inForce, &scenario.document)) {
    if (std::ranges::count(kNoInputs, key) == 0) addInputs(inputs, key, both[0], both[1]);
  }
  for (const auto& [path, file] : scenario.files->loaded()) {
    if (file->label() == scenario.label) continue;
    inputs[quotedName(fromScenario(*file))] = {GoldenInput::kFile,
                                               fmt::format("{:016x}", contentDigest(*file))};
  }
  return inputs;
}

std::vector<std::string> changedInputs(const GoldenInputs& before, const GoldenInputs& after) {
  std::map<std::string, std::array<const GoldenInput*, 2>> sides;
  for (const auto& [name, input] : before) sides[name][0] = &input;
  for (const auto& [name, input] : after) sides[name][1] = &input;
  std::array<std::vector<std::string>, kInputTags.size()> byOrigin;
  for (const auto& [name, both] : sides) {
    const auto [was, is] = both;
    const GoldenInput::Origin origin = std::min((was ? was : is)->origin, (is ? is : was)->origin);
    // A default that only one side has came with a newer carom, or with a key that is named itself.
    if (was && is ? was->value != is->value : origin != GoldenInput::kDefault)
      byOrigin[origin].push_back(describeChange(name, was, is));
  }
  std::vector<std::string> lines;
  for (const std::vector<std::string>& more : byOrigin) lines.insert(lines.end(), more.begin(), more.end());
  if (lines.size() > kMostCauses) {
    lines[kMostCauses - 1] = fmt::format("and {} more changes", lines.size() - kMostCauses + 1);
    lines.resize(kMostCauses);
  }
  return lines;
}

}  // namespace carom
