#pragma once

#include <exception>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "golden/comparison.hpp"
#include "tables/table_reader.hpp"
#include "tables/up_axis.hpp"
#include "text/units.hpp"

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
  struct Column : TableColumn {
    std::size_t source = 0;  // its place in the file
    double sign = 1;
    bool renamed = false;  // then its header no longer names it
    bool used = false;
  };

  explicit ComparedTable(const InputFile& file, std::span<const Renaming> renamings = {},
                         UpAxis up = UpAxis::Z);

  const std::string& label() const { return label_; }
  const std::vector<Column>& columns() const { return columns_; }
  bool has(std::string_view name) const;
  std::optional<std::size_t> find(std::string_view name) const;  // among those not yet used

  // Compares the column next, in the unit that `other` names, or else in the one that carom would write.
  void use(std::size_t column, const TableColumn& other, bool leads);

  // Gives each row that column's time. With `until`, it must have one, and later rows are passed over.
  void setClock(std::size_t column, std::optional<double> until);
  void markUsed(std::size_t column) { columns_[column].used = true; }

  bool next(Comparison::Side& side);
  std::uint64_t rows() const { return rows_; }
  std::string cell(std::string_view name) const;  // of the row in hand; empty if there is no such column
  std::string place() const { return reader_.place(); }

  // A cell like 1,234 need not be understood if the other table spells it the same way.
  void refuseAmbiguous(const Comparison& comparison) const;

  std::vector<std::string> unusedHeaders() const;
  const std::vector<std::string>& notes() const { return reader_.notes(); }

 private:
  struct Pick {
    std::size_t source;
    double sign;
    UnitConversion convert;
  };

  void rename(std::span<const Renaming> renamings);
  void index();
  Pick pick(std::size_t column, const std::string& unit) const;
  std::optional<double> read(const Pick& pick) const;

  TableReader reader_;
  std::string label_;
  std::vector<Column> columns_;
  std::multimap<std::string, std::size_t> byName_;
  std::vector<Pick> picks_;
  std::optional<Pick> clock_;
  std::optional<double> until_;
  std::uint64_t rows_ = 0;
  std::vector<std::pair<std::size_t, std::exception_ptr>> ambiguous_;  // the current row's cells
};

}  // namespace carom
