#include "results/batch_tables.hpp"

#include "results/record_rows.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostHeldRows = 4096;  // of one table, by one thread

// One block's frames and events. One run may have more of them than memory holds.
class BlockRecords final : public RecordSink {
 public:
  BlockRecords(const Plan& plan, const BatchSinks& sinks, const AwaitTurn& awaitTurn)
      : RecordSink(sinks.frames != nullptr, sinks.events != nullptr),
        sinks_(sinks),
        awaitTurn_(awaitTurn),
        frames_(wantsFrames ? frameSchema(plan) : TableSchema()),
        events_(wantsEvents ? eventSchema() : TableSchema()) {}

  void frame(std::uint64_t run, const Frame& frame, const Vec2& pixel) override {
    addFrame(run, frame, pixel, frames_);
    spill(frames_, *sinks_.frames);
  }

  void event(std::uint64_t run, const Event& event) override {
    addEvent(run, event, events_);
    spill(events_, *sinks_.events);
  }

  void handOver(std::vector<Delivery>& deliveries) {
    if (wantsFrames) deliveries.push_back(sinks_.frames->take(frames_));
    if (wantsEvents) deliveries.push_back(sinks_.events->take(events_));
  }

 private:
  void spill(ColumnBlock& rows, TableSink& sink) {
    if (rows.rows() < kMostHeldRows) return;
    const Delivery delivery = sink.take(rows);
    awaitTurn_();
    delivery();
    rows.clear();
  }

  const BatchSinks& sinks_;
  const AwaitTurn& awaitTurn_;
  ColumnBlock frames_;
  ColumnBlock events_;
};

class SummaryTable {
 public:
  SummaryTable(const Plan& plan, const Grouping& grouping, TableSink& sink)
      : plan_(plan),
        grouping_(grouping),
        sink_(sink),
        rows_(schema()),
        groups_(grouping.inOrder(), [this](const Group& group) { addRow(group); }) {
    sink.begin(schema());
  }

  void add(const std::vector<Group>& pieces) {
    for (const Group& piece : pieces) groups_.add(piece);
    flush();
  }

  void finish() {
    groups_.finish();
    flush();
  }

 private:
  TableSchema schema() const {
    TableSchema columns = schemaOf(grouping_.columns());
    for (ColumnSpec& count : countSchema(plan_.kind())) columns.push_back(std::move(count));
    return columns;
  }

  void addRow(const Group& group) {
    const Places places = plan_.placesOf(group.example);
    BlockColumn* cells = rows_.columns.data();
    for (const OutcomeColumn& column : grouping_.columns()) addInput(plan_, column, places, *cells++);
    addCounts(plan_.kind(), group.tally, cells);
    if (rows_.rows() >= kMostHeldRows) flush();
  }

  void flush() {
    sink_.write(rows_);
    rows_.clear();
  }

  const Plan& plan_;
  const Grouping& grouping_;
  TableSink& sink_;
  ColumnBlock rows_;
  GroupTotals groups_;
};

}  // namespace

BatchTables::BatchTables(const Plan& plan, const TableChoices& choices, bool summarised)
    : plan_(plan), columns_(outcomeColumns(plan)), grouping_(plan, choices.by, summarised) {
  if (!choices.columns.empty()) columns_ = pickColumns(columns_, choices.columns, "--columns");
}

Totals BatchTables::write(Runner& runner, const Selection& selection, const BatchSinks& sinks,
                          const std::function<void(std::uint64_t)>& progress) const {
  std::vector<OutcomeReader> readers = sinks.others;
  if (sinks.outcomes) readers.push_back({columns_, sinks.outcomes});
  for (const OutcomeReader& reader : readers) reader.sink->begin(schemaOf(reader.columns));
  if (sinks.frames) sinks.frames->begin(frameSchema(plan_));
  if (sinks.events) sinks.events->begin(eventSchema());
  std::optional<SummaryTable> summary;
  if (sinks.summary) summary.emplace(plan_, grouping_, *sinks.summary);

  Totals totals;
  runner.run(selection, [&](Worker& worker, RunRange range, const AwaitTurn& awaitTurn) -> Delivery {
    BlockRecords records(plan_, sinks, awaitTurn);
    const Block& block = worker.simulate(range, !readers.empty(), &records);
    std::vector<Delivery> deliveries;
    deliveries.reserve(readers.size() + 2);
    for (const OutcomeReader& reader : readers)
      deliveries.push_back(reader.sink->take(outcomeBlock(plan_, reader.columns, block)));
    records.handOver(deliveries);
    return [&, deliveries = std::move(deliveries), groups = grouping_.tally(block),
            invalid = block.firstInvalid] {
      for (const Delivery& delivery : deliveries) delivery();
      for (const Group& group : groups) totals.tally += group.tally;
      if (summary) summary->add(groups);
      if (!totals.firstInvalid) totals.firstInvalid = invalid;
      if (progress) progress(totals.tally.runs());
    };
  });
  if (summary) summary->finish();
  return totals;
}

}  // namespace carom
