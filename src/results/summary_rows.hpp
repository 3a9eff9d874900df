#pragma once
// The counts of a summary, whoever decides its groups: a batch, or a merge of its parts.

#include <cstdint>
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "runner/tally.hpp"
#include "tables/column_block.hpp"

namespace carom {

inline constexpr std::size_t kMaxOpenGroups = 4'000'000;

// The columns that follow a group's own.
TableSchema countSchema(const Kind& kind);
void addCounts(const Kind& kind, const Tally& tally, BlockColumn* columns);

// The reverse, from the text of those cells.
Tally decodeCounts(const Kind& kind, std::span<const std::string_view> cells);

struct Group {
  std::uint64_t id = 0;
  std::uint64_t example = 0;  // whatever lets the caller name the group; the first one given is kept
  Tally tally;
};

// Adds up the pieces of groups, and gives each whole group to `emit`, in the order of their first pieces.
class GroupTotals {
 public:
  // If `inOrder`, the pieces of a group come together, and only one group is held at a time.
  GroupTotals(bool inOrder, std::function<void(const Group&)> emit)
      : inOrder_(inOrder), emit_(std::move(emit)) {}

  void add(const Group& piece);
  void finish();

 private:
  bool inOrder_;
  std::function<void(const Group&)> emit_;
  std::vector<Group> open_;
  std::unordered_map<std::uint64_t, std::size_t> placeOf_;
};

}  // namespace carom
