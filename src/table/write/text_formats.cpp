// CSV, JSON and JSON Lines. A shard's part has one more column, empty in every row but the last, where it
// holds the label. A part with no rows has the label as that column's name in CSV, and as the only member of
// its one object in JSON.

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/text/json.hpp"
#include "base/text/line_stream.hpp"
#include "table/write/row_encoder.hpp"
#include "table/write/spares.hpp"
#include "table/write/table_writer.hpp"

namespace carom {
namespace {

constexpr std::size_t kPartBlockBytes = 1 << 16;

// Nothing is written before the first row, so an early error leaves a stream empty.
class TextWriter final : public TableWriter {
 public:
  TextWriter(const RowSyntax& syntax, const NewTable& table) : syntax_(syntax), table_(table) {
    if (table_.label) names_.emplace_back(kPartColumn);
  }

  std::function<void()> take(const ColumnBlock& block) override {
    const std::shared_ptr<RowEncoder> encoder = encoders_.borrow(syntax_, names_, table_.layout.digits);
    return [this, encoder, rows = encoder->encode(block)] { table_.label ? putInPart(rows) : put(rows); };
  }

  void finish() override {
    if (table_.label) putLabel(table_.label(table_.schema, digest_.value()));
    put(syntax_.closing);
    table_.file.flush();
  }

 private:
  void put(std::string_view text) {
    if (!std::exchange(begun_, true)) {
      table_.file.write(syntax_.opening);
      if (!syntax_.json && table_.layout.header) table_.file.write(csvLine(names_));
      if (syntax_.json && text.starts_with(',')) text.remove_prefix(1);
    }
    table_.file.write(text);
    if (table_.file.isStream()) table_.file.flush();
  }

  // Any row may turn out to be the last, so its last cell waits for the next one.
  void putInPart(std::string_view rows) {
    const std::string ending = std::string(syntax_.absent).append(syntax_.rowEnd);
    if (begun_) put(ending);
    digest_.add(rows);
    put(rows.substr(0, rows.size() - ending.size()));
  }

  void putLabel(const std::string& label) {
    if (syntax_.json) {
      const std::string start = begun_ ? "" : fmt::format("{}\"{}\":", syntax_.rowStart, kPartColumn);
      put(fmt::format("{}\"{}\"{}", start, label, syntax_.rowEnd));
    } else if (begun_) {
      put(label + "\n");
    } else {
      names_.back() = label;
    }
  }

  RowSyntax syntax_;
  NewTable table_;
  std::vector<std::string> names_ = namesOf(table_.schema);
  Digest digest_;
  bool begun_ = false;
  Spares<RowEncoder> encoders_;
};

class TextPartReader final : public PartReader {
 public:
  TextPartReader(const RowSyntax& syntax, const OpenPart& part)
      : syntax_(syntax),
        lines_(part.name, part.file.copy()),
        expected_(part.digest),
        readsCells_(part.readsCells),
        mark_(syntax.json ? fmt::format(",\"{}\":", kPartColumn) : ",") {
    if (!syntax.json && !readRecord()) throw BadValue("", "damaged part");
    if (syntax.json) readRow();
    for (std::string_view row = syntax.json ? row_.value_or("") : record_; !row.empty();)
      schema.push_back({takeName(row), CellType::Spelt});
    if (!schema.empty()) schema.pop_back();  // the label's
    if (!syntax.json) readRow();
  }

  // The words of the last block are written over, which saves allocating each anew.
  bool next(ColumnBlock& block) override {
    std::size_t rows = 0;
    if (!readsCells_ && !schema.empty()) block.columns.resize(1);
    for (BlockColumn& column : block.columns) column.values.clear();
    for (std::size_t bytes = 0; row_ && bytes < kPartBlockBytes; ++rows, readRow()) {
      std::string_view cells = row_->substr(0, row_->size() - std::min(mark_.size(), row_->size()));
      bytes += row_->size() + schema.size();
      for (BlockColumn& column : block.columns) {
        if (syntax_.json) takeCell(cells, syntax_, ':');
        if (column.words.size() == rows) column.words.emplace_back();
        setCell(column.words[rows], readsCells_ ? takeCell(cells, syntax_) : cells);
        column.add(static_cast<double>(rows));
      }
    }
    for (BlockColumn& column : block.columns) column.words.resize(rows);
    if (rows == 0 && digest_.value() != expected_) throw BadValue("", "damaged part");
    return rows > 0;
  }

 private:
  // Text that needs only its quotes is given without them, so that a merge can read it in any format.
  void setCell(Word& word, std::string_view cell) const {
    const bool plain = readsCells_ && syntax_.json && cell.size() > 2 && cell.starts_with('"') &&
                       cell.find('\\') == cell.npos;
    word.type = plain ? CellType::Text : CellType::Spelt;
    word.text = plain ? cell.substr(1, cell.size() - 2) : cell;
  }

  std::string takeName(std::string_view& row) const {
    const std::string_view name = takeCell(row, syntax_, syntax_.json ? ':' : ',');
    if (syntax_.json) {
      takeCell(row, syntax_);
      try {
        return parseJson(name, nullptr).text;
      } catch (const InputError&) {
        throw BadValue("", "damaged part");
      }
    }
    if (!name.starts_with('"')) return std::string(name);
    std::string text;
    for (std::size_t i = 1; i + 1 < name.size(); i += name[i] == '"' ? 2 : 1) text += name[i];
    return text;
  }

  // A line, or in CSV as many as a quoted cell spans.
  bool readRecord() {
    record_.clear();
    for (bool quoted = false; lines_.next(); record_ += lines_.ending()) {
      const std::string_view line = lines_.text();
      record_ += line;
      if (record_.size() > kMaxJsonBytes) throw BadValue("", "damaged part");
      for (std::size_t at = 0; !syntax_.json && (at = line.find('"', at)) != line.npos; ++at)
        quoted = !quoted;
      if (!quoted) return true;
    }
    return false;
  }

  // The digest is of the rows as they were before the label went in.
  void readRow() {
    for (row_.reset(); !row_ && readRecord();) {
      const std::size_t last = record_.rfind(mark_);
      if (last == std::string::npos) continue;  // a bracket, or the object that holds only the label
      row_ = std::string_view(record_).substr(0, last + mark_.size()).substr(syntax_.json ? 1 : 0);
      digest_.add(syntax_.rowStart).add(*row_).add(syntax_.absent).add(syntax_.rowEnd);
    }
  }

  RowSyntax syntax_;
  LineStream lines_;
  std::uint64_t expected_;
  bool readsCells_;
  std::string mark_;  // what stands before the label's cell
  Digest digest_;
  std::string record_;
  std::optional<std::string_view> row_;  // the cells of the next one, up to that mark
};

template <const RowSyntax& kSyntax>
TableFormat textFormat(std::string_view name, std::string_view otherName = "") {
  return {.name = name,
          .otherName = otherName,
          .hasHeaderLine = !kSyntax.json,
          .writer = [](const NewTable& table) -> std::unique_ptr<TableWriter> {
            return std::make_unique<TextWriter>(kSyntax, table);
          },
          .reader = [](const OpenPart& part) -> std::unique_ptr<PartReader> {
            return std::make_unique<TextPartReader>(kSyntax, part);
          }};
}

}  // namespace

TableFormat csvFormat() { return textFormat<kCsvSyntax>("csv"); }
TableFormat jsonFormat() { return textFormat<kJsonSyntax>("json"); }
TableFormat jsonLinesFormat() { return textFormat<kJsonLinesSyntax>("jsonl", "ndjson"); }

}  // namespace carom
