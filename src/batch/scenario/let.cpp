#include "batch/scenario/let.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/units.hpp"
#include "batch/scenario/setup.hpp"
#include "batch/scenario/values.hpp"
#include "table/read/table_reader.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostLetEntries = 1000;
constexpr std::size_t kLongestFormula = 1000;  // bytes
constexpr int kDeepestFormula = 32;            // parentheses

bool startsName(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c & 0x80) != 0;
}
bool continuesName(char c) { return startsName(c) || isDigit(c); }

class Scanner {
 public:
  explicit Scanner(LetEntry& entry) : entry_(entry), text_(entry.formula) {}

  void scan() {
    if (text_.size() > kLongestFormula)
      refuse(entry_.written, "let." + entry_.name,
             fmt::format("is longer than the limit of {} characters", kLongestFormula));
    while ((at_ = pastBlanks(at_)) < text_.size()) {
      const char c = text_[at_];
      if (isDigit(c) || c == '.') {
        scanNumber();
      } else if (startsName(c)) {
        scanName();
      } else if (c == '"') {
        scanWord();
      } else {
        scanSign();
      }
    }
    if (entry_.tokens.empty()) entry_.refuseAt(0, "there is no formula");
  }

 private:
  template <class Fits>
  std::size_t past(std::size_t from, const Fits& fits) const {
    while (from < text_.size() && fits(text_[from])) ++from;
    return from;
  }
  std::size_t pastBlanks(std::size_t from) const {
    return past(from, [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; });
  }

  void add(Token::Type type, std::size_t end, double number = 0) {
    entry_.tokens.push_back({type, std::string(text_.substr(at_, end - at_)), at_, number});
    at_ = end;
  }

  void scanNumber() {
    std::size_t end = past(at_, [](char c) { return isDigit(c) || c == '.'; });
    if (end < text_.size() && (text_[end] == 'e' || text_[end] == 'E')) {
      const std::size_t digits =
          end + (text_.substr(end + 1, 1) == "-" || text_.substr(end + 1, 1) == "+" ? 2 : 1);
      if (digits < text_.size() && isDigit(text_[digits])) end = past(digits, isDigit);
    }
    std::optional<double> number = parseNumber(text_.substr(at_, end - at_));
    if (!number) entry_.refuseAt(at_, excerpt(text_.substr(at_, end - at_)) + " is not a number");
    // The longest unit, so that 5 m/s is a speed and 150yd/20 a length.
    const std::size_t first = pastBlanks(end);
    const std::size_t last =
        past(first, [](char c) { return continuesName(c) || c == '/' || c == '^' || c == '%'; });
    for (std::size_t stop = last; stop > first; --stop) {
      const std::string_view unit = text_.substr(first, stop - first);
      const auto own = stop == last || !continuesName(text_[stop]) ? ownUnitOf(unit) : std::nullopt;
      if (!own) continue;
      entry_.unit = *own;
      return add(Token::Type::Number, stop, unitConversion(unit, *own).value_or(UnitConversion())(*number));
    }
    if (first < text_.size() && startsName(text_[first]))
      entry_.refuseAt(first, excerpt(text_.substr(first, past(first, continuesName) - first)) +
                                 " is not a unit; to multiply, write *");
    add(Token::Type::Number, end, *number);
  }

  void scanName() {
    const std::size_t end = past(at_, [](char c) { return continuesName(c) || c == '.'; });
    add(text_.substr(pastBlanks(end), 1) == "(" ? Token::Type::Function : Token::Type::Name, end);
  }

  void scanWord() {
    const std::size_t end = text_.find('"', ++at_);
    if (end == std::string_view::npos) entry_.refuseAt(at_ - 1, "the quote is never closed");
    add(Token::Type::Word, end);
    ++at_;
  }

  void scanSign() {
    for (const std::string_view sign :
         {"<=", ">=", "==", "!=", "&&", "||", "<", ">", "+", "-", "*", "/", "^", "?", ":", "(", ")", ","}) {
      if (!text_.substr(at_).starts_with(sign)) continue;
      depth_ += sign == "(" ? 1 : sign == ")" ? -1 : 0;
      if (depth_ > kDeepestFormula)
        entry_.refuseAt(at_, fmt::format("it is deeper than the limit of {} parentheses", kDeepestFormula));
      return add(Token::Type::Sign, at_ + sign.size());
    }
    entry_.refuseAt(
        at_, excerpt(text_.substr(at_, 1)) + (text_[at_] == '=' ? " sets nothing here; to compare, write =="
                                              : text_[at_] == '\'' ? " starts no word; write double quotes"
                                                                   : " has no meaning"));
  }

