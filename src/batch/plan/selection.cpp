#include "batch/plan/selection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"

namespace carom {
namespace {

RunRange parseRange(std::string_view text, std::uint64_t runs) {
  const std::vector<std::string_view> ends = splitText(text, '-');
  const std::optional<std::uint64_t> first = parseUnsigned(trimmed(ends.front()));
  const std::optional<std::uint64_t> last = parseUnsigned(trimmed(ends.back()));
  if (ends.size() > 2 || !first || !last || *first > *last) {
    throw InputError(fmt::format("--runs: found {}; expected run numbers and rising ranges, like 17,40-45",
                                 excerpt(text)));
  }
  if (*last >= runs) {
    throw InputError(fmt::format("--runs: there is no run {}; the batch has runs 0 to {}", *last, runs - 1));
  }
  return {*first, *last + 1};
}

}  // namespace

Selection selectRuns(std::string_view list, std::uint64_t runs) {
  if (list.empty()) return {{0, runs}};
  Selection ranges;
  for (const std::string_view text : splitText(list, ',')) ranges.push_back(parseRange(text, runs));
  std::ranges::sort(ranges, {}, &RunRange::begin);
  Selection joined;
  for (const RunRange& range : ranges) {
    if (joined.empty() || range.begin > joined.back().end) joined.push_back(range);
    joined.back().end = std::max(joined.back().end, range.end);
  }
  return joined;
}

std::uint64_t countRuns(const Selection& selection) {
  std::uint64_t count = 0;
  for (const RunRange& range : selection) count += range.size();
  return count;
}

Selection shardOf(const Selection& selection, const Shard& shard) {
  const std::uint64_t total = countRuns(selection);
  const auto boundary = [&](std::uint64_t i) {
    return total / shard.count * i + total % shard.count * i / shard.count;
  };
  std::uint64_t skip = boundary(shard.index - 1);
  std::uint64_t take = boundary(shard.index) - skip;
  Selection part;
  for (const RunRange& range : selection) {
    const std::uint64_t skipped = std::min(skip, range.size());
    const std::uint64_t taken = std::min(take, range.size() - skipped);
    if (taken > 0) part.push_back({range.begin + skipped, range.begin + skipped + taken});
    skip -= skipped;
    take -= taken;
  }
  return part;
}

}  // namespace carom
