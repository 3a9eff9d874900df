#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "shards/part_label.hpp"
#include "support/digest.hpp"
#include "tables/table_writer.hpp"

namespace carom {

// One table on its way to a file: a whole one, or with a label one shard's part of it. Nothing is written
// before the first row, so an early error leaves a stream empty.
class TableOutput {
 public:
  TableOutput(const std::string& path, TableLayout layout, std::optional<PartLabel> label = {});

  RowEncoder encoder() const { return RowEncoder(layout_); }  // any thread may call this
  void write(std::string_view rows);
  void finish();
  OutputFile& file() { return file_; }  // to be committed after finish()

 private:
  void put(std::string_view bytes);

  OutputFile file_;
  TableLayout layout_;
  std::optional<PartLabel> label_;
  std::optional<TableWriter> writer_;
  Digest digest_;
};

// How a part's row ends while its last cell is empty.
std::string_view emptyCellEnding(TableFormat format);

}  // namespace carom
