#pragma once
// Making JSON values, and checking them with the messages that every reader of a scenario shares.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/strings.hpp"
#include "base/text/value.hpp"
#include "model/fields.hpp"

namespace carom {

Value flagValue(bool flag);
Value numberValue(double number);
Value wholeValue(std::uint64_t number);
Value textValue(std::string_view text);
Value listValue(std::vector<Value> items = {});
Value objectValue();

// Adds a member, which must be new, and returns it.
Value& addMember(Value& object, std::string_view key, Value member);

// Adds or replaces a member; null removes it.
void setMember(Value& object, std::string_view key, Value member);

// `value` and all that it holds, as coming from that place.
Value placed(Value value, const std::shared_ptr<const std::string>& source, int line);

// `text` as JSON. Unless it opens like a list or an object, what is not JSON is a bare string.
Value jsonOrText(std::string_view text, const std::shared_ptr<const std::string>& source, int line = 0);

// A list index as a path spells it: digits with no leading zero.
std::optional<std::size_t> parseIndex(std::string_view text);

// Whether `path` is `ancestor` or lies inside it.
bool isWithin(std::string_view path, std::string_view ancestor);

std::string describeRange(const Quantity& quantity);               // "from 0 to 1000 m/s"
std::string describeNumber(const Quantity& quantity, bool whole);  // "a number from 0 to 1000 m/s"
bool allows(const Quantity& quantity, bool whole, double number);

// These throw an InputError that begins "PLACE: PATH: ".
[[noreturn]] void refuse(const Value& at, std::string_view path, std::string_view problem);
[[noreturn]] void refuseValue(const Value& found, std::string_view path, std::string_view allowed);
// A number, or a text such as "167 mph" converted to `unit`. Null for anything else; a wrong unit is refused.
std::optional<double> numberIn(const Value& value, std::string_view path, std::string_view unit);
// Gives the bare numbers of one list or range, at any depth, the unit that the others have. Where they have
// several, a bare number other than 0 is refused.
void shareUnit(const std::vector<Value*>& values, std::string_view path);
double requireNumber(const Value& value, std::string_view path, const Quantity& quantity, bool whole = false);

}  // namespace carom