  LetEntry& entry_;
  std::string_view text_;
  std::size_t at_ = 0;
  int depth_ = 0;
};

LetEntry entryOf(const Value& written, bool isPath) {
  LetEntry entry{written.key, written};
  const std::string& name = entry.name;
  if (!isPath && (name.empty() || !startsName(name[0]) || !std::ranges::all_of(name, continuesName)))
    refuse(written, "let", excerpt(name) + " is neither a path nor a name of letters, digits and _");
  if (written.type != Value::Type::Number && written.type != Value::Type::Text)
    refuseValue(written, "let." + name, "a number, or a formula as text");
  entry.formula = written.type == Value::Type::Text ? written.text : formatNumber(written.number);
  Scanner(entry).scan();
  const std::vector<Token>& tokens = entry.tokens;
  const bool negative = tokens[0].is("-");
  if (isPath || tokens.size() != (negative ? 2 : 1) || tokens.back().type != Token::Type::Number)
    return entry;
  const double number = entry.unit.empty() ? (negative ? -1 : 1) * tokens.back().number
                                           : parseMeasure(entry.formula, entry.unit).value_or(0);
  return {name, written, "", {}, number, entry.unit};
}

}  // namespace

std::optional<std::string_view> ownUnitOf(std::string_view unit) {
  for (const std::string_view own : {"m", "s", "kg", "m/s", "m/s^2", "deg", "Hz", "kg/m^3", "degC", ""}) {
    if (!unit.empty() && unitConversion(unit, own)) return own;
  }
  return std::nullopt;
}

bool isHeaderFor(const std::string& header, std::string_view name) {
  if (name.starts_with("table.")) name.remove_prefix(name.find('.') + 1);
  return equalIgnoringCase(header, name) || equalIgnoringCase(splitUnit(header).name, name);
}

void LetEntry::refuseAt(std::size_t at, std::string_view problem) const {
  refuse(written, "let." + name, fmt::format("at character {} of {}: {}", at + 1, excerpt(formula), problem));
}

std::vector<LetEntry> readLet(const Scenario& scenario) {
  std::vector<LetEntry> entries;
  const Value* all = scenario.general("let");
  if (!all) return entries;
  if (all->type != Value::Type::Object)
    refuseValue(*all, "let", "an object with a number or a formula for each name");
  if (all->items.size() > kMostLetEntries)
    refuse(*all, "let", fmt::format("may have at most {} names", kMostLetEntries));
  for (const Value& written : scenario.entries("let"))
    entries.push_back(entryOf(written, scenario.letPaths.contains(written.key)));
  const std::set<std::string> read = namesReadBy(entries);
  for (LetEntry& entry : entries)
    entry.isUsed = read.contains(entry.name) || read.contains("let." + entry.name);
  return entries;
}

std::set<std::string> namesReadBy(const std::vector<LetEntry>& entries) {
  std::set<std::string> names;
  for (const LetEntry& entry : entries) {
    for (const Token& token : entry.tokens) {
      if (token.type == Token::Type::Name) names.insert(token.text);
    }
  }
  return names;
}

void declareLet(Fields& fields, std::vector<LetEntry>& entries) {
  constexpr double kLargest = 1e12;
  if (entries.empty()) return;
  fields.of(Part::View).group("let", "", [&entries](Fields& f) {
    for (LetEntry& entry : entries) {
      if (!entry.formula.empty()) {
        f.value(entry.name, entry.formula, "");
      } else {
        f.idleIf(!entry.isUsed, "no formula reads it")
            .number(entry.name, entry.number, {entry.unit, -kLargest, kLargest}, "");
      }
    }
  });
}

void settleLetPaths(Scenario& scenario) {
  const Value* all = scenario.general("let");
  if (!all || all->type != Value::Type::Object) return;
  const std::unique_ptr<Setup> setup = readSetupWithoutLet(scenario);
  for (const Value& written : scenario.entries("let")) {
    const std::optional<Slot> slot = findSlot(setup->declarations(), Reach::Possible, written.key);
    const bool isNumber = slot && slot->info.isNumber();
    if (!isNumber && written.key.find('.') == std::string::npos) continue;
    if (!isNumber)
      refuse(written, "let",
             excerpt(written.key) +
                 " is not the path of a single number; carom schema --markdown lists the paths");
    scenario.letPaths.insert(written.key);
    const Quantity& range = slot->info.quantity;
    const double any = slot->real    ? *slot->real
                       : slot->whole ? *slot->whole
                                     : std::clamp(1.0, range.min, range.max);
    scenario.overrides.set(written.key, placed(numberValue(any), written.source, written.line));
  }
}

}  // namespace carom
