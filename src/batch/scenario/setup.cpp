#include "batch/scenario/setup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text/strings.hpp"
#include "base/text/text.hpp"
#include "batch/scenario/cells.hpp"
#include "batch/scenario/leaves.hpp"
#include "batch/scenario/values.hpp"
#include "table/read/table_reader.hpp"

namespace carom {
namespace {

class Reader final : public Walk {
 public:
  // Without a setup, it can read only plain values.
  explicit Reader(FileSource& files, Setup* setup = nullptr) : files_(files), setup_(setup) {}

  bool walksIdleKeys() const override { return true; }

  void readSome(const Input& input, const Declare& declare) {
    const Input outer = std::exchange(object_, input);
    declare(*this);
    object_ = outer;
  }

  // Walks one object's declarations, and then refuses the keys that they did not ask for.
  void readObject(const Input& input, const Declare& declare, std::span<const std::string> others = {}) {
    const std::size_t firstKey = keys_.size();
    keys_.insert(keys_.end(), others.begin(), others.end());
    readSome(input, declare);
    if (input.value()) {
      for (const Value& item : input.value()->items) requireKnown(item.key, item, firstKey);
    }
    for (const Overrides& patch : input.patches()) requireKnown(patch.key, *patch.cause, firstKey);
    keys_.resize(firstKey);
  }

  void readObjectAt(const std::string& at, const Input& input, const Declare& declare) {
    const Step step(*this, at);
    readObject(input, declare);
  }

 protected:
  bool visit(const Field& field) override {
    keys_.emplace_back(field.key);
    const Input input = object_.child(field.key);
    const Step step(*this, field.key);
    if (const auto* group = std::get_if<Field::Group>(&field.target)) {
      readGroup(*group, input);
    } else if (const auto* list = std::get_if<Field::List>(&field.target)) {
      readList(*list, input);
    } else if (input.given()) {
      readLeaf(field, input, path(), files_);
    }
    return input.given();
  }

 private:
  void requireKnown(const std::string& key, const Value& at, std::size_t firstKey) const {
    const auto first = keys_.begin() + static_cast<std::ptrdiff_t>(firstKey);
    if (std::find(first, keys_.end(), key) != keys_.end() || isRetired(prefix() + key)) return;
    const std::vector<std::string> known(first, keys_.end());
    const std::string inner = path().empty() ? pathEndingIn(key) : "";
    const std::string advice =
        inner.empty()
            ? suggestion(key, known)
            : fmt::format("did you mean the path {}?{} Allowed: {}", inner,
                          at.line > 0 ? " In a file, its keys are nested objects." : "", joinText(known));
    refuse(at, "", fmt::format("unknown key {}; {}", excerpt(prefix() + key), advice));
  }

  // For a key that was put at the top but belongs further in.
  std::string pathEndingIn(const std::string& key) const {
    std::string found;
    const std::string ending = fmt::format(".{}", key);
    walkPaths(setup_->declarations(), Reach::Possible, [&](const std::string& other, const Slot&) {
      if (found.empty() && (other == key || other.ends_with(ending))) found = other;
      return found.empty();
    });
    return found;
  }

  void readGroup(const Field::Group& group, const Input& input) {
    const Value* value = input.value();
    const bool isSwitch = group.present && value && value->type == Value::Type::Flag;
    if (value && value->type != Value::Type::Object && !isSwitch) {
      refuseValue(*value, path(), group.present ? "an object, true or false" : "an object");
    }
    if (group.present && input.given()) {
      const bool wasPresent = *group.present;
      *group.present = !isSwitch || value->flag || !input.patches().empty();
      if (wasPresent && !*group.present) setup_->cleared.insert(path());
    }
    // Its entries are read already, so only what a table or a sweep gives them is left.
    if (path() == "let") return readObject(input.with(nullptr), group.declare);
    if (!group.present || *group.present) readObject(input, group.declare);
  }

  void readItem(const Field::List& list, std::size_t index, const Value* written, const Input& whole) {
    const std::string key = list.keyOf(index);
    const Step step(*this, key);
    const auto patch = std::ranges::find(whole.patches(), key, &Overrides::key);
    const Overrides* overrides = patch == whole.patches().end() ? nullptr : &*patch;
    const Value* value = overrides && overrides->value ? overrides->value.get() : written;
    if (value && value->type != Value::Type::Object) refuseValue(*value, path(), "an object");
    readObject(Input(written, overrides), [&](Fields& fields) { list.declareItem(fields, index); });
  }

  // Gives the list its length. `written` is null where the default items stay.
  std::size_t resize(const Field::List& list, const Input& input, std::optional<std::size_t> written) {
    if (written && *written > list.maxCount) {
      refuse(*input.value(), path(),
             fmt::format("has {} items; at most {} are allowed", *written, list.maxCount));
    }
    const std::size_t size = patchedSize(input, written.value_or(list.size()), list.maxCount, path());
    if (written) list.resize(0);
    list.resize(size);
    if (written && size == 0) setup_->cleared.insert(path());
    return size;
  }

