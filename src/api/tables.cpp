#include "api/tables.hpp"

#include <fmt/core.h>

#include <array>

#include "results/grouping.hpp"
#include "results/record_rows.hpp"
#include "scenario/values.hpp"
#include "shards/table_output.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostHeldBytes = std::size_t{1} << 20;  // of one table, by one block

enum Table { kOutcomes, kFrames, kEvents, kSummary };
using Outputs = std::array<std::unique_ptr<TableOutput>, 4>;  // by Table; null where it is not wanted

// One block's text for the tables that have rows for each run.
class BlockRows final : public RecordSink {
 public:
  BlockRows(const Outputs& outputs, bool withPixels, const AwaitTurn& awaitTurn)
      : RecordSink(outputs[kFrames] != nullptr, outputs[kEvents] != nullptr),
        outputs_(outputs),
        withPixels_(withPixels),
        awaitTurn_(awaitTurn) {
    for (const Table table : {kOutcomes, kFrames, kEvents}) {
      rows_.push_back(outputs[table] ? outputs[table]->encoder() : RowEncoder({}));
    }
  }

  RowEncoder& outcomes() { return rows_[kOutcomes]; }

  void frame(std::uint64_t run, const Frame& frame, const Vec2& pixel) override {
    encodeFrame(run, frame, withPixels_ ? &pixel : nullptr, rows_[kFrames]);
    spill(kFrames);
  }

  void event(std::uint64_t run, const Event& event) override {
    encodeEvent(run, event, rows_[kEvents]);
    spill(kEvents);
  }

  // Only in the block's turn.
  void write(Table table) {
    if (outputs_[table]) outputs_[table]->write(rows_[table].block());
    rows_[table].clear();
  }

 private:
  // One run may have more rows than memory holds.
  void spill(Table table) {
    if (rows_[table].block().size() < kMostHeldBytes) return;
    awaitTurn_();
    write(table);
  }

  const Outputs& outputs_;
  bool withPixels_;
  AwaitTurn awaitTurn_;
  std::vector<RowEncoder> rows_;
};

void checkFiles(const Plan& plan, const TableOptions& options) {
  std::vector<NamedPath> outputs{{"-o", options.outcomes},
                                 {"--frames", options.frames},
                                 {"--events", options.events},
                                 {"--summary", options.summary}};
  std::erase_if(outputs, [](const NamedPath& output) { return output.path.empty(); });
  std::vector<NamedPath> inputs = options.otherInputs;
  for (const auto& [path, file] : plan.scenario.files->loaded()) {
    inputs.push_back(
        {file->label() == plan.scenario.label ? "the scenario" : "a file of the scenario", path});
  }
  checkDistinct(outputs, inputs);
}

class BatchTables {
 public:
  BatchTables(const Plan& plan, const Selection& selection, const TableOptions& options,
              const BatchHooks& hooks)
      : plan_(plan),
        options_(options),
        hooks_(hooks),
        columns_(outcomeColumns(plan)),
        grouping_(plan, options.by, !options.summary.empty()),
        groups_(grouping_.inOrder(), [this](const Group& group) { writeGroup(group); }) {
    if (!options.columns.empty()) columns_ = pickColumns(columns_, options.columns, "--columns");
    if (options.shard) batch_ = batchDigest(plan, selection);
    std::vector<std::string> summaryColumns = namesOf(grouping_.columns());
    for (std::string& name : countColumns(plan.kind())) summaryColumns.push_back(std::move(name));
    outputs_[kOutcomes] = open("outcomes", options.outcomes, namesOf(columns_));
    outputs_[kFrames] = open("frames", options.frames, frameColumns(plan.hasCamera));
    outputs_[kEvents] = open("events", options.events, eventColumns());
    outputs_[kSummary] = open("summary", options.summary, summaryColumns);
    if (outputs_[kSummary]) summaryRows_ = outputs_[kSummary]->encoder();
  }

  Delivery work(Worker& worker, RunRange range, const AwaitTurn& awaitTurn) {
    const auto rows = std::make_shared<BlockRows>(outputs_, plan_.hasCamera, awaitTurn);
    const Block& block = worker.simulate(range, outputs_[kOutcomes] || hooks_.observe, rows.get());
    if (outputs_[kOutcomes]) encodeOutcomes(plan_, columns_, block, rows->outcomes());
    return [this, rows, groups = grouping_.tally(block), invalid = block.firstInvalid,
            observed = hooks_.observe ? hooks_.observe(block) : Delivery()] {
      for (const Table table : {kOutcomes, kFrames, kEvents}) rows->write(table);
      for (const Group& group : groups) {
        totals_.tally += group.tally;
        if (outputs_[kSummary]) groups_.add(group);
      }
      if (outputs_[kSummary]) flushSummary();
      if (!totals_.firstInvalid) totals_.firstInvalid = invalid;
      if (observed) observed();
      if (hooks_.progress) hooks_.progress(totals_);
    };
  }

  Totals finish() {
    groups_.finish();
    if (outputs_[kSummary]) flushSummary();
    std::vector<OutputFile*> files;
    for (const std::unique_ptr<TableOutput>& output : outputs_) {
      if (!output) continue;
      output->finish();
      files.push_back(&output->file());
    }
    OutputFile::commitAll(files);
    return totals_;
  }

 private:
  std::unique_ptr<TableOutput> open(const char* table, const std::string& path,
                                    std::vector<std::string> columns) const {
    if (path.empty()) return nullptr;
    const TableLayout layout{tableFormatOf(path, options_.format), std::move(columns), options_.digits,
                             options_.header};
    std::optional<PartLabel> label;
    // Parts with no header are meant to be joined end to end, so they get no label.
    if (options_.shard && (layout.header || layout.format != TableFormat::Csv)) {
      const std::uint64_t whole =
          Digest().add(fmt::format("{} {}", batch_, joinText(layout.columns))).value();
      const bool inOrder = table != std::string_view("summary") || grouping_.inOrder();
      label = {*options_.shard, table,   layout.format, std::string(plan_.kind().name),
               layout.digits,   inOrder, whole};
    }
    return std::make_unique<TableOutput>(path, layout, label);
  }

  void writeGroup(const Group& group) {
    const Places places = plan_.placesOf(group.example);
    for (const OutcomeColumn& column : grouping_.columns()) encodeInput(plan_, column, places, summaryRows_);
    encodeCounts(plan_.kind(), group.tally, summaryRows_);
    summaryRows_.endRow();
    if (summaryRows_.block().size() >= kMostHeldBytes) flushSummary();
  }

  void flushSummary() {
    outputs_[kSummary]->write(summaryRows_.block());
    summaryRows_.clear();
  }

  const Plan& plan_;
  const TableOptions& options_;
  const BatchHooks& hooks_;
  std::vector<OutcomeColumn> columns_;
  Grouping grouping_;
  GroupTotals groups_;
  std::uint64_t batch_ = 0;
  Outputs outputs_;
  RowEncoder summaryRows_{TableLayout()};
  Totals totals_;
};

}  // namespace

Totals writeTables(Runner& runner, const Selection& selection, const TableOptions& options,
                   const BatchHooks& hooks) {
  const Selection own = options.shard ? shardOf(selection, *options.shard) : selection;
  checkFiles(runner.plan(), options);
  runner.validateCheaply(own);
  BatchTables tables(runner.plan(), selection, options, hooks);
  runner.run(own, [&tables](Worker& worker, RunRange range, const AwaitTurn& awaitTurn) {
    return tables.work(worker, range, awaitTurn);
  });
  return tables.finish();
}

}  // namespace carom
