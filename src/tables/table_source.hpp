#pragma once
// What TableReader needs of each format.

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tables/cell_number.hpp"
#include "text/value.hpp"

namespace carom {

class TableSource {
 public:
  virtual ~TableSource() = default;

  virtual bool next() = 0;

  virtual std::size_t rowsAhead() const { return 0; }

  // The mark that the column's cells, or failing them the file's, show beyond doubt.
  virtual DecimalMark decimalMark(std::size_t /*column*/) { return DecimalMark::Unknown; }

  std::string label;
  std::vector<std::string> headers;
  std::vector<std::string_view> cells;  // one for each header
  int line = 0;
  bool mayHaveDecimalCommas = false;
};

bool looksLikeJsonTable(std::string_view text);

// Each keeps a view of its first argument.
std::unique_ptr<TableSource> openCsvTable(std::string_view text, const std::string& label);
std::unique_ptr<TableSource> openJsonTable(std::string_view text, const std::string& label);
std::unique_ptr<TableSource> openListTable(const Value& list);

}  // namespace carom