  void readNamedList(const Field::List& list, const Input& input) {
    const Value* value = input.value();
    if (value && value->type != Value::Type::Object)
      refuseValue(*value, path(), "an object, with an object for each name");
    list.resize(0);
    const auto add = [&](const std::string& name, const Value* written, const Value& at) {
      const std::size_t index = list.size();
      if (index == list.maxCount) refuse(at, path(), fmt::format("may have at most {} names", list.maxCount));
      if (name.empty()) refuse(at, path(), "has an empty name");
      list.resize(index + 1);
      list.name(index) = name;
      readItem(list, index, written, input);
    };
    if (value) {
      for (const Value& item : value->items)
        add(item.key, item.type == Value::Type::Null ? nullptr : &item, item);
    }
    for (const Overrides& patch : input.patches()) {
      if (!value || !value->find(patch.key)) add(patch.key, nullptr, *patch.cause);
    }
  }

  void readList(const Field::List& list, const Input& input) {
    if (list.name) return readNamedList(list, input);
    const Value* value = input.value();
    if (value && value->type == Value::Type::Text && list.fromTableFile) return readListFile(list, input);
    if (value && value->type != Value::Type::List) {
      refuseValue(
          *value, path(),
          list.fromTableFile ? "a list of objects, or the name of a table file" : "a list of objects");
    }
    const std::size_t size = resize(list, input, value ? std::optional(value->items.size()) : std::nullopt);
    for (std::size_t i = 0; i < size; ++i) {
      readItem(list, i, value && i < value->items.size() ? &value->items[i] : nullptr, input);
    }
  }

  void readListFile(const Field::List& list, const Input& input) {
    const std::shared_ptr<const InputFile> file = files_.loadNamed(*input.value(), path());
    setup_->listFiles[path()] = file;
    ListFile rows(*file, list);
    setup_->notes.insert(setup_->notes.end(), rows.notes().begin(), rows.notes().end());
    const std::size_t size = resize(list, input, rows.size());
    for (std::size_t i = 0; i < size; ++i) readItem(list, i, i < rows.size() ? &rows.next() : nullptr, input);
  }

  FileSource& files_;
  Setup* setup_;
  Input object_{nullptr, nullptr};
  std::vector<std::string> keys_;  // those declared so far in each of the open objects
};

std::string placeOfRow(const InputFile& file, std::size_t row) {
  TableReader table(file);
  for (std::size_t i = 0; i <= row && table.next();) ++i;
  return table.place();
}

std::string placeOf(std::string_view path, const Scenario& scenario, const Overrides& overrides,
                    const Setup& setup) {
  std::string place = scenario.label;
  std::string walked;
  Input input(&scenario.document, &overrides);
  for (const std::string_view key : splitText(path, '.')) {
    const auto file = setup.listFiles.find(walked);
    const std::optional<std::size_t> index = parseIndex(key);
    input = input.child(key);
    if (input.value()) {
      place = input.value()->place();
    } else if (file != setup.listFiles.end() && index) {
      place = placeOfRow(*file->second, *index);
    }
    walked.append(walked.empty() ? "" : ".").append(key);
  }
  // A part that was set by path is likelier to be at fault than the whole that it went into.
  return input.patches().empty() ? place : input.patches().back().cause->place();
}

}  // namespace

std::unique_ptr<Setup> readSetup(const Scenario& scenario, const Overrides& overrides) {
  auto setup = std::make_unique<Setup>(*scenario.kind);
  setup->let = readLet(scenario);
  try {
    Reader(*scenario.files, setup.get())
        .readObject(Input(&scenario.document, &overrides), setup->declarations(), generalKeys());
  } catch (const BadValue& bad) {
    throw InputError(describeBadValue(bad, scenario, overrides, *setup));
  }
  return setup;
}

std::unique_ptr<Setup> readSetupWithoutLet(Scenario scenario) {
  setMember(scenario.document, "let", Value());
  return readSetup(scenario, scenario.overrides);
}

BatchKeys readBatchKeys(const Scenario& scenario) {
  BatchKeys keys;
  Reader(*scenario.files).readSome(Input(&scenario.document, nullptr), [&keys](Fields& f) {
    keys.declare(f);
  });
  return keys;
}

void readEntry(const Value& entry, const std::string& path, const Declare& declare) {
  FileSource none;
  Reader(none).readObjectAt(path, Input(&entry, nullptr), declare);
}

std::string describeBadValue(const BadValue& bad, const Scenario& scenario, const Overrides& overrides,
                             const Setup& setup) {
  return fmt::format("{}: {}: {}", placeOf(bad.path(), scenario, overrides, setup), bad.path(), bad.what());
}

}  // namespace carom
