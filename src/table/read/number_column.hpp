#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "base/text/numbers.hpp"
#include "base/text/units.hpp"
#include "table/column_matcher.hpp"

namespace carom {

// Reads a matched column as numbers in one unit. A cell may have a unit of its own, like `60%`, or a side in
// place of a sign, like `3.4 R`, which no flip can change. Every call may throw InputError.
class NumberColumn {
 public:
  // `name` is the quantity's. It tells whether there are sides.
  NumberColumn(const TableReader& table, const MappedColumn& column, std::string name, std::string_view unit);

  std::size_t index() const { return index_; }

  // Whether a bare number stays as it is.
  bool isPlain() const { return !hasUnit_ && sign_ > 0 && table_->hasOnlyDecimalPoints(); }

  // These are of the table's present row.
  bool empty() const { return isMissingNumber(table_->text(index_)); }
  std::optional<double> read() const {  // null if it is empty, or no number
    const std::string_view cell = table_->text(index_);
    double number = 0;
    if (cell.empty()) return {};
    if (!isPlain() || sawOtherUnit_ || !readPlainNumber(cell, number)) return readUnusual(cell);
    sawBare_ |= number != 0;
    return number + 0.0;
  }
  double numberOrGap() const;  // NaN if it is empty; anything else that is no number is refused

  [[noreturn]] void refuseCell(std::string_view expected) const;

 private:
  std::optional<double> readUnusual(std::string_view cell) const;
  std::optional<double> measure(std::string_view cell, double sign) const;

  const TableReader* table_;
  std::size_t index_;
  std::string name_;
  std::string unit_;
  double sign_;
  double right_;
  UnitConversion convert_;
  bool hasUnit_;
  mutable bool sawBare_ = false;  // without a unit for the column, the two cannot stand together
  mutable bool sawOtherUnit_ = false;
};

}  // namespace carom
