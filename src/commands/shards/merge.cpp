#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <utility>

#include "base/text/byte_source.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/text.hpp"
#include "batch/results/summary_rows.hpp"
#include "batch/scenario/values.hpp"
#include "commands/shards/shards.hpp"
#include "table/write/row_encoder.hpp"
#include "table/write/table_sink.hpp"

namespace carom {
namespace {

constexpr std::size_t kChunkBytes = 1 << 16;
constexpr std::size_t kMostListed = 20;

// One shard's table. Every call may throw InputError.
class PartFile {
 public:
  // Reads only the label. A pipe, "-" or a gzip file is first copied to a temporary file.
  explicit PartFile(std::string path) : path_(std::move(path)), name_(path_ == "-" ? "stdin" : path_) {
    const bool rereadable = openFile();
    const std::uint64_t size = file_.status().size;
    tail_.resize(std::min<std::uint64_t>(size, kLabelReach));
    file_.seek(size - tail_.size());
    tail_.resize(file_.read(tail_.data(), tail_.size()));
    if (rereadable) close();
    const std::optional<PartLabel> label = findLabel(tail_);
    if (!label) {
      throw InputError(fmt::format(
          "{}: is not a complete shard: it does not end with the label that carom run --shard writes. It is "
          "another table, or was cut short. (Parts written with --no-header have none: join those with cat.)",
          name_));
    }
    label_ = *label;
  }

  const std::string& name() const { return name_; }  // for messages
  const PartLabel& label() const { return label_; }
  bool isSummary() const { return label_.table == "summary" || label_.table == kMeasuredSummary; }

  std::unique_ptr<PartReader> open() {
    if (!file_) openFile();
    file_.seek(0);
    return label_.format->reader({name_, file_, tail_, tail_.rfind(kLabelStart), label_.rows, isSummary()});
  }

  void close() { file_ = {}; }

 private:
  // False if it cannot be opened a second time.
  bool openFile() try {
    const std::optional<os::Status> status = path_ == "-" ? std::nullopt : os::statusOf(path_);
    const bool regular = status && status->type == os::Status::Type::Regular;
    if (regular) {
      file_ = os::File(path_, os::File::Use::Read);
      std::string start(kGzipSignature.size(), '\0');
      start.resize(file_.read(start.data(), start.size()));
      if (start != kGzipSignature) return true;
    }
    file_ = os::File::scratch();
    ByteSource source(path_);
    for (bool first = true, more = true; more; first = false) {
      std::string chunk;
      more = source.append(chunk, kChunkBytes);
      file_.write(chunk);
      // No text has a NUL, and a device that gives them may never end.
      const auto startsIt = [&chunk](const TableFormat& format) {
        return !format.signature.empty() && chunk.starts_with(format.signature);
      };
      if (first && chunk.find('\0') != std::string::npos && std::ranges::none_of(tableFormats(), startsIt))
        break;
    }
    return regular;
  } catch (const os::Failure& failure) {
    throw InputError(fmt::format("{}: cannot be read: {}", name_, failure.what()));
  }

