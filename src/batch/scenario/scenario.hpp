#pragma once
// A scenario as written, with the changes that flags make to it. Its kind's keys are read by readSetup().

#include <memory>
#include <set>
#include <span>
#include <string>

#include "base/text/value.hpp"
#include "batch/scenario/batch_keys.hpp"
#include "batch/scenario/file_source.hpp"
#include "batch/scenario/overrides.hpp"
#include "kinds/kinds.hpp"

namespace carom {

// One change by path, as by --set. The other flags that shape a batch are changes to `sweep.PATH`,
// `noise.PATH`, `map.PATH`, a general key, kAnotherKept and kAnotherCorrelation.
struct Change {
  static constexpr std::string_view kAnotherKept = "keep.+";
  static constexpr std::string_view kAnotherCorrelation = "correlation.+";
  std::string path;
  Value value;
};

struct Scenario {
  const Kind* kind = nullptr;
  std::string label;    // its name in messages
  Value document;       // with the changes to general keys made
  Overrides overrides;  // the other changes
  std::shared_ptr<FileSource> files;
  std::set<std::string> letPaths;            // which formulas work out
  Value declaredNoise{Value::Type::Object};  // each path's last `noise`, even if a change took it away

  // A general key's value; null if it is not given.
  const Value* general(std::string_view key) const { return Input(document.find(key), nullptr).value(); }
  std::vector<Value> entries(std::string_view key) const;  // its members, but for those that are null
};

// These throw InputError. `path` may be "-".
Scenario loadScenario(const std::string& path, std::span<const Change> changes = {},
                      std::shared_ptr<FileSource> files = std::make_shared<FileSource>());
Scenario makeScenario(Value document, std::span<const Change> changes, std::shared_ptr<FileSource> files);

void applyChange(Scenario& scenario, const Change& change);

// The kind of that name, in any case. The message for an unknown one has the place of `name`.
const Kind& requireKind(const Value& name);

std::vector<std::string> kindNames();

}  // namespace carom
