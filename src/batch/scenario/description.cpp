#include "batch/scenario/description.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "base/text/json.hpp"
#include "base/text/units.hpp"
#include "batch/scenario/values.hpp"
#include "batch/scenario/writer.hpp"

namespace carom {
namespace {

using Json = nlohmann::ordered_json;

// A number may be a text with a unit, whose kind and range only carom can check.
constexpr const char* kMeasurePattern =
    R"(^\s*[-+−]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\s*([^-+.,0-9eE\s]|1/))";

// "array null" as a list.
Json typesOf(std::string_view names) {
  const std::vector<std::string_view> types = splitText(names, ' ');
  return types.size() == 1 ? Json(types[0]) : Json(types);
}

Json numberSchema(std::string_view types, const Quantity& range) {
  return {
      {"type", typesOf(types)}, {"minimum", range.min}, {"maximum", range.max}, {"pattern", kMeasurePattern}};
}

Json listSchema(std::string_view types, const Json& items, std::size_t minCount, std::size_t maxCount) {
  return {{"type", typesOf(types)}, {"items", items}, {"minItems", minCount}, {"maxItems", maxCount}};
}

// The words as they are, which editors offer, or in any case, which a pattern has no flag for.
Json wordSchema(const std::vector<std::string>& words, bool orNull) {
  std::string pattern;
  for (const char c : joinText(words, "|"))
    pattern +=
        c >= 'a' && c <= 'z' ? std::string{'[', c, static_cast<char>(c - 'a' + 'A'), ']'} : std::string(1, c);
  Json exact = words;
  if (orNull) exact.push_back(nullptr);
  const Json anyCase{{"type", "string"}, {"pattern", "^ *(" + pattern + ") *$"}};
  return {{"anyOf", Json::array({{{"enum", exact}}, anyCase})}};
}

// Each fill() says in words what one type of key allows, and returns the same as a schema. Any key may be
// null, which stands for its default.
class Describer final : public Walk {
 public:
  bool walksIdleKeys() const override { return true; }

  // Those of the variant in hand; in the end, of all that was described.
  std::vector<KeyRow>& rows() { return object_.variants.back().rows; }

  // Adds the object's rows, whose paths begin with `prefix`, and returns its schema.
  Json describeObject(std::string_view types, const Declare& declare, const std::string& prefix = "") {
    Object outer = std::exchange(object_, {prefix});
    Json choices = Json::array({describeVariant(declare)});
    if (const std::optional<Field::Word> selector = object_.selector) {
      const int standard = *selector->index;
      for (int index = 0; index < static_cast<int>(selector->words.size()); ++index) {
        if (index == standard) continue;
        *selector->index = index;
        choices.push_back(describeVariant(declare));
      }
      *selector->index = standard;
    }
    const Object inner = std::exchange(object_, std::move(outer));
    std::ranges::copy(mergedRows(inner.variants), std::back_inserter(rows()));
    Json schema{{"type", typesOf(types)}};
    schema.update(choices.size() > 1 ? Json{{"anyOf", choices}} : choices[0]);
    return schema;
  }

 protected:
  bool visit(const Field& field) override {
    const Step step(*this, field.key);
    const auto* group = std::get_if<Field::Group>(&field.target);
    const Value standard = !group ? writeField(field) : group->present ? flagValue(*group->present) : Value();
    if (standard.type == Value::Type::Null) unset_.insert(path());
    const bool isSet = !unset_.contains(path());
    const char* unset = group ? "" : std::holds_alternative<Field::List>(field.target) ? "none" : "unset";
    KeyRow key{object_.prefix + std::string(field.key), std::string(field.meaning),
               isSet ? fmt::format("`{}`", formatJsonLine(standard)) : unset};
    const auto place = std::ssize(rows());  // before the rows further in
    quantity_ = field.quantity;
    const std::string unit = quantity_.unit.empty() ? "" : fmt::format(" In {}.", quantity_.unit);
    Json schema{{"description", key.meaning + unit}};
    schema.update(std::visit([&](const auto& target) { return fill(key, target); }, field.target));
    if (isSet) schema["default"] = Json::parse(formatJsonLine(standard));
    object_.properties[field.key] = std::move(schema);
    rows().insert(rows().begin() + place, std::move(key));
    return false;
  }

