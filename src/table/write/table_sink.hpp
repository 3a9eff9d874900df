// Where a table's blocks go: to a file, or to whoever else wants them.
#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "table/write/column_block.hpp"
#include "table/write/table_writer.hpp"

namespace carom {

class TableSink {
 public:
  virtual ~TableSink() = default;

  // Two columns may come with one name. A sink that shows names takes them withDistinctNames().
  virtual void begin(const TableSchema& schema) = 0;
  // Any thread may call it. What it returns is called in the order of the rows, one at a time.
  virtual std::function<void()> take(const ColumnBlock& block) = 0;
  virtual void finish() {}
  virtual bool isOnScreen() const { return false; }  // only then are ranks and units read

  void write(const ColumnBlock& block) { take(block)(); }
};

class TableFile final : public TableSink {
 public:
  // The extension decides the format, and failing that `layout`. With a label, it is one shard's part.
  TableFile(const std::string& path, const TableLayout& layout, Labeller label = {})
      : layout_(layout), label_(std::move(label)), file_(path) {
    layout_.format = layout.isOnScreen(path) ? &screenFormat() : &tableFormatOf(path, *layout.format);
  }

  bool isOnScreen() const override { return layout_.format == &screenFormat(); }

  void begin(const TableSchema& schema) override {
    writer_ = layout_.format->writer({file_, layout_, withDistinctNames(schema), label_});
  }

  std::function<void()> take(const ColumnBlock& block) override {
    if (block.rows() == 0) return [] {};
    return writer_->take(block);
  }

  void finish() override {
    if (!writer_) begin({});
    writer_->finish();
  }

  OutputFile& file() { return file_; }  // to be committed after finish()

 private:
  TableLayout layout_;
  Labeller label_;
  OutputFile file_;
  std::unique_ptr<TableWriter> writer_;
};

}  // namespace carom
