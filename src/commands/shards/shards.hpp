#pragma once
// A shard's part of a table ends with a label, so it can be renamed, moved or piped, and one that was cut
// short has none.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "batch/plan/plan.hpp"
#include "batch/plan/selection.hpp"
#include "table/write/table_writer.hpp"

namespace carom {

// In place of "summary", for one whose rows end in their groups' states.
inline constexpr const char* kMeasuredSummary = "statistics";

struct PartLabel {
  Shard shard;
  std::string table;  // outcomes, frames, events or summary
  const TableFormat* format = &defaultTableFormat();
  std::string kind;
  int digits = 0;
  bool inOrder = true;      // for a summary: no group comes back after another
  std::uint64_t batch = 0;  // a digest of all that decides the whole table
  std::uint64_t rows = 0;   // a digest of this part's rows, as they are before the label goes in

  std::string text() const;  // needs no quoting or escaping in any format
};

inline constexpr std::string_view kLabelStart = "part=";

// The label in the last bytes of a file.
std::optional<PartLabel> findLabel(std::string_view tail);

// A digest of all that decides the results of these runs, and of nothing else: not of the names of files,
// nor of how the scenario was spelt.
std::uint64_t batchDigest(const Plan& plan, const Selection& selection);

// The label's `batch` is the batchDigest(). Its format, digits and rows are filled in here.
Labeller labellerOf(PartLabel label, const TableFormat& format, int digits);

// Joins the shards of one table, given in any order, into the bytes of the unsharded table, and gives its
// number of rows. Throws InputError unless they are exactly the parts of one batch, each as it was written.
std::uint64_t mergeParts(const std::vector<std::string>& paths, const std::string& output);

}  // namespace carom