 private:
  struct Object {
    std::string prefix;
    std::vector<KeyRows> variants;  // one for each word of the selector, the default first
    Json properties;                // of the last of them
    std::optional<Field::Word> selector;
    std::string selectorKey;
  };

  std::set<std::string> unset_;  // a declaration may fill these in, and the next variant would show that

  Json describeVariant(const Declare& declare) {
    const bool isDefault = object_.variants.empty();
    object_.variants.emplace_back();
    object_.properties = Json::object();
    object_.selector.reset();
    declare(*this);
    for (const std::string_view retired : kRetiredKeys) {
      const std::size_t dot = retired.rfind('.');
      if (retired.substr(0, dot) == path()) object_.properties[retired.substr(dot + 1)] = true;
    }
    if (object_.selector)
      object_.properties[object_.selectorKey].update(wordSchema({object_.variants.back().owner}, isDefault));
    Json schema{{"properties", object_.properties}, {"additionalProperties", false}};
    if (!isDefault) schema["required"] = Json::array({object_.selectorKey});
    return schema;
  }

  std::string range() const { return describeRange(quantity_).substr(std::string_view("from ").size()); }

  static std::string countOf(std::size_t min, std::size_t max) {
    return min == max ? std::to_string(min) : fmt::format("{} to {}", min, max);
  }

  static Json plain(KeyRow& key, std::string_view allowed, std::string_view type) {
    key.allowed = allowed;
    return {{"type", Json::array({type, "null"})}};
  }

  static Json fill(KeyRow& key, bool*) { return plain(key, "`true`, `false`", "boolean"); }
  static Json fill(KeyRow& key, std::string*) { return plain(key, "text", "string"); }
  static Json fill(KeyRow& key, FileName*) { return plain(key, "a file's name", "string"); }
  Json fill(KeyRow& key, AimedNumber* number) { return fill(key, &number->value); }

  template <class T>
  Json fill(KeyRow& key, std::optional<T>*) {
    return fill(key, static_cast<T*>(nullptr));
  }

  Json fill(KeyRow& key, double*) {
    key.allowed = range();
    return numberSchema("number string null", quantity_);
  }

  Json fill(KeyRow& key, int*) {
    key.allowed = "whole, " + range();
    return numberSchema("integer string null", quantity_);
  }

  static Json fill(KeyRow& key, const Field::Count& count) {
    key.allowed = fmt::format("whole, {} to {}", count.min, count.max);
    return {{"type", typesOf("integer null")}, {"minimum", count.min}, {"maximum", count.max}};
  }

  template <glm::length_t N>
  Json fill(KeyRow& key, glm::vec<N, double>*) {
    return fill(key, Field::Numbers{nullptr, N, N});
  }

  Json fill(KeyRow& key, const Field::Numbers& list) {
    key.allowed = fmt::format("{} numbers, each {}", countOf(list.minCount, list.maxCount), range());
    return listSchema("array null", numberSchema("number string", quantity_), list.minCount, list.maxCount);
  }

  Json fill(KeyRow& key, const Field::Points& list) {
    key.allowed =
        fmt::format("{} {}, each part {}", countOf(list.minCount, list.maxCount), list.noun(), range());
    const Json point =
        listSchema("array", numberSchema("number string", quantity_), list.parts(), list.parts());
    return listSchema("array null", point, list.minCount, list.maxCount);
  }

  Json fill(KeyRow& key, const Field::Curve& curve) {
    key.allowed = fmt::format("{} points [x, y] with x rising and y from {}, or a table file's name",
                              countOf(1, curve.maxCount), range());
    const Json point = listSchema("array", {{"type", "number"}, {"minimum", quantity_.min}}, 2, 2);
    return listSchema("array string null", point, 1, curve.maxCount);
  }

  static Json fill(KeyRow& key, const Field::Names& list) {
    key.allowed = fmt::format("up to {} names", list.maxCount);
    return listSchema("array null", {{"type", "string"}}, 0, list.maxCount);
  }

  Json fill(KeyRow& key, const Field::Word& word) {
    const std::vector<std::string> words(word.words.begin(), word.words.end());
    key.allowed = fmt::format("`{}`", joinText(words, "`, `"));
    if (word.selectsKeys && !object_.selector) {
      object_.selector = word;
      object_.selectorKey = key.path.substr(object_.prefix.size());
      object_.variants.back().owner = words.at(static_cast<std::size_t>(*word.index));
      key.standard = fmt::format("`\"{}\"`", object_.variants[0].owner);
    }
    return wordSchema(words, true);
  }

