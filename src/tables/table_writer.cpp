#include "tables/table_writer.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

// A spreadsheet runs a cell that starts with one of these; an apostrophe before it keeps it text.
bool looksLikeFormula(std::string_view text) {
  const std::string_view start = trimmed(text).substr(0, 1);
  return start == "=" || start == "+" || start == "-" || start == "@" || text.starts_with('\t') ||
         text.starts_with('\r');
}

// Nearly all text is a name of carom's own, which needs no quotes in CSV.
bool isPlainName(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; });
}

void appendCsvText(std::string& out, std::string_view text) {
  const auto special = [](char c) {
    return c == ',' || c == ';' || c == '"' || c == '\t' || c == '\n' || c == '\r';
  };
  const bool quoted = std::any_of(text.begin(), text.end(), special) || text.starts_with('#');
  if (quoted) out += '"';
  if (looksLikeFormula(text)) out += '\'';
  if (!quoted) {
    out += text;
    return;
  }
  for (const char c : text) out.append(c == '"' ? 2 : 1, c);
  out += '"';
}

}  // namespace

std::optional<TableFormat> tableFormatNamed(std::string_view name) {
  if (equalIgnoringCase(name, "csv")) return TableFormat::Csv;
  if (equalIgnoringCase(name, "json")) return TableFormat::Json;
  if (equalIgnoringCase(name, "jsonl") || equalIgnoringCase(name, "ndjson")) return TableFormat::JsonLines;
  return {};
}

TableFormat tableFormatOf(std::string_view path, TableFormat otherwise) {
  const std::size_t dot = path.rfind('.');
  return dot == path.npos ? otherwise : tableFormatNamed(path.substr(dot + 1)).value_or(otherwise);
}

RowEncoder::RowEncoder(const TableLayout& layout)
    : format_(layout.format), digits_(layout.digits), width_(layout.columns.size()) {
  if (format_ == TableFormat::Csv) return;
  // In JSON every row starts with a comma, which TableWriter drops from the first.
  const std::string rowOpening = format_ == TableFormat::Json ? ",\n{" : "{";
  for (const std::string& name : layout.columns) {
    std::string& prefix = prefixes_.emplace_back(prefixes_.empty() ? rowOpening : ",");
    appendJsonString(prefix, name);
    prefix += ':';
  }
}

inline char* RowEncoder::reserve(std::size_t room) {
  if (buffer_.size() - size_ < room) buffer_.resize(2 * (size_ + room));
  return buffer_.data() + size_;
}

char* RowEncoder::beginJsonCell(std::size_t room) {
  const std::string& prefix = prefixes_.at(column_++);
  return std::copy(prefix.begin(), prefix.end(), reserve(prefix.size() + room));
}

inline char* RowEncoder::beginCell(std::size_t room) {
  if (format_ != TableFormat::Csv) return beginJsonCell(room);
  char* out = reserve(room + 1);
  if (column_++ == 0) {
    rowStart_ = size_;
  } else {
    *out++ = ',';
  }
  return out;
}

inline void RowEncoder::literal(std::string_view spelling) {
  endCell(std::copy(spelling.begin(), spelling.end(), beginCell(spelling.size())));
}

void RowEncoder::number(double value, int digits) {
  if (!std::isfinite(value)) return absent();
  endCell(writeNumber(beginCell(kNumberRoom), value, digits));
}

void RowEncoder::measured(double value) { number(value, digits_); }
void RowEncoder::exact(double value) { number(value, 0); }
void RowEncoder::absent() { literal(format_ == TableFormat::Csv ? "" : "null"); }

void RowEncoder::integer(std::int64_t value) {
  char* out = beginCell(kNumberRoom);
  endCell(std::to_chars(out, out + kNumberRoom, value).ptr);
}

void RowEncoder::flag(bool value) {
  if (format_ == TableFormat::Csv) return literal(value ? "1" : "0");
  literal(value ? "true" : "false");
}

void RowEncoder::text(std::string_view value) {
  if (value.empty()) return absent();
  if (format_ == TableFormat::Csv && isPlainName(value)) return literal(value);
  scratch_.clear();
  (format_ == TableFormat::Csv ? appendCsvText : appendJsonString)(scratch_, value);
  literal(scratch_);
}

void RowEncoder::copied(std::string_view value) {
  if (parseNumber(value) && (format_ == TableFormat::Csv || isJsonNumber(value))) return literal(value);
  text(value);
}

void RowEncoder::endRow() {
  while (column_ < width_) absent();
  std::string_view end = format_ == TableFormat::Json ? "}" : "}\n";
  // Readers skip a blank line, so a row of one empty cell is quoted.
  if (format_ == TableFormat::Csv) end = size_ == rowStart_ ? "\"\"\n" : "\n";
  endCell(std::copy(end.begin(), end.end(), reserve(end.size())));
  column_ = 0;
}

std::string RowEncoder::take() {
  std::string rows(block());
  clear();
  return rows;
}

TableWriter::TableWriter(OutputFile& file, const TableLayout& layout) : file_(file), format_(layout.format) {
  if (format_ == TableFormat::Json) file_.write("[");
  if (format_ != TableFormat::Csv || !layout.header) return;
  RowEncoder header(layout);
  for (const std::string& name : layout.columns) header.text(name);
  header.endRow();
  file_.write(header.block());
}

void TableWriter::write(std::string_view block) {
  if (block.empty()) return;
  if (empty_ && format_ == TableFormat::Json) block.remove_prefix(1);
  empty_ = false;
  file_.write(block);
  if (file_.isStream()) file_.flush();
}

void TableWriter::finish() {
  if (format_ == TableFormat::Json) file_.write("\n]\n");
  file_.flush();
}

}  // namespace carom
