#pragma once
// The formats in which tables are written. No other folder knows one from another.

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "table/write/column_block.hpp"
#include "table/write/output_file.hpp"

namespace carom {

struct TableFormat;

std::span<const TableFormat> tableFormats();  // the first is the default
const TableFormat& defaultTableFormat();

struct Screen {
  std::size_t width = 80;
  std::function<void()> clear{};  // called before anything is shown
  bool lists = true;              // whether a single row is shown as a list
};

struct TableLayout {
  const TableFormat* format = &defaultTableFormat();
  int digits = 0;                  // significant digits of measured values; 0 for all that a double needs
  bool header = true;              // whether a format that `hasHeaderLine` gets it
  std::optional<Screen> screen{};  // if stdout is a terminal, and no format was asked for

  bool isOnScreen(const std::string& path) const { return screen && path == "-"; }
};

// A shard's part of a table has a label, which is made from its columns and a digest of its rows. It needs no
// quoting or escaping, and stands as plain text, before a quote or a line end, in the last bytes of the file.
using Labeller = std::function<std::string(const TableSchema& schema, std::uint64_t digest)>;
inline constexpr std::size_t kLabelReach = 512;           // bytes
inline constexpr std::string_view kPartColumn = "shard";  // where a text format keeps it

// The caller commits the file.
struct NewTable {
  OutputFile& file;
  const TableLayout& layout;
  TableSchema schema;     // with distinct names
  const Labeller& label;  // null for a whole table
};

// As TableSink.
class TableWriter {
 public:
  virtual ~TableWriter() = default;
  virtual std::function<void()> take(const ColumnBlock& block) = 0;
  virtual void finish() = 0;
};

// Reads a part back in bounded memory, into blocks that its format writes as the same cells. Every call, and
// opening it, throws BadValue if the part is not as it was written.
class PartReader {
 public:
  virtual ~PartReader() = default;
  virtual bool next(ColumnBlock& block) = 0;  // replaces the cells of a block of `schema`; false at the end

  TableSchema schema;  // it may be empty for a part with no rows
};

struct OpenPart {
  const std::string& name;  // for messages
  const os::File& file;     // at its start
  std::string_view tail;    // its last bytes
  std::size_t labelAt;      // in `tail`
  std::uint64_t digest;     // as the label gives it
  bool readsCells;          // if not, a row may come as one Spelt word, which merges several times faster
};

struct TableFormat {
  std::string_view name;  // for --format, and as an extension
  std::string_view otherName{};
  std::string_view signature{};  // how a file starts, if it is not text
  bool hasHeaderLine = false;    // without it, parts can be joined end to end
  bool typesColumns = false;     // it needs ColumnSpec::hasLabels

  std::unique_ptr<TableWriter> (*writer)(const NewTable&);
  std::unique_ptr<PartReader> (*reader)(const OpenPart&);
};

TableFormat csvFormat();
TableFormat jsonFormat();
TableFormat jsonLinesFormat();
TableFormat npyFormat();
const TableFormat& screenFormat();

const TableFormat* tableFormatNamed(std::string_view name);  // in any case; null if there is none
std::string tableFormatNames(std::string_view between, std::string_view beforeLast);

// By the extension, before any .gz. Throws InputError for that of a format which carom does not write.
const TableFormat& tableFormatOf(std::string_view path, const TableFormat& otherwise);

}  // namespace carom
