#include "batch/results/filter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text/strings.hpp"
#include "table/write/long_numbers.hpp"

namespace carom {
namespace {

using Operator = Condition::Operator;

// The longer spellings come first, as the shorter begin them.
constexpr std::pair<std::string_view, Operator> kOperators[] = {
    {"==", Operator::Equal}, {"!=", Operator::Unequal}, {"<=", Operator::AtMost}, {">=", Operator::AtLeast},
    {"=", Operator::Equal},  {"<", Operator::Less},     {">", Operator::Greater}};
constexpr std::string_view kOperatorSigns = "=!<>";

std::optional<double> numberOrFlag(std::string_view text) {
  if (const std::optional<bool> flag = parseFlag(text)) return *flag;
  return parseNumber(text);
}

[[noreturn]] void refuseCondition(std::string_view word) {
  throw InputError(
      fmt::format("--where: found {}; expected one comparison by = != < <= > or >=, such as 'apex>4' or "
                  "'result=swish'. Quote it for the shell, and repeat the flag for each comparison",
                  excerpt(word)));
}

void checkCondition(Condition& condition, const OutcomeColumn& column, const Kind& kind) {
  const std::string found = fmt::format("--where: {}: found {}; ", column.name, excerpt(condition.text));
  if (column.type == CellType::Text && condition.orders())
    throw InputError(fmt::format("--where: {} holds words, so it takes only = and !=", column.name));
  const bool needsNumber = condition.orders() || (!holdsWords(column.type) && !condition.text.empty());
  if (needsNumber && !condition.number) throw InputError(found + "expected a number");
  if (column.source != OutcomeColumn::Source::Result) return;
  std::vector<std::string> words(kind.results.begin(), kind.results.end());
  words.emplace_back("invalid");
  if (std::ranges::count(words, lowered(condition.text)) == 0)
    throw InputError(found + "it is not a result; " + suggestion(condition.text, words));
  condition.text = lowered(condition.text);
}

}  // namespace

bool Condition::holdsAt(double excess) const {
  if (excess == 0) return op == Operator::Equal || op == Operator::AtMost || op == Operator::AtLeast;
  if (op == Operator::Unequal) return true;
  return excess < 0 ? op == Operator::Less || op == Operator::AtMost
                    : op == Operator::Greater || op == Operator::AtLeast;
}

bool Condition::holds(double cell) const {
  if (!std::isfinite(cell)) return !orders() && text.empty() == (op == Operator::Equal);
  if (!number) return op == Operator::Unequal;
  // A cell that shows as the number equals it, whatever the conversions do to the last bits.
  const bool showsAsIt = scale && std::abs(cell - *number) < 1e-9 * (1 + std::abs(cell)) &&
                         scale->typedFromOwn(cell) == scale->typedFromOwn(*number);
  return holdsAt(showsAsIt ? 0 : cell - *number);
}

bool Condition::holds(const BlockColumn& cells, std::size_t row) const {
  if (!holdsWords(cells.type) || cells.isEmpty(row)) return holds(cells.values[row]);
  const Word& word = cells.word(row);
  if (!holdsWords(word.type)) return holds(word.number);
  if (number && word.type == CellType::Copied) {
    if (const auto excess = scale ? std::nullopt : longDifference(word.text, text)) return holdsAt(*excess);
    if (const std::optional<double> spelt = numberOrFlag(word.text)) return holds(*spelt);
  }
  return !orders() && (word.text == text) == (op == Operator::Equal);
}

Condition parseCondition(std::string_view word) {
  const std::size_t at = std::min(word.find_first_of(kOperatorSigns), word.size());
  const auto* sign = std::ranges::find_if(
      kOperators, [&](const auto& entry) { return word.substr(at).starts_with(entry.first); });
  const std::string_view column = trimmed(word.substr(0, at));
  if (column.empty() || sign == std::end(kOperators)) refuseCondition(word);
  std::string_view value = trimmed(word.substr(at + sign->first.size()));
  if (value.size() >= 2 && value.front() == value.back() && (value.front() == '"' || value.front() == '\'')) {
    value = value.substr(1, value.size() - 2);
  } else if (value.find_first_of("=<>") != std::string_view::npos) {
    refuseCondition(word);
  }
  return {std::string(column), sign->second, std::string(value), numberOrFlag(value)};
}

Filter::Filter(std::vector<Condition> conditions, const std::vector<OutcomeColumn>& offered, const Kind& kind)
    : conditions_(std::move(conditions)) {
  for (Condition& condition : conditions_) {
    columns_.push_back(pickColumns(offered, {condition.column}, "--where").front());
    checkCondition(condition, columns_.back(), kind);
  }
}

bool Filter::passes(const ColumnBlock& rows, std::size_t row) const {
  for (std::size_t i = 0; i < conditions_.size(); ++i) {
    if (!conditions_[i].holds(rows.columns[i], row)) return false;
  }
  return true;
}

}  // namespace carom
