#pragma once

#include <exception>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "commands/diff/comparison.hpp"
#include "table/read/number_column.hpp"
#include "table/read/up_axis.hpp"

namespace carom {

// Times that are sums of steps miss a round number by this little.
inline constexpr double kTimeSlack = 1e-9;  // s

// As by --map NAME=COLUMN. A - before the column flips its sign.
struct Renaming {
  std::string name;
  std::string column;
};

// One of the two tables of a diff, under the names, axes and units in which it is compared. Every call may
// throw InputError.
class ComparedTable {
 public:
  // One way to understand a column.
  struct Column {
    std::size_t place = 0;  // among columns()
    std::string header;
    std::string name;
    MappedColumn source;
    bool cutFromName = false;  // as in HeaderReading
    bool repeated = false;     // as in TableColumn
  };

  explicit ComparedTable(TableReader& reader, std::span<const Renaming> renamings = {},
                         UpAxis up = UpAxis::Z);

  const std::string& label() const { return reader_.label(); }
  const std::vector<Column>& columns() const { return columns_; }    // each under its likeliest name
  const std::vector<Column>& readings() const { return readings_; }  // and under all of them
  bool has(std::string_view name) const;
  const Column* find(std::string_view name) const;  // among those not yet used; a whole name comes first

  // Compares the column next, in the unit that `other` names, or else in the one that carom would write.
  void use(const Column& column, const Column& other, bool leads);

  // Gives each row that column's time. With `until`, it must have one, and later rows are passed over.
  void setClock(const Column& column, std::optional<double> until);
  void startAt(double time) { start_ = time; }  // which counts as 0; NaN for that of the first row
  void markUsed(const Column& column) { used_[column.place] = true; }
  bool isUsed(const Column& column) const { return used_[column.place]; }

  bool next(Comparison::Side& side);  // gives its cells their texts alone
  void readNumbers(Comparison::Side& side);
  bool isPlain() const { return std::ranges::all_of(picks_, &NumberColumn::isPlain); }
  void readNumber(Comparison::Side& side, std::size_t cell);
  std::uint64_t rows() const { return rows_; }
  std::string cell(std::string_view name) const;  // of the row in hand; empty if there is no such column
  std::string place() const { return reader_.place(); }

  // A cell like 1,234 need not be understood if the other table spells it the same way.
  void refuseAmbiguous(const Comparison& comparison) const;

  std::vector<std::string> unusedHeaders() const;
  const std::vector<std::string>& notes() const { return reader_.notes(); }

 private:
  void add(std::vector<Column> readings, UpAxis up);
  NumberColumn pick(const Column& column, const std::string& unit) const;

  TableReader& reader_;
  std::vector<Column> columns_;
  std::vector<Column> readings_;
  std::multimap<std::string, std::size_t> byName_;  // places among the readings
  std::vector<bool> used_;
  std::vector<NumberColumn> picks_;
  std::optional<NumberColumn> clock_;
  std::optional<double> until_;
  double start_ = 0;  // s
  std::uint64_t rows_ = 0;
  std::vector<std::pair<std::size_t, std::exception_ptr>> ambiguous_;  // the current row's cells
};

struct Overlap {
  bool enough = true;
  std::string report;  // whole lines
};

// For each row of `b` that lies within the times of `a`, puts that row and `a` interpolated there in the
// comparison's hands, and calls `compare`. Both tables have a clock. Throws InputError.
Overlap alignRows(Comparison& comparison, ComparedTable& a, ComparedTable& b, bool endGiven,
                  const std::function<void()>& compare);

}  // namespace carom
