#include "batch/scenario/values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text/json.hpp"
#include "base/text/numbers.hpp"
#include "base/text/units.hpp"

namespace carom {
namespace {

std::string describeFound(const Value& value) {
  switch (value.type) {
    case Value::Type::Null:
      return "null";
    case Value::Type::Flag:
      return value.flag ? "true" : "false";
    case Value::Type::Number:
      return value.text.empty() || value.text.size() > 40 ? formatNumber(value.number) : value.text;
    case Value::Type::Text:
      return "the text " + excerpt(value.text);
    case Value::Type::List:
      return value.items.empty() ? "an empty list" : fmt::format("a list of {}", value.items.size());
    default:
      return "an object";
  }
}

// Puts quotes around each number with a unit, so that [0,0,6ft] is JSON.
std::string quoteMeasures(std::string_view text) {
  std::string json;
  for (bool quoted = false; !text.empty();) {
    const std::size_t size = std::min(text.find_first_of(quoted ? "\"\\" : "[]{},:\""), text.size());
    const std::string_view token = text.substr(0, size);
    const std::string_view mark = text.substr(size, text.substr(size).starts_with('\\') ? 2 : 1);
    const char* quote = !quoted && isMeasure(token) && isUnit(splitMeasure(trimmed(token)).unit) ? "\"" : "";
    json.append(quote).append(*quote ? trimmed(token) : token).append(quote).append(mark);
    quoted ^= mark == "\"";
    text.remove_prefix(size + mark.size());
  }
  return json;
}

}  // namespace

Value flagValue(bool flag) { return {.type = Value::Type::Flag, .flag = flag}; }
Value numberValue(double number) { return {.type = Value::Type::Number, .number = number}; }
Value textValue(std::string_view text) { return {.type = Value::Type::Text, .text = std::string(text)}; }
Value listValue(std::vector<Value> items) { return {.type = Value::Type::List, .items = std::move(items)}; }

Value wholeValue(std::uint64_t number) {
  return {Value::Type::Number, false, static_cast<double>(number), std::to_string(number)};
}

Value objectValue() { return {Value::Type::Object}; }

Value& addMember(Value& object, std::string_view key, Value member) {
  member.key = key;
  return object.items.emplace_back(std::move(member));
}

void setMember(Value& object, std::string_view key, Value member) {
  std::erase_if(object.items, [key](const Value& item) { return item.key == key; });
  if (member.type != Value::Type::Null) addMember(object, key, std::move(member));
}

Value placed(Value value, const std::shared_ptr<const std::string>& source, int line) {
  value.source = source;
  value.line = line;
  for (Value& item : value.items) item = placed(std::move(item), source, line);
  return value;
}

Value jsonOrText(std::string_view text, const std::shared_ptr<const std::string>& source, int line) {
  text = trimmed(text);
  if (text.starts_with('[') || text.starts_with('{') || text.starts_with('"')) {
    return parseJson(quoteMeasures(text), source, line);
  }
  Value value = textValue(text);
  if (const std::optional<double> number = parseNumber(text)) {
    value.type = Value::Type::Number;
    value.number = *number;
  } else if (equalIgnoringCase(text, "true") || equalIgnoringCase(text, "false")) {
    value = flagValue(equalIgnoringCase(text, "true"));
  } else if (text == "null") {
    value = Value();
  }
  return placed(std::move(value), source, line);
}

std::optional<std::size_t> parseIndex(std::string_view text) {
  const bool plain = std::ranges::all_of(text, isDigit) && (text == "0" || !text.starts_with('0'));
  return plain ? parseUnsigned(text) : std::nullopt;
}

bool isWithin(std::string_view path, std::string_view ancestor) {
  return path.starts_with(ancestor) && (path.size() == ancestor.size() || path[ancestor.size()] == '.');
}

std::string describeRange(const Quantity& quantity) {
  return fmt::format("from {} to {}{}{}", formatNumber(quantity.min), formatNumber(quantity.max),
                     quantity.unit.empty() ? "" : " ", quantity.unit);
}

std::string describeNumber(const Quantity& quantity, bool whole) {
  return (whole ? "a whole number " : "a number ") + describeRange(quantity);
}

bool allows(const Quantity& quantity, bool whole, double number) {
  return number >= quantity.min && number <= quantity.max && (!whole || number == std::floor(number));
}

void refuse(const Value& at, std::string_view path, std::string_view problem) {
  throw InputError(fmt::format("{}: {}{}{}", at.place(), path, path.empty() ? "" : ": ", problem));
}

void refuseValue(const Value& found, std::string_view path, std::string_view allowed) {
  refuse(found, path, fmt::format("found {}; expected {}", describeFound(found), allowed));
}

std::optional<double> numberIn(const Value& value, std::string_view path, std::string_view unit) {
  if (value.type == Value::Type::Number) return value.number;
  if (value.type != Value::Type::Text || !isMeasure(value.text)) return std::nullopt;
  const std::optional<double> number = parseMeasure(value.text, unit);
  if (number && std::isfinite(*number)) return number;
  refuseValue(value, path, unit.empty() ? "a number with no unit" : "a number, or one in " + unitsLike(unit));
}

double requireNumber(const Value& value, std::string_view path, const Quantity& quantity, bool whole) {
  const std::optional<double> number = numberIn(value, path, quantity.unit);
  if (!number || !allows(quantity, whole, *number)) refuseValue(value, path, describeNumber(quantity, whole));
  return *number + 0.0;  // -0 is written as 0, so it must act as 0
}

void shareUnit(const std::vector<Value*>& values, std::string_view path) {
  std::vector<Value*> all = values;
  std::string unit;
  bool several = false;
  for (std::size_t i = 0; i < all.size(); ++i) {
    Value& value = *all[i];
    if (value.type == Value::Type::List) {
      for (Value& item : value.items) all.push_back(&item);
    }
    if (value.type != Value::Type::Text || !isMeasure(value.text)) continue;
    const std::string_view own = splitMeasure(trimmed(value.text)).unit;
    if (!isUnit(own)) return;  // which is refused by name when it is read
    const std::optional<UnitConversion> conversion = unitConversion(unit, own);
    several |= !conversion || (*conversion)(1) != 1;
    unit = own;
  }
  if (unit.empty()) return;
  const bool isShare = unitConversion(unit, "").has_value();  // beside 60%, 0.5 may well be a half
  const bool zeroDiffers = differenceUnit(unit) != unit;
  for (Value* bare : all) {
    if (bare->type != Value::Type::Number || (bare->number == 0 && !zeroDiffers)) continue;
    if (several || isShare)
      refuse(*bare, path,
             fmt::format("the unit of {} is unclear; give each number its unit", describeFound(*bare)));
    bare->type = Value::Type::Text;
    bare->text = fmt::format("{}{}{}", formatNumber(bare->number), isDigit(unit[0]) ? " " : "", unit);
  }
}

}  // namespace carom
