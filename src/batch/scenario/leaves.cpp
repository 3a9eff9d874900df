#include "batch/scenario/leaves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/text.hpp"
#include "batch/scenario/cells.hpp"
#include "batch/scenario/values.hpp"

namespace carom {
namespace {

std::string describeCount(std::size_t min, std::size_t max) {
  if (min == max) return std::to_string(min);
  return fmt::format("{} {} {}", min, max == min + 1 ? "or" : "to", max);
}

bool holdsText(const Value& value) {
  return value.type == Value::Type::Text || std::ranges::any_of(value.items, holdsText);
}

void shareUnitsOfCurve(Value& points, const std::string& path) {
  for (std::size_t part = 0; part < 2; ++part) {
    std::vector<Value*> numbers;
    for (Value& point : points.items) {
      if (part < point.items.size()) numbers.push_back(&point.items[part]);
    }
    shareUnit(numbers, path);
  }
}

struct LeafReader {
  const Quantity& quantity;
  const Input& input;
  const std::string& path;
  FileSource& files;

  // The value, for a field that has no parts.
  const Value& single() const {
    if (input.patches().empty()) return *input.value();
    const Overrides& patch = input.patches().front();
    refuse(*patch.cause, path, "is a single value, and has no part " + excerpt(patch.key));
  }

  // A flag's VALUE has no quotes, so there a number may be meant as text.
  Value text(std::string_view allowed) const {
    const Value& value = single();
    const bool bareNumber = value.type == Value::Type::Number && value.line == 0;
    if (value.type != Value::Type::Text && !bareNumber) refuseValue(value, path, allowed);
    return value;
  }

  // Lays the input over `items`, which hold the default. `readItem(reader, item)` reads one that is given.
  template <class Item, class ReadItem>
  void sequence(std::vector<Item>& items, std::size_t min, std::size_t max, std::string_view noun,
                ReadItem readItem) const {
    const auto allowed = [&] { return fmt::format("a list of {} {}", describeCount(min, max), noun); };
    const std::size_t defaults = items.size();
    if (const Value* list = input.value()) {
      const bool fits = list->items.size() <= max && (list->items.size() >= min || !input.patches().empty());
      if (list->type != Value::Type::List || !fits) refuseValue(*list, path, allowed());
      items.resize(list->items.size());
    }
    items.resize(patchedSize(input, items.size(), max, path));
    if (items.size() < min) refuse(*input.origin(), path, "has too few parts; expected " + allowed());
    for (std::size_t i = 0; i < items.size(); ++i) {
      const std::string index = std::to_string(i);
      const Input item = input.child(index);
      const std::string itemPath = fmt::format("{}.{}", path, index);
      if (item.given()) {
        readItem(LeafReader{quantity, item, itemPath, files}, items[i]);
      } else if (input.value() && (i >= defaults || !item.origin())) {
        refuse(*input.value(), itemPath, "found null; expected " + allowed());
      }
    }
  }

  void numbers(std::vector<double>& values, std::size_t min, std::size_t max) const {
    sequence(values, min, max, "numbers", [](const LeafReader& reader, double& value) { reader(&value); });
  }

  void operator()(double* target) const { *target = requireNumber(single(), path, quantity); }
  void operator()(int* target) const {
    *target = static_cast<int>(requireNumber(single(), path, quantity, true));
  }
  void operator()(AimedNumber* target) const { (*this)(&target->value); }
  void operator()(std::string* target) const { *target = text("text").text; }

  void operator()(bool* target) const {
    const Value& value = single();
    if (value.type != Value::Type::Flag) refuseValue(value, path, "true or false");
    *target = value.flag;
  }

  void operator()(FileName* target) const {
    const Value name = text("the name of a file");
    *target = {name.text, files.loadNamed(name, path)};
  }

  template <glm::length_t N>
  void operator()(glm::vec<N, double>* target) const {
    std::vector<double> parts(N);
    for (int i = 0; i < N; ++i) parts[i] = (*target)[i];
    numbers(parts, N, N);
    for (int i = 0; i < N; ++i) {
      (*target)[i] = parts[i];
      if (allows(quantity, false, parts[i])) continue;
      refuse(*input.origin(), fmt::format("{}.{}", path, i),
             "has no default; expected " + describeNumber(quantity, false));
    }
  }

  template <class T>
  void operator()(std::optional<T>* target) const {
    T value = target->value_or(T{});
    (*this)(&value);
    *target = value;
  }

