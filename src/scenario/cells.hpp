#pragma once
// A table's columns as paths, and its cells as their values.

#include <optional>
#include <string>
#include <vector>

#include "scenario/paths.hpp"
#include "tables/table_reader.hpp"
#include "text/units.hpp"

namespace carom {

// How a header may spell a key, the likeliest first: "Entry angle (deg)" gives entry_angle, entry_angle_deg,
// ...
std::vector<std::string> keySpellings(const TableColumn& column);

// Reads one column as the values of one path, in that path's unit. Every call may throw InputError.
class CellReader {
 public:
  // `advice` ends the message for a cell of the wrong type.
  CellReader(const TableReader& table, std::size_t column, std::string path, const PathInfo& info,
             std::string advice = "");

  bool empty() const { return table_->text(column_).empty(); }

  // These need a cell that is not empty.
  double number() const;
  Value value(const std::shared_ptr<const std::string>& source) const;

 private:
  bool flag() const;
  [[noreturn]] void refuseCell(const std::string& allowed, bool wrongType) const;

  const TableReader* table_;
  std::size_t column_;
  std::string path_;
  PathInfo info_;
  std::string advice_;
  UnitConversion convert_;
};

}  // namespace carom
