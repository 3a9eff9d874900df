#include "formats/table_reader.hpp"

#include <fmt/core.h>

#include <set>

#include "formats/numbers.hpp"
#include "formats/strings.hpp"
#include "formats/table_source.hpp"
#include "formats/text.hpp"
#include "support/error.hpp"

namespace carom {
namespace {

TableColumn splitUnit(const std::string& header) {
  const char opening = header.ends_with(')') ? '(' : '[';
  const std::size_t at = header.ends_with(')') || header.ends_with(']') ? header.rfind(opening) : header.npos;
  if (at == header.npos || at == 0) return {header, header, ""};
  const std::string_view whole = header;
  const std::string_view unit = trimmed(whole.substr(at + 1, whole.size() - at - 2));
  if (opening == '[' && whole[at - 1] != ' ' && parseUnsigned(unit)) return {header, header, ""};  // an index
  return {header, std::string(trimmed(whole.substr(0, at))), std::string(unit)};
}

// The cell's plain form, or null if it is not a number. Sets `doubtful` if the file does not settle it.
std::optional<std::string> settle(TableSource& source, std::size_t column, bool& doubtful) {
  auto number = readCellNumber(source.cells[column]);
  if (!number) return {};
  if (number->ambiguous) {
    const DecimalMark mark = source.decimalMark(column);
    doubtful = (mark == DecimalMark::Unknown ? DecimalMark::Point : mark) != number->mark;
  }
  return std::move(number->plain);
}

}  // namespace

TableReader::TableReader(const InputFile& file) : text_(std::make_unique<Text>(file)) {
  source_ = (looksLikeJsonTable(text_->view()) ? openJsonTable : openCsvTable)(text_->view(), file.label());
  nameColumns();
}

TableReader::TableReader(const Value& list) : source_(openListTable(list)) { nameColumns(); }

TableReader::~TableReader() = default;

void TableReader::nameColumns() {
  std::set<std::string> seen;
  for (const std::string& header : source_->headers) {
    if (!seen.insert(lowered(header)).second)
      throw InputError(
          fmt::format("{}: duplicate column {}; each may appear once", place(), excerpt(header)));
    columns_.push_back(splitUnit(header));
  }
}

bool TableReader::next() { return source_->next(); }
int TableReader::line() const { return source_->line; }
std::string_view TableReader::text(std::size_t column) const { return source_->cells[column]; }

std::optional<double> TableReader::number(std::size_t column) const {
  const std::string_view cell = text(column);
  const bool mayBeGrouped = source_->mayHaveDecimalCommas && cell.size() > 4 && cell[cell.size() - 4] == '.';
  if (const auto value = parseNumber(cell); value && !mayBeGrouped) return value;

  bool doubtful = false;
  const auto plain = settle(*source_, column, doubtful);
  if (!plain) return {};
  if (!doubtful) return parseNumber(*plain);
  std::string thousands = *plain;
  std::erase(thousands, '.');
  throw InputError(fmt::format("{}: {} is ambiguous: it could be {} or {}. Write {}, or {}0 for the decimal",
                               place(column), excerpt(cell), thousands, *plain, thousands, cell));
}

std::string TableReader::portableText(std::size_t column) const {
  const std::string_view cell = text(column);
  // In a column with no decimal commas, or among other marks, a comma may be part of a label.
  if (cell.find(',') == cell.npos || source_->decimalMark(column) != DecimalMark::Comma)
    return std::string(cell);
  bool doubtful = false;
  const auto plain = settle(*source_, column, doubtful);
  return plain && !doubtful ? *plain : std::string(cell);
}

std::string TableReader::place() const { return placeOf(source_->label, source_->line); }

std::string TableReader::place(std::size_t column) const {
  return place() + ": column " + excerpt(columns_[column].header);
}

}  // namespace carom