  void operator()(const Field::Word& word) const {
    const Value& value = single();
    for (std::size_t i = 0; i < word.words.size() && value.type == Value::Type::Text; ++i) {
      if (!equalIgnoringCase(trimmed(value.text), word.words[i])) continue;
      *word.index = static_cast<int>(i);
      return;
    }
    const std::vector<std::string> words(word.words.begin(), word.words.end());
    if (value.type != Value::Type::Text) refuseValue(value, path, "one of " + joinText(words));
    refuse(value, path, fmt::format("found {}; {}", excerpt(value.text), suggestion(value.text, words)));
  }

  void operator()(const Field::Numbers& list) const { numbers(*list.values, list.minCount, list.maxCount); }

  void operator()(const Field::Points& list) const {
    sequence(*list.values, list.minCount, list.maxCount, list.noun(),
             [&list](const LeafReader& reader, Vec3& point) {
               Vec2 level(point);
               list.level ? reader(&level) : reader(&point);
               if (list.level) point = {level, 0};
             });
  }

  void operator()(const Field::Curve& curve) const {
    const Value* value = input.value();
    if (value && value->type == Value::Type::Text) {
      const Value rows = curveInFile(*files.loadNamed(*value, path), path, curve, quantity);
      return LeafReader{quantity, input.with(&rows), path, files}(curve);
    }
    std::vector<Vec2>& points = *curve.values;
    sequence(points, 1, curve.maxCount, "points [x, y]", [&](const LeafReader& reader, Vec2& point) {
      std::vector<double> parts{point.x, point.y};
      reader.sequence(parts, 2, 2, "numbers", [&](const LeafReader& part, double& number) {
        number = requireNumber(part.single(), part.path, &number == parts.data() ? curve.x : quantity);
      });
      point = {parts[0], parts[1]};
    });
    for (std::size_t i = 1; i < points.size(); ++i) {
      if (points[i].x > points[i - 1].x) continue;
      const Value* place = input.child(std::to_string(i)).origin();
      refuse(*(place ? place : input.origin()), fmt::format("{}.{}", path, i),
             fmt::format("has x = {} after x = {}; x must rise from each point to the next", points[i].x,
                         points[i - 1].x));
    }
  }

  void operator()(const Field::Names& list) const {
    sequence(*list.values, 0, list.maxCount, "names",
             [](const LeafReader& reader, std::string& name) { reader(&name); });
  }

  void operator()(const Field::Count& count) const {
    const Value& value = single();
    const auto number = value.type == Value::Type::Number ? parseUnsigned(value.text) : std::nullopt;
    if (!number || *number < count.min || *number > count.max)
      refuseValue(value, path, fmt::format("a whole number from {} to {}", count.min, count.max));
    *count.value = *number;
  }

  void operator()(const Field::Written& form) const {
    static constexpr std::array kTypeNames{"null", "boolean", "number", "string", "array", "object"};
    const char* type = kTypeNames[static_cast<std::size_t>(single().type)];
    if (form.types.find(type) == std::string_view::npos) refuseValue(single(), path, form.allowed);
  }

  void operator()(const Field::Group&) const {}
  void operator()(const Field::List&) const {}
};

}  // namespace

std::size_t patchedSize(const Input& input, std::size_t size, std::size_t maxCount, const std::string& path) {
  const auto addsItem = [&input](std::size_t index) { return input.child(std::to_string(index)).value(); };
  while (size < maxCount && !input.patches().empty() && addsItem(size)) ++size;
  for (const Overrides& patch : input.patches()) {
    const std::optional<std::size_t> index = parseIndex(patch.key);
    if (index && *index < size) continue;
    std::string advice =
        size == 0 ? "the list is empty" : fmt::format("expected an index from 0 to {}", size - 1);
    if (size < maxCount) advice += fmt::format(". To add an item, set {}.{} as a whole", path, size);
    refuse(*patch.cause, path, fmt::format("has no item {}; {}", excerpt(patch.key), advice));
  }
  return size;
}

void readLeaf(const Field& field, const Input& input, const std::string& path, FileSource& files) {
  const Value* given = input.value();
  const bool staysWritten = std::holds_alternative<Field::Written>(field.target);
  if (staysWritten || !given || given->type != Value::Type::List || !holdsText(*given))
    return std::visit(LeafReader{field.quantity, input, path, files}, field.target);
  Value list = *given;
  if (std::holds_alternative<Field::Curve>(field.target)) {
    shareUnitsOfCurve(list, path);
  } else {
    shareUnit({&list}, path);
  }
  std::visit(LeafReader{field.quantity, input.with(&list), path, files}, field.target);
}

}  // namespace carom
