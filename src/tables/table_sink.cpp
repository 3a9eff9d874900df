#include "tables/table_sink.hpp"

#include <memory>

namespace carom {
namespace {

void encodeCell(CellType type, double number, std::string_view text, RowEncoder& encoder) {
  switch (type) {
    case CellType::Measured:
      return encoder.measured(number);
    case CellType::Exact:
      return encoder.exact(number);
    case CellType::Integer:
      return std::abs(number) < 1e18 ? encoder.integer(static_cast<std::int64_t>(number)) : encoder.absent();
    case CellType::Flag:
      return encoder.flag(number != 0);
    case CellType::Copied:
      return encoder.copied(text);
    default:
      return encoder.text(text);
  }
}

}  // namespace

void encodeRow(const ColumnBlock& block, std::size_t row, RowEncoder& encoder) {
  for (const BlockColumn& column : block.columns) {
    if (column.isEmpty(row)) {
      encoder.absent();
    } else if (holdsWords(column.type)) {
      const Word& word = column.word(row);
      encodeCell(word.type, word.number, word.text, encoder);
    } else {
      encodeCell(column.type, column.values[row], {}, encoder);
    }
  }
  encoder.endRow();
}

TableFile::TableFile(const std::string& path, TableLayout style) : layout_(std::move(style)), file_(path) {
  layout_.format = tableFormatOf(path, layout_.format);
}

std::function<void()> TableFile::take(const ColumnBlock& block) {
  if (block.rows() == 0) return [] {};
  const auto encoder = std::make_shared<RowEncoder>(layout_);
  for (std::size_t row = 0; row < block.rows(); ++row) encodeRow(block, row, *encoder);
  return [this, encoder] { addRows(encoder->block()); };
}

void TableFile::put(std::string_view bytes) {
  if (!writer_) writer_.emplace(file_, layout_);
  writer_->write(bytes);
}

void TableFile::finish() {
  put("");
  if (writer_) writer_->finish();
}

}  // namespace carom
