#pragma once
// A table's cells as the values of paths.

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>
#include "batch/scenario/paths.hpp"
#include "table/column_matcher.hpp"
#include "table/read/number_column.hpp"

namespace carom {

// The unit in which a column is sought for a path. Only a number has one that a header could name.
inline SoughtUnit unitSoughtFor(const PathInfo& info) {
  return info.isNumber() ? info.quantity.unit : "none";
}

// Reads one column as the values of one path, in that path's unit. Every call may throw InputError.
class CellReader {
 public:
  // `advice` ends the message for a cell of the wrong type.
  CellReader(const TableReader& table, const MappedColumn& column, const std::string& path,
             const PathInfo& info, std::string advice = "");

  std::string_view text() const { return table_->text(numbers_.index()); }
  bool empty() const { return info_.type == PathType::Text ? isMissing(text()) : numbers_.empty(); }

  // These need a cell that is not empty.
  double number() const;
  Value value(const std::shared_ptr<const std::string>& source) const;

 private:
  bool flag() const;

  const TableReader* table_;
  PathInfo info_;
  std::string advice_;
  NumberColumn numbers_;
};

// A table file that stands for a list of objects, read one row at a time. Every call may throw InputError.
class ListFile {
 public:
  // Leaves `list` empty.
  ListFile(const InputFile& file, const Field::List& list);

  std::size_t size() const { return size_; }

  const std::vector<std::string>& notes() const { return notes_; }  // for the user: what is passed over

  // The next row as an object without its empty cells, valid until the next call.
  const Value& next();

 private:
  TableReader table_;
  std::shared_ptr<const std::string> source_;
  std::vector<std::string> keys_;  // by column that is read
  std::vector<CellReader> cells_;
  std::vector<std::string> notes_;
  std::size_t size_ = 0;
  Value row_;
};

// The rows of a table file of two columns, as the list of [x, y] that it stands for. Throws InputError.
Value curveInFile(const InputFile& file, const std::string& path, const Field::Curve& curve,
                  const Quantity& y);

}  // namespace carom