  std::string path_;
  std::string name_;
  // Between the label and open(), it is kept only for a temporary copy: there may be thousands of parts.
  os::File file_;
  std::string tail_;
  PartLabel label_;
};

void checkSameTable(const PartFile& part, const PartFile& first) {
  const PartLabel& a = part.label();
  const PartLabel& b = first.label();
  std::string problem;
  if (a.table != b.table || a.format != b.format) {
    problem = fmt::format("holds {} as {}, but {} holds {} as {}", a.table, a.format->name, first.name(),
                          b.table, b.format->name);
  } else if (a.batch != b.batch || a.digits != b.digits || a.kind != b.kind || a.inOrder != b.inOrder) {
    problem = fmt::format(
        "is a part of another batch than {}: their scenarios, files, flags or engines differ", first.name());
  } else if (a.shard.count != b.shard.count) {
    problem =
        fmt::format("is one of {} shards, but {} is one of {}", a.shard.count, first.name(), b.shard.count);
  }
  if (!problem.empty()) failAt(part.name(), 0, problem);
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

Word wordAt(const BlockColumn& column, std::size_t row) {
  return holdsWords(column.type) && !column.isEmpty(row) ? column.word(row)
                                                         : Word{CellType::Exact, "", column.values[row]};
}

std::uint64_t countAt(const BlockColumn& column, std::size_t row) {
  const Word word = wordAt(column, row);
  const double count = holdsWords(word.type) ? parseNumber(word.text).value_or(-1) : word.number;
  if (!(count >= 0 && count < 1e18)) throw BadValue("", "damaged counts");
  return static_cast<std::uint64_t>(count);
}

// Adds up rows of a summary. A group's own cells are carried over, and its counts and statistics are made
// anew.
class SummaryMerger {
 public:
  // `schema` is that of the whole summary, with no column of states.
  SummaryMerger(const PartFile& first, TableSchema schema, TableSink& sink)
      : hasState_(first.label().table == kMeasuredSummary),
        kind_(requireKind(
            placed(textValue(first.label().kind), std::make_shared<const std::string>(first.name()), 0))),
        sink_(sink),
        totals_(first.label().inOrder, [this](Group& group) { write(group); }) {
    const TableSchema counts = withDistinctNames(countSchema(kind_));
    const auto found = std::search(schema.begin(), schema.end(), counts.begin(), counts.end(),
                                   [](const auto& a, const auto& b) { return a.name == b.name; });
    if (found == schema.end())
      failAt(first.name(), 0, "its counts are not those of this release; run the shards again");
    keys_ = found - schema.begin();
    counts_ = counts.size();
    std::ranges::copy(counts, found);
    const TableSchema statistic = statisticSchema("");
    for (std::size_t i = 0; keys_ + counts_ + i < schema.size(); ++i)
      schema[keys_ + counts_ + i].type = statistic[i % statistic.size()].type;
    rows_ = ColumnBlock(schema);
  }

  void add(const ColumnBlock& block) {
    ColumnBlock keys({});
    keys.columns.assign(block.columns.begin(), block.columns.begin() + static_cast<std::ptrdiff_t>(keys_));
    spelling_.encode(keys);
    for (std::size_t row = 0; row < block.rows(); ++row) {
      Group piece;
      if (hasState_) piece.loadState(wordAt(block.columns.back(), row).text);
      if (keys_ + counts_ + piece.statistics.size() * Statistic::kNames.size() != rows_.columns.size())
        throw BadValue("", "damaged statistics");
      piece.tally = tallyAt(block, row);
      for (const BlockColumn& column : keys.columns) piece.cells.push_back(wordAt(column, row));
      piece.cells.push_back({CellType::Text, std::string(keys_ > 0 ? spelling_.row(row) : "")});
      if (piece.key.empty())
        piece.key = sortableBytes(ids_.try_emplace(piece.cells.back().text, nextId_++).first->second);
      totals_.add(std::move(piece));
    }
  }

  // Gives the number of groups.
  std::uint64_t finish() {
    totals_.finish();
    sink_.write(rows_);
    return written_;
  }

 private:
  // The counts end with the points, if there are any, then each result, and then the invalid runs.
  Tally tallyAt(const ColumnBlock& block, std::size_t row) const {
    const std::size_t first = keys_ + counts_ - kind_.results.size() - 1;
    Tally tally;
    if (findColumn(kind_, "points")) tally.points = countAt(block.columns[first - 1], row);
    for (std::size_t i = 0; i < kind_.results.size(); ++i)
      tally.results[i] = countAt(block.columns[first + i], row);
    tally.invalid = countAt(block.columns[first + kind_.results.size()], row);
    return tally;
  }

  void write(Group& group) {
    constexpr std::size_t kRowsInBlock = 256;
    ids_.erase(group.cells.back().text);
    for (std::size_t i = 0; i < keys_; ++i) {
      BlockColumn& column = rows_.columns[i];
      Word& cell = group.cells[i];
      holdsWords(column.type) && std::isfinite(cell.number) ? column.add(std::move(cell))
                                                            : column.add(cell.number);
    }
    addMeasures(kind_, group, &rows_.columns[keys_]);
    if (++written_ % kRowsInBlock != 0) return;
    sink_.write(rows_);
    rows_.clear();
  }

  bool hasState_;
  const Kind& kind_;
  TableSink& sink_;
  std::size_t keys_ = 0;  // so many columns are the group's own, and then come the counts
  std::size_t counts_ = 0;
  ColumnBlock rows_{TableSchema()};
  RowEncoder spelling_;
  GroupTotals totals_;
  std::unordered_map<std::string, std::uint64_t> ids_;  // of the open groups, by the spelling of their cells
  std::uint64_t nextId_ = 0;
  std::uint64_t written_ = 0;
};

// Gives the number of rows.
std::uint64_t writeMerged(const std::vector<PartFile*>& parts, TableSink& table) {
  const PartFile& first = *parts.front();
  std::vector<std::string> names;
  std::optional<SummaryMerger> summary;
  std::uint64_t rows = 0;
  for (PartFile* part : parts) {
    try {
      const std::unique_ptr<PartReader> reader = part->open();
      if (TableSchema schema = reader->schema; names.empty() && !schema.empty()) {
        names = namesOf(schema);
        if (first.label().table == kMeasuredSummary) schema.pop_back();
        table.begin(schema);
        if (first.isSummary()) summary.emplace(first, schema, table);
      }
      if (!reader->schema.empty() && namesOf(reader->schema) != names)
        failAt(part->name(), 0, "its first line differs from that of " + first.name());
      for (ColumnBlock block(reader->schema); reader->next(block); rows += block.rows()) {
        if (block.rows() == 0) throw BadValue("", "damaged part");
        summary ? summary->add(block) : table.write(block);
      }
    } catch (const BadValue&) {
      throw InputError(fmt::format("{}: its rows are not those that were written; run shard {}/{} again",
                                   part->name(), part->label().shard.index, parts.size()));
    }
    part->close();
  }
  return summary ? summary->finish() : rows;
}

}  // namespace

std::uint64_t mergeParts(const std::vector<std::string>& paths, const std::string& output) {
  std::vector<NamedPath> inputs;
  inputs.reserve(paths.size());
  for (const std::string& path : paths) inputs.push_back({"a part", path});
  checkDistinct(std::vector<NamedPath>{{"-o", output}}, inputs);
  std::deque<PartFile> parts(paths.begin(), paths.end());
  const std::vector<PartFile*> ordered = inShardOrder(parts);
  const PartLabel& first = ordered.front()->label();
  const TableFormat& format = *first.format;
  if (&tableFormatOf(output, format) != &format) {
    throw InputError(
        fmt::format("-o {0}: the parts are {1}, and merge keeps their format; expected a name ending in .{1}",
                    output, format.name));
  }
  TableFile table(output, {&format, first.digits});
  const std::uint64_t rows = writeMerged(ordered, table);
  table.finish();
  table.file().commit();
  return rows;
}

}  // namespace carom
