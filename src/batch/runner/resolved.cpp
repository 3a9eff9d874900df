#include "batch/runner/resolved.hpp"

#include <set>

#include "batch/runner/worker.hpp"
#include "batch/scenario/values.hpp"
#include "batch/scenario/writer.hpp"

namespace carom {
namespace {

Value withHeading(const Plan& plan, Value keys) {
  Value scenario = objectValue();
  addMember(scenario, "carom", wholeValue(kScenarioFormat));
  addMember(scenario, "kind", textValue(plan.kind().name));
  if (const Value* name = plan.scenario.general("name")) addMember(scenario, "name", textValue(name->text));
  for (Value& item : keys.items) scenario.items.push_back(std::move(item));
  return scenario;
}

// Removes from `shared` what one structure of the batch has otherwise, such as the defaults of another
// league, which would override that league's own. False if nothing of it can stay.
bool keepCommon(Value& shared, const Value* other, const std::string& path,
                const std::set<std::string>& varied) {
  if (varied.contains(path)) return true;
  if (!other || other->type != shared.type) return false;
  const std::string prefix = path.empty() ? "" : path + ".";
  if (shared.type == Value::Type::Object) {
    std::vector<Value> kept;
    for (Value& item : shared.items) {
      if (keepCommon(item, other->find(item.key), prefix + item.key, varied)) kept.push_back(std::move(item));
    }
    shared.items = std::move(kept);
    return true;
  }
  if (shared.type != Value::Type::List) {
    return shared.number == other->number && shared.flag == other->flag && shared.text == other->text;
  }
  for (std::size_t i = 0; i < shared.items.size(); ++i) {
    const Value* item = i < other->items.size() ? &other->items[i] : nullptr;
    if (!keepCommon(shared.items[i], item, prefix + std::to_string(i), varied)) return false;
  }
  return true;
}

void makeNamesAbsolute(Value& value, const std::map<std::string, std::shared_ptr<const InputFile>>& loaded) {
  if (value.type == Value::Type::Text && loaded.contains(pathNamedBy(value))) {
    value.text = absolutePath(pathNamedBy(value));
  }
  for (Value& item : value.items) makeNamesAbsolute(item, loaded);
}

// In one run the paths have their values, and the table's numbers become variables.
void settleLet(const Plan& plan, std::uint64_t run, std::vector<LetEntry>& entries) {
  std::erase_if(entries,
                [&plan](const LetEntry& entry) { return plan.scenario.letPaths.contains(entry.name); });
  const std::set<std::string> names = namesReadBy(entries);
  for (const Operand& operand : plan.formulas.operands) {
    if (operand.source != Operand::Source::Table) continue;
    const double value = operand.values[plan.rowOf(plan.placesOf(run / plan.samples))];
    for (const std::string& name : names) {
      if (!isHeaderFor(operand.name.substr(operand.name.find('.') + 1), name) || name.starts_with("table."))
        continue;
      entries.push_back({name,
                         {},
                         operand.isWord      ? '"' + std::string(wordOfNumber(value)) + '"'
                         : std::isnan(value) ? "0/0"
                                             : "",
                         {},
                         value});
    }
  }
}

Value keptNames(const Axis& table) {
  Value names = listValue();
  for (const KeptColumn& kept : table.kept) names.items.push_back(textValue(kept.name));
  return names;
}

}  // namespace

Value resolvedBatch(const Plan& plan) {
  Value keys = writeSetup(*readSetup(plan.scenario, plan.scenario.overrides));
  plan.forEachStructure([&](const Places& places, Setup& setup) {
    std::set<std::string> varied;
    for (const Variable* variable : plan.variablesAt(places)) varied.insert(variable->path);
    const Value own = writeSetup(setup);
    keepCommon(keys, &own, "", varied);
  });
  Value scenario = withHeading(plan, std::move(keys));
  for (const std::string_view key : {"table", "sweep", "noise", "noise_from", "correlation"}) {
    const Value* written = plan.scenario.general(key);
    if (written) makeNamesAbsolute(addMember(scenario, key, *written), plan.scenario.files->loaded());
    const Value* map = plan.scenario.general("map");
    if (key == "table" && map) addMember(scenario, "map", *map);
    if (key == "table" && written && !plan.table()->kept.empty())
      addMember(scenario, "keep", keptNames(*plan.table()));
  }
  if (plan.keepGoing) addMember(scenario, "keep_going", flagValue(true));
  addMember(scenario, "samples", wholeValue(plan.samples));
  addMember(scenario, "seed", wholeValue(plan.seed));
  if (const Value* expect = plan.scenario.general("expect")) addMember(scenario, "expect", *expect);
  return scenario;
}

Value resolvedRun(const Plan& plan, std::uint64_t run, const ControllerFactory& controller) {
  Worker worker(plan, true, controller);
  Setup& setup = worker.load(run);
  try {
    setup.model->makeExplicit();
  } catch (const BadValue& bad) {
    throw InputError(plan.describe(bad, run / plan.samples, setup));
  }
  worker.finish();
  settleLet(plan, run, setup.let);
  Value scenario = withHeading(plan, writeSetup(setup));
  addMember(scenario, "seed", wholeValue(setup.model->seed));
  return scenario;
}

}  // namespace carom
