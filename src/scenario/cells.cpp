#include "scenario/cells.hpp"

#include <fmt/core.h>

#include "scenario/values.hpp"
#include "support/error.hpp"
#include "text/strings.hpp"

namespace carom {

std::vector<std::string> keySpellings(const TableColumn& column) {
  std::vector<std::string> keys;
  for (std::string_view key : splitText(column.name, '.')) {
    std::vector<std::string> words;
    for (std::string_view word = takeWord(key); !word.empty(); word = takeWord(key)) {
      words.push_back(lowered(word));
    }
    keys.push_back(joinText(words, "_"));
  }
  const std::string name = joinText(keys, ".");
  if (column.unit.empty()) return {name};
  return {name, name + "_deg", name + "_hz", name + "_ft"};
}

CellReader::CellReader(const TableReader& table, std::size_t column, std::string path, const PathInfo& info,
                       std::string advice)
    : table_(&table), column_(column), path_(std::move(path)), info_(info), advice_(std::move(advice)) {
  const std::string& unit = table.columns()[column].unit;
  if (unit.empty()) return;
  const std::string_view wanted = info.isNumber() ? info.quantity.unit : "";
  const std::optional<UnitConversion> conversion =
      info.isNumber() ? unitConversion(unit, wanted) : std::nullopt;
  if (!conversion) {
    throw InputError(fmt::format("{}: {} cannot be given in {}; expected {}", table.place(column), path_,
                                 excerpt(unit), wanted.empty() ? "no unit" : "one of " + unitsLike(wanted)));
  }
  convert_ = *conversion;
}

double CellReader::number() const {
  const bool whole = info_.type == PathType::Whole;
  const std::optional<double> cell = table_->number(column_);
  const double number = cell ? convert_(*cell) : 0;
  if (!cell || !allows(info_.quantity, whole, number))
    refuseCell(describeNumber(info_.quantity, whole), !cell);
  return number + 0.0;  // -0 is written as 0, so it must act as 0
}

bool CellReader::flag() const {
  const std::string word = lowered(table_->text(column_));
  if (word == "true" || word == "yes") return true;
  if (word == "false" || word == "no") return false;
  const std::optional<double> number = table_->number(column_);
  if (number != 0.0 && number != 1.0) refuseCell("true or false, or 1 or 0", true);
  return number == 1.0;
}

Value CellReader::value(const std::shared_ptr<const std::string>& source) const {
  const int line = table_->line();
  if (info_.isNumber()) return placed(numberValue(number()), source, line);
  if (info_.type == PathType::Flag) return placed(flagValue(flag()), source, line);
  if (info_.type == PathType::Text) return placed(textValue(table_->text(column_)), source, line);
  return jsonOrText(table_->text(column_), source, line);
}

void CellReader::refuseCell(const std::string& allowed, bool wrongType) const {
  throw InputError(fmt::format("{}: {}: found {}; expected {}{}", table_->place(column_), path_,
                               excerpt(table_->text(column_)), allowed, wrongType ? advice_ : ""));
}

}  // namespace carom
