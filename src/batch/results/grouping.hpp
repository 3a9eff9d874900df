#pragma once

#include <string>
#include <vector>

#include "batch/results/column_units.hpp"
#include "batch/results/summary_rows.hpp"

namespace carom {

inline constexpr std::string_view kStateColumn = "shard.state";

// The summary of a plan: which runs share a row, and what the row holds.
class Grouping {
 public:
  // `by` and `stats` are as the flags give them. Unless `wanted`, they are checked but all runs are one
  // group. Throws InputError.
  Grouping(const Plan& plan, const ColumnUnits& units, const std::vector<std::string>& by,
           const std::vector<std::string>& stats, bool wanted);

  bool inOrder() const { return inOrder_; }              // whether each group's runs follow one another
  bool readsOutcomes() const { return !read_.empty(); }  // and so a shard's part needs each group's state

  // A block's pieces of groups, in order, from the runs that are `kept`; an empty list keeps all.
  std::vector<Group> tally(const Block& block, const std::vector<bool>& kept) const;

  // Throws InputError if so many groups may not be held at once.
  void checkOpen(std::uint64_t groups) const;

  TableSchema schema() const;
  std::size_t keyCount() const { return keys_.size(); }  // the group's own columns, which come first
  void addRow(Group& group, BlockColumn* columns) const;

 private:
  struct Key {
    OutcomeColumn column;
    double width = 0;     // of a bin; 0 for none
    ColumnScale scale{};  // the unit of the width, and of the edges that are its multiples

    double binEdge(double value) const;  // the lower one; both are in the column's own unit
    bool isInput() const { return column.isInput() && width == 0; }
  };

  // Combinations whose input keys read the same have the same id. This is one axis's share of it.
  struct Digit {
    std::size_t axis;
    std::uint64_t count;
    std::vector<std::uint32_t> classes;  // for each place; empty if every place is its own
  };

  class Pieces;

  void readKeys(const ColumnUnits& units, const std::vector<std::string>& by);
  Digit classify(std::size_t axis) const;
  std::uint64_t idAt(const Places& places) const;

  const Plan& plan_;
  std::vector<Key> keys_;
  std::vector<Digit> digits_;
  std::uint64_t ids_ = 1;  // how many there are
  bool inOrder_ = true;
  std::vector<Key> varying_;         // the keys that are no inputs
  std::vector<OutcomeColumn> read_;  // their columns, and then those with statistics
};

}  // namespace carom
