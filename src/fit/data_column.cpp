#include "fit/data_column.hpp"

#include <algorithm>
#include <array>

#include "model/records.hpp"
#include "scenario/values.hpp"
#include "text/strings.hpp"

namespace carom::fit {

DataColumn::DataColumn(const TableReader& table, const MappedColumn& column, std::string_view name,
                       std::string_view unit)
    : index_(column.index),
      cells_(table,
             {column.index, unit == "px" && lowered(column.unit).starts_with("pix") ? "" : column.unit,
              column.flipped},
             std::string(name), {PathType::Real, {unit, -1e15, 1e15}}, ", or an empty cell for a gap") {}

double DataColumn::number() const {
  static constexpr std::array<std::string_view, 9> kGaps{"",    "-",    "--",   "nan", "na",
                                                         "n/a", "#n/a", "null", "none"};
  return std::find(kGaps.begin(), kGaps.end(), lowered(cells_.text())) != kGaps.end() ? kAbsent
                                                                                      : cells_.number();
}

MappedColumn columnNamed(const TableReader& table, std::string_view word, const std::string& flag) {
  return findMapped(table, placed(textValue(word), std::make_shared<const std::string>(flag), 0), "");
}

}  // namespace carom::fit
