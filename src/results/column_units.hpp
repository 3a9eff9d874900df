#pragma once
// Writing columns in units other than their own, as --unit asks.

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "results/columns.hpp"
#include "results/filter.hpp"
#include "tables/table_sink.hpp"

namespace carom {

struct UnitChoice {
  std::string column;
  std::string unit;
};

class ColumnUnits {
 public:
  // A choice holds for the column of its name, and for the inputs whose paths end so. Throws InputError.
  ColumnUnits(const Plan& plan, const std::vector<OutcomeColumn>& columns,
              const std::vector<UnitChoice>& choices);

  // Gives a column of another name the unit of this one.
  void share(const std::string& column, const std::string& other);

  // One for each condition, and each "COLUMN:WIDTH" of `by`, whose number a user may take to be in the new
  // unit.
  std::vector<std::string> warningsOn(const std::vector<Condition>& where,
                                      const std::vector<std::string>& by = {}) const;

  // What to write to in place of `sink`, which its owner still finishes. Null stays null.
  TableSink* before(TableSink* sink);

 private:
  struct Change {
    std::string unit;
    UnitConversion convert;
  };
  using Changes = std::map<std::string, Change>;  // by column

  class Converter final : public TableSink {
   public:
    Converter(const Changes& changes, TableSink& sink) : changes_(changes), sink_(sink) {}
    void begin(const TableSchema& schema) override;
    std::function<void()> take(const ColumnBlock& block) override;

   private:
    const Changes& changes_;
    TableSink& sink_;
    std::map<std::size_t, UnitConversion> conversions_;  // by the column's place
  };

  Changes changes_;
  std::deque<Converter> converters_;
};

}  // namespace carom
