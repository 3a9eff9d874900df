#pragma once
// One way in which a batch varies: down its table, or along one swept path.

#include <cmath>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include "base/text/units.hpp"
#include "base/text/value.hpp"
#include "batch/plan/noise.hpp"
#include "batch/scenario/paths.hpp"

namespace carom {

// FROM, FROM + STEP, ... as far as TO, as the decimals that a person would write. It stores no values.
class DecimalRange {
 public:
  // The step is not 0, and does not lead away from `to`.
  DecimalRange(double from, double to, double step);

  double size() const { return size_; }  // a double, as it may be beyond any integer
  bool resolvesStep() const;             // whether neighbouring values differ
  double operator[](std::uint64_t index) const;

 private:
  // Whole numbers of units of 1 / scale_ if `exact_`, which a double then adds and multiplies without error.
  double from_;
  double step_;
  double to_;  // never scaled
  double scale_ = 1;
  double size_ = 0;
  bool exact_ = false;
};

// The values of one path along an axis. Numbers are written straight into a model. Any other value, and
// whether a cell is empty, changes the scenario's structure, so that it must be read again.
struct Variable {
  static constexpr std::uint32_t kEmpty = std::numeric_limits<std::uint32_t>::max();

  std::string path;
  PathInfo info;
  bool numeric = false;

  std::vector<double> numbers;  // NaN for an empty cell
  std::optional<DecimalRange> range;
  std::optional<UnitConversion> rangeUnit;  // from the unit that the range is counted in

  std::vector<std::uint32_t> choices;  // indices into `values`, or kEmpty
  std::vector<Value> values;

  bool hasEmptyCells = false;
  Value fallback;  // what the scenario has for all the empty cells, or null

  std::string pattern;  // the path with `*` that brought it about, whose variables stand together; or empty

  const std::string& name() const { return pattern.empty() ? path : pattern; }
  double number(std::size_t at) const {
    if (!range) return numbers[at];
    return rangeUnit ? (*rangeUnit)((*range)[at]) : (*range)[at];
  }
  bool has(std::size_t at) const {
    return numeric ? range || !std::isnan(numbers[at]) : choices[at] != kEmpty;
  }
};

// A table column that is only copied.
struct KeptColumn {
  std::size_t column;  // in the table
  std::string name;
  std::string texts;
  std::vector<std::size_t> ends{0};

  std::string_view text(std::size_t row) const {
    return std::string_view(texts).substr(ends[row], ends[row + 1] - ends[row]);
  }
};

struct Axis {
  enum class Role { Table, Sweep, Free };

  Role role = Role::Sweep;
  std::size_t size = 0;
  std::vector<Variable> variables;
  std::vector<KeptColumn> kept;

  // Of a table of outcomes, what it takes to replay them.
  std::vector<RecordedErrors> draws;          // until they become the plan's noise
  std::vector<Model::DrawAddress> addresses;  // by row, for the errors that a kind draws itself
  bool isReleased = false;                    // it gives each shot as it was released

  std::shared_ptr<const std::string> source;
  std::vector<int> lines;  // one for each place, or one for all

  std::map<std::uint32_t, std::string> faults;  // with keep_going: why a row cannot be used, with its place

  std::vector<std::uint32_t> structures;      // for each place; empty if all have the same
  std::vector<std::uint32_t> firstPlaces{0};  // for each structure

  std::uint32_t structureAt(std::size_t at) const { return structures.empty() ? 0 : structures[at]; }

  // A null that comes from that place of the input, for messages.
  Value origin(std::size_t at = 0) const { return {.source = source, .line = lines[at]}; }

  // The value of one of its variables, as coming from that place of the input.
  Value valueAt(const Variable& variable, std::size_t at) const;

  // Fills `structures` and `firstPlaces`, from the places that have no fault. There must be one.
  void findStructures();
};

}  // namespace carom
