// RowEncoder::rows(), where nearly all of carom's text is written. It gives the bytes of the calls cell by
// cell.

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <string>
#include <vector>

#include "tables/table_writer.hpp"
#include "text/numbers.hpp"
#include "text/shortest_decimal.hpp"

namespace carom {
namespace {

constexpr std::size_t kStride = 32;  // bytes copied at once, which is more than any number has

// Text that may be read, and written, up to a stride past its end.
struct Padded {
  explicit Padded(std::string_view text) : size(text.size()), bytes(text) { bytes.resize(size + kStride); }

  char* copyTo(char* out) const {
    std::memcpy(out, bytes.data(), kStride);
    if (size > kStride) std::memcpy(out, bytes.data(), size);
    return out + size;
  }

  std::size_t size;
  std::string bytes;
};

struct ColumnText {
  const double* values;
  CellType type;
  Padded prefix;
  std::vector<Padded> words;  // spelt, for text and flags
  int digits = 0;

  // A column often repeats the cell above, as a run's number or a spin does.
  double above = std::numeric_limits<double>::quiet_NaN();
  std::size_t aboveAt = 0;
  std::size_t aboveSize = 0;
};

char* writeNumberCell(char* out, const ColumnText& column, double value, const Padded& empty) {
  if (column.type == CellType::Integer)
    return std::abs(value) < 1e18
               ? std::to_chars(out, out + kNumberRoom, static_cast<std::int64_t>(value)).ptr
               : empty.copyTo(out);
  return column.digits > 0 || value == 0 ? writeNumber(out, value, column.digits)
                                         : writeShortestDecimal(out, value);
}

}  // namespace

void RowEncoder::rows(const ColumnBlock& block) {
  const bool csv = format_ == TableFormat::Csv;
  const Padded empty(csv ? "" : "null");
  RowEncoder speller({format_, {""}, digits_});
  speller.prefixes_.assign(1, "");
  const auto spelt = [&speller](CellType type, double number, std::string_view words) {
    speller.size_ = speller.column_ = 0;
    speller.cell(type, number, words);
    return Padded(speller.block());
  };

  std::vector<ColumnText> columns;
  columns.reserve(block.columns.size());
  std::string ending;
  std::size_t longestRow = kNumberRoom;
  for (std::size_t i = 0; i < std::max(width_, block.columns.size()); ++i) {
    const std::string_view prefix = !csv ? std::string_view(prefixes_.at(i)) : i > 0 ? "," : "";
    longestRow += prefix.size() + kStride;
    if (i >= block.columns.size()) {
      ending.append(prefix).append(csv ? "" : "null");
      continue;
    }
    const BlockColumn& cells = block.columns[i];
    ColumnText& column = columns.emplace_back(ColumnText{cells.values.data(), cells.type, Padded(prefix)});
    column.digits = cells.type == CellType::Measured ? digits_ : 0;
    if (cells.type == CellType::Flag) column.words = {spelt(cells.type, 0, ""), spelt(cells.type, 1, "")};
    std::size_t longest = 0;
    for (const Word& word : cells.words)
      longest = std::max(longest, column.words.emplace_back(spelt(word.type, word.number, word.text)).size);
    longestRow += longest;
  }
  const Padded end(ending + (csv ? "\n" : format_ == TableFormat::Json ? "}" : "}\n"));

  constexpr std::size_t kUsualCell = 16;
  reserve(block.rows() * std::min(longestRow, width_ * (csv ? kUsualCell : 2 * kUsualCell)));
  for (std::size_t row = 0, count = block.rows(); row < count; ++row) {
    char* const start = reserve(longestRow + kNumberRoom);
    char* const base = buffer_.get();
    char* out = start;
    for (ColumnText& column : columns) {
      out = column.prefix.copyTo(out);
      const double value = column.values[row];
      if (value == column.above) {
        std::array<char, kStride> cell;  // the two places may overlap
        std::memcpy(cell.data(), base + column.aboveAt, kStride);
        std::memcpy(out, cell.data(), kStride);
        out += column.aboveSize;
      } else if (!std::isfinite(value)) {
        out = empty.copyTo(out);
      } else if (!column.words.empty()) {
        out =
            column.words[column.type == CellType::Flag ? value != 0 : static_cast<std::size_t>(value)].copyTo(
                out);
      } else {
        column.above = value;
        column.aboveAt = out - base;
        out = writeNumberCell(out, column, value, empty);
        column.aboveSize = out - base - column.aboveAt;
      }
    }
    // Readers skip a blank line, so a row of one empty cell is quoted.
    if (out == start && end.size == 1) out = std::fill_n(out, 2, '"');
    endCell(end.copyTo(out));
  }
}

}  // namespace carom
