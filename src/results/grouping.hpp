#pragma once

#include <string>
#include <vector>

#include "results/columns.hpp"
#include "results/summary_rows.hpp"

namespace carom {

// Which runs of a plan share a row of the summary: those whose group columns read the same.
class Grouping {
 public:
  // With no names, the swept paths. Unless `wanted`, the names are checked but all runs are one group.
  // Throws InputError.
  Grouping(const Plan& plan, const std::vector<std::string>& by, bool wanted = true);

  const std::vector<OutcomeColumn>& columns() const { return columns_; }

  // Whether each group's runs follow one another.
  bool inOrder() const { return inOrder_; }

  // A block's tallies, in order. Each one's example is a combination.
  std::vector<Group> tally(const Block& block) const;

 private:
  struct Digit {  // one axis's share of a group's id
    std::size_t axis;
    std::uint64_t count;
    std::vector<std::uint32_t> classes;  // for each place; empty if every place is its own
  };

  Digit classify(std::size_t axis) const;
  std::uint64_t idAt(const Places& places) const;

  const Plan& plan_;
  std::vector<OutcomeColumn> columns_;
  std::vector<Digit> digits_;
  bool inOrder_ = true;
};

}  // namespace carom
