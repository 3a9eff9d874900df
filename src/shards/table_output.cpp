#include "shards/table_output.hpp"

#include <fmt/core.h>

namespace carom {

TableOutput::TableOutput(const std::string& path, TableLayout layout, std::optional<PartLabel> label)
    : file_(path), layout_(std::move(layout)), label_(std::move(label)) {
  if (label_) layout_.columns.emplace_back(kPartColumn);
}

void TableOutput::put(std::string_view bytes) {
  if (!writer_) writer_.emplace(file_, layout_);
  writer_->write(bytes);
}

void TableOutput::write(std::string_view rows) {
  if (rows.empty()) return;
  if (!label_) return put(rows);
  // Any row may turn out to be the last, so its last cell waits for the next one.
  const std::string_view ending = emptyCellEnding(layout_.format);
  if (writer_) put(ending);
  digest_.add(rows);
  put(rows.substr(0, rows.size() - ending.size()));
}

void TableOutput::finish() {
  std::string last;
  if (label_) {
    label_->rows = digest_.value();
    const bool csv = layout_.format == TableFormat::Csv;
    if (writer_) {
      last = csv ? label_->text() + "\n"
                 : fmt::format("\"{}\"{}", label_->text(), emptyCellEnding(layout_.format).substr(4));
    } else if (csv) {
      layout_.columns.back() = label_->text();
    } else {
      RowEncoder row({layout_.format, {std::string(kPartColumn)}});
      row.text(label_->text());
      row.endRow();
      last = row.take();
    }
  }
  put(last);
  if (writer_) writer_->finish();
}

std::string_view emptyCellEnding(TableFormat format) {
  return format == TableFormat::Csv ? "\n" : format == TableFormat::Json ? "null}" : "null}\n";
}

}  // namespace carom
