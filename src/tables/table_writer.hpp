#pragma once
// Worker threads each encode blocks of rows; one TableWriter puts the blocks out in order.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tables/output_file.hpp"

namespace carom {

enum class TableFormat { Csv, Json, JsonLines };

std::optional<TableFormat> tableFormatNamed(std::string_view name);       // csv, json or jsonl, in any case
TableFormat tableFormatOf(std::string_view path, TableFormat otherwise);  // by its extension

struct TableLayout {
  TableFormat format = TableFormat::Csv;
  std::vector<std::string> columns;
  int digits = 0;      // significant digits of measured values; 0 for all that a double needs
  bool header = true;  // whether CSV has its first line
};

// Takes one call for each column, in order, and then endRow(), which leaves any last ones absent.
class RowEncoder {
 public:
  explicit RowEncoder(const TableLayout& layout);

  void measured(double value);  // rounded to the layout's digits; absent if not finite
  void exact(double value);     // never rounded; absent if not finite
  void integer(std::int64_t value);
  void flag(bool value);
  void text(std::string_view value);    // absent if empty; never a formula in CSV
  void copied(std::string_view value);  // a cell of a user's table: a number if it is spelt as one, else text
  void absent();
  void endRow();

  std::string_view block() const { return {buffer_.data(), size_}; }  // the rows since clear() or take()
  void clear() { size_ = 0; }
  std::string take();

 private:
  char* reserve(std::size_t room);
  char* beginCell(std::size_t room);
  char* beginJsonCell(std::size_t room);
  void endCell(const char* end) { size_ = end - buffer_.data(); }
  void number(double value, int digits);
  void literal(std::string_view spelling);

  TableFormat format_;
  int digits_;
  std::size_t width_;
  std::vector<std::string> prefixes_;  // in JSON, what stands before each value
  std::size_t column_ = 0;
  std::size_t rowStart_ = 0;
  std::string buffer_;
  std::size_t size_ = 0;
  std::string scratch_;
};

// Writes the opening text, blocks of whole rows, and the closing text. The caller commits the file.
class TableWriter {
 public:
  TableWriter(OutputFile& file, const TableLayout& layout);

  void write(std::string_view block);
  void finish();

 private:
  OutputFile& file_;
  TableFormat format_;
  bool empty_ = true;
};

}  // namespace carom
