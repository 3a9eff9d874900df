#pragma once

#include <string_view>

#include "scenario/cells.hpp"

namespace carom::fit {

// A column of measured numbers, read in carom's unit. Every call may throw InputError.
class DataColumn {
 public:
  DataColumn(const TableReader& table, const MappedColumn& column, std::string_view name,
             std::string_view unit);

  double number() const;  // of the present row; kAbsent in a gap
  std::size_t index() const { return index_; }

 private:
  std::size_t index_;
  CellReader cells_;
};

// The column that a flag's word names, by the rules of --map.
MappedColumn columnNamed(const TableReader& table, std::string_view word, const std::string& flag);

}  // namespace carom::fit