  Json fill(KeyRow& key, const Field::Written& form) {
    key.allowed = form.allowed;
    Json schema{{"type", typesOf(fmt::format("{} null", form.types))}};
    if (form.types == "number string") schema["pattern"] = kMeasurePattern;
    if (form.entry)
      schema["additionalProperties"] = describeObject("object null", form.entry, key.path + ".PATH.");
    if (!form.rules.empty()) schema.merge_patch(Json::parse(form.rules));
    return schema;
  }

  Json fill(KeyRow& key, const Field::Group& group) {
    key.allowed = group.present ? "an object, `true`, `false`" : "an object";
    return describeObject(group.present ? "object boolean null" : "object null", group.declare,
                          key.path + ".");
  }

  Json fill(KeyRow& key, const Field::List& list) {
    const char* otherwise = list.fromTableFile ? ", or a table file's name" : "";
    key.allowed =
        fmt::format("up to {} objects{}", list.maxCount, list.name ? ", each under its name" : otherwise);
    // A new item is added for the purpose, since those that are there by default may differ from it.
    const std::size_t size = list.size();
    list.resize(size + 1);
    const Declare declare = [&](Fields& fields) { list.declareItem(fields, size); };
    const Json item = describeObject(list.name ? "object null" : "object", declare,
                                     key.path + (list.name ? ".NAME." : ".N."));
    list.resize(size);
    if (list.name) return {{"type", typesOf("object null")}, {"additionalProperties", item}};
    return listSchema(list.fromTableFile ? "array string null" : "array null", item, 0, list.maxCount);
  }

  Object object_{"", {KeyRows()}};
  Quantity quantity_;
};

Json schemaOf(const Declare& declare) { return Describer().describeObject("object", declare); }

// For programs that label carom's tables: each column's unit, and how many imperial units make a metric one.
Json unitsSchema() {
  Json columns{{"t", "s"},    {"time", "s"}, {"vx", "m/s"}, {"vy", "m/s"},
               {"vz", "m/s"}, {"px", "px"},  {"py", "px"}};
  for (const Kind* kind : allKinds()) {
    for (const Column& column : kind->columns) columns[column.name] = column.unit;
  }
  Json imperial;
  for (const auto& [metric, unit] : {std::pair<const char*, const char*>{"m", "ft"},
                                     {"m", "in"},
                                     {"m/s", "mph"},
                                     {"m/s^2", "ft/s^2"},
                                     {"kg", "oz"}})
    imperial[metric][unit] = unitConversion(metric, unit).value_or(UnitConversion{})(1);
  return {{"const", {{"columns", columns}, {"imperial", imperial}}}};
}

}  // namespace

std::vector<KeyRow> describeKeys(const Declare& declare) {
  Describer describer;
  describer.describeObject("object", declare);
  return describer.rows();
}

Value scenarioSchema() {
  Json general = schemaOf([](Fields& f) { BatchKeys().declare(f); })["properties"];
  general["carom"]["enum"] = {kScenarioFormat, nullptr};
  // Scripts read the kinds from this `enum`. Beside a $ref it binds no validator of draft 7.
  general["kind"].update({{"enum", kindNames()}, {"$ref", "#/$defs/kind"}});
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
              {"title", "carom scenario"},
              {"type", "object"},
              {"required", Json::array({"kind"})},
              {"properties", general}};
  for (const Kind* kind : allKinds()) {
    const std::string name(kind->name);
    const Json isKind{{"properties", {{"kind", wordSchema({name}, false)}}},
                      {"required", schema["required"]}};
    schema["allOf"].push_back({{"if", isKind}, {"then", {{"$ref", "#/definitions/" + name}}}});
    Json own = schemaOf(Setup(*kind).declarations());
    for (const std::string& key : generalKeys()) own["properties"][key] = true;
    own["description"] = kind->summary;
    schema["definitions"][name] = std::move(own);
  }
  schema["$defs"] = {{"units", unitsSchema()}, {"kind", wordSchema(kindNames(), false)}};
  return parseJson(schema.dump(), nullptr);
}

}  // namespace carom
