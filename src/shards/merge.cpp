#include "shards/merge.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "results/summary_rows.hpp"
#include "scenario/values.hpp"
#include "shards/part_file.hpp"
#include "tables/table_sink.hpp"

namespace carom {
namespace {

constexpr std::size_t kBlockBytes = 1 << 16;
constexpr std::size_t kMostListed = 20;

void checkSameTable(const PartFile& part, const PartFile& first) {
  const PartLabel& a = part.label();
  const PartLabel& b = first.label();
  std::string problem;
  if (a.table != b.table || a.format != b.format) {
    problem = fmt::format("holds {} as {}, but {} holds {} as {}", a.table, formatName(a.format),
                          first.name(), b.table, formatName(b.format));
  } else if (a.batch != b.batch || a.digits != b.digits || a.kind != b.kind || a.inOrder != b.inOrder) {
    problem = fmt::format(
        "is a part of another batch than {}: their scenarios, files, flags or engines differ", first.name());
  } else if (a.shard.count != b.shard.count) {
    problem =
        fmt::format("is one of {} shards, but {} is one of {}", a.shard.count, first.name(), b.shard.count);
  }
  if (!problem.empty()) throw InputError(fmt::format("{}: {}", part.name(), problem));
}

std::vector<PartFile*> inShardOrder(std::deque<PartFile>& parts) {
  std::vector<PartFile*> ordered(parts.front().label().shard.count);
  for (PartFile& part : parts) {
    checkSameTable(part, parts.front());
    PartFile*& place = ordered[part.label().shard.index - 1];
    if (place) {
      throw InputError(fmt::format("{}: repeats shard {}/{}, so its runs overlap those of {}", part.name(),
                                   part.label().shard.index, ordered.size(), place->name()));
    }
    place = &part;
  }
  std::vector<std::string> missing;
  for (std::size_t i = 0; i < ordered.size() && missing.size() <= kMostListed; ++i) {
    if (!ordered[i])
      missing.push_back(missing.size() == kMostListed ? "..." : fmt::format("{}/{}", i + 1, ordered.size()));
  }
  if (!missing.empty()) {
    throw InputError(fmt::format("merge: the parts leave a gap; found {} of {} shards, missing {}",
                                 parts.size(), ordered.size(), joinText(missing)));
  }
  return ordered;
}

class MergedTable {
 public:
  MergedTable(const std::string& path, TableFormat format, const std::string& header)
      : file_(path), format_(format), writer_(file_, {format, {}, 0, false}) {
    if (format == TableFormat::Csv) file_.write(header + "\n");
  }

  void add(std::string_view cells) {
    appendRow(rows_, cells, format_);
    ++count_;
    if (rows_.size() < kBlockBytes) return;
    writer_.write(rows_);
    rows_.clear();
  }

  std::uint64_t finish() {
    writer_.write(rows_);
    writer_.finish();
    file_.commit();
    return count_;
  }

 private:
  OutputFile file_;
  TableFormat format_;
  TableWriter writer_;
  std::string rows_;
  std::uint64_t count_ = 0;
};

// Adds up rows of a summary. A group's own cells are carried over as they are spelt, and only the counts
// after them are read and written anew.
class SummaryMerger {
 public:
  SummaryMerger(const PartFile& first, MergedTable& table)
      : label_(first.label()),
        kind_(requireKind(
            placed(textValue(label_.kind), std::make_shared<const std::string>(first.name()), 0))),
        table_(table),
        counts_(countSchema(kind_).size()),
        row_(countSchema(kind_)),
        encoder_({label_.format, namesOf(countSchema(kind_)), label_.digits}),
        totals_(label_.inOrder, [this](const Group& group) { write(group); }) {}

  void add(std::string_view cells) {
    for (std::size_t i = counts_.size(); i-- > 0;) {
      if (i + 1 < counts_.size() && !cells.empty()) cells.remove_suffix(1);
      const std::string_view cell = cells.substr(cells.rfind(',') + 1);
      counts_[i] = cell.substr(cell.rfind(':') + 1);
      cells.remove_suffix(cell.size());
    }
    const auto [entry, isNew] = ids_.try_emplace(std::string(cells), nextId_);
    if (isNew) names_[nextId_++] = &entry->first;
    totals_.add({entry->second, entry->second, decodeCounts(kind_, counts_)});
  }

  void finish() { totals_.finish(); }

 private:
  void write(const Group& group) {
    row_.clear();
    addCounts(kind_, group.tally, row_.columns.data());
    encodeRow(row_, 0, encoder_);
    std::string_view counts = encoder_.block();
    counts.remove_prefix(label_.format == TableFormat::Csv ? 0 : counts.find('{') + 1);
    const std::string name = *names_.at(group.id);
    table_.add(name + std::string(counts.substr(0, counts.find_first_of("}\n"))));
    encoder_.clear();
    ids_.erase(name);
    names_.erase(group.id);
  }

  const PartLabel& label_;
  const Kind& kind_;
  MergedTable& table_;
  std::vector<std::string_view> counts_;
  ColumnBlock row_;
  RowEncoder encoder_;
  GroupTotals totals_;
  std::unordered_map<std::string, std::uint64_t>
      ids_;  // of the open groups, by their cells and the comma after
  std::unordered_map<std::uint64_t, const std::string*> names_;
  std::uint64_t nextId_ = 0;
};

}  // namespace

std::uint64_t mergeParts(const std::vector<std::string>& paths, const std::string& output) {
  std::vector<NamedPath> inputs;
  inputs.reserve(paths.size());
  for (const std::string& path : paths) inputs.push_back({"a part", path});
  checkDistinct(std::vector<NamedPath>{{"-o", output}}, inputs);
  std::deque<PartFile> parts(paths.begin(), paths.end());
  const std::vector<PartFile*> ordered = inShardOrder(parts);
  const PartFile& first = *ordered.front();
  const TableFormat format = first.label().format;
  if (tableFormatOf(output, format) != format) {
    throw InputError(
        fmt::format("-o {0}: the parts are {1}, and merge keeps their format; expected a name ending in .{1}",
                    output, formatName(format)));
  }

  const std::string header = ordered.front()->open();
  MergedTable table(output, format, header);
  std::optional<SummaryMerger> summary;
  if (first.label().table == "summary") summary.emplace(first, table);
  for (PartFile* part : ordered) {
    if (part != &first && part->open() != header) {
      throw InputError(fmt::format("{}: its first line differs from that of {}", part->name(), first.name()));
    }
    for (std::string_view cells; part->next(cells);) summary ? summary->add(cells) : table.add(cells);
  }
  if (summary) summary->finish();
  return table.finish();
}

}  // namespace carom
