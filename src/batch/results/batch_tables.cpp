#include "batch/results/batch_tables.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "batch/results/record_rows.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostHeldRows = 2048;  // of one table, by one thread

// One block's frames and events. One run may have more of them than memory holds.
class BlockRecords final : public RecordSink {
 public:
  BlockRecords(const Plan& plan, const BatchSinks& sinks, const AwaitTurn& awaitTurn)
      : RecordSink(sinks.frames != nullptr, sinks.events != nullptr),
        plan_(plan),
        sinks_(sinks),
        awaitTurn_(awaitTurn),
        frames_(wantsFrames ? frameSchema(plan) : TableSchema()),
        events_(wantsEvents ? eventSchema() : TableSchema()) {
    for (ColumnBlock* rows : {&frames_, &events_}) {
      for (BlockColumn& column : rows->columns) column.values.reserve(kMostHeldRows);
    }
  }

  void frame(std::uint64_t run, const Frame& frame, const Vec2& pixel) override {
    addFrame(plan_, run, frame, pixel, frames_);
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

  const Plan& plan_;
  const BatchSinks& sinks_;
  const AwaitTurn& awaitTurn_;
  ColumnBlock frames_;
  ColumnBlock events_;
};

template <class Column>
std::vector<Column> picked(const std::vector<Column>& all, const std::vector<std::size_t>& places) {
  std::vector<Column> some;
  some.reserve(places.size());
  for (const std::size_t place : places) some.push_back(all[place]);
  return some;
}

// Passes on the columns that --columns names.
class PickedColumns final : public TableSink {
 public:
  PickedColumns(TableSink& sink, std::vector<std::size_t> places) : sink_(sink), places_(std::move(places)) {}

  void begin(const TableSchema& schema) override {
    TableSchema shown = picked(schema, places_);
    for (ColumnSpec& column : shown) column.rank = ColumnSpec::Rank::Always;
    sink_.begin(shown);
  }

  std::function<void()> take(const ColumnBlock& block) override {
    ColumnBlock shown({});
    shown.columns = picked(block.columns, places_);
    return sink_.take(shown);
  }

 private:
  TableSink& sink_;
  std::vector<std::size_t> places_;
};

// For columnsNamed(), to which the first `inputs` of them may be known by the ends of their paths.
std::vector<OutcomeColumn> offeredBy(const TableSchema& schema, std::size_t inputs = 0) {
  using Source = OutcomeColumn::Source;
  std::vector<OutcomeColumn> offered;
  for (std::size_t i = 0; i < schema.size(); ++i)
    offered.push_back({schema[i].name, schema[i].type, i < inputs ? Source::Variable : Source::Own, i});
  return offered;
}

std::vector<std::size_t> placesOf(const std::vector<OutcomeColumn>& offered,
                                  const std::vector<std::string>& names) {
  std::vector<std::size_t> places;
  for (const OutcomeColumn& column : pickColumns(offered, names, "--columns")) places.push_back(column.index);
  return places;
}

class SummaryTable {
 public:
  SummaryTable(const Grouping& grouping, TableSink& sink, bool isPart)
      : grouping_(grouping),
        sink_(sink),
        hasState_(isPart && grouping.readsOutcomes()),
        rows_(schema()),
        groups_(grouping.inOrder(), [this](Group& group) { addRow(group); }) {
    sink.begin(schema());
  }

  void add(std::vector<Group>& pieces) {
    for (Group& piece : pieces) {
      groups_.add(std::move(piece));
      grouping_.checkOpen(groups_.open());
    }
    flush();
  }

  void finish() {
    groups_.finish();
    flush();
  }

 private:
  TableSchema schema() const {
    TableSchema columns = grouping_.schema();
    if (hasState_) columns.push_back({std::string(kStateColumn), CellType::Text});
    return columns;
  }

  void addRow(Group& group) {
    grouping_.addRow(group, rows_.columns.data());
    if (hasState_) rows_.columns.back().add(group.state());
    if (hasState_ || rows_.rows() >= kMostHeldRows) flush();
  }

  void flush() {
    if (rows_.rows() == 0) return;
    sink_.write(rows_);
    rows_.clear();
  }

  const Grouping& grouping_;
  TableSink& sink_;
  bool hasState_;
  ColumnBlock rows_;
  GroupTotals groups_;
};

// Empty unless some name is of the summary alone, such as `rate` or `carry.mean`. Throws InputError.
std::vector<std::size_t> placesInSummary(const Plan& plan, const Grouping& grouping,
                                         const TableChoices& choices) {
  const std::vector<OutcomeColumn> offered = offeredBy(grouping.schema(), grouping.keyCount());
  std::vector<OutcomeColumn> outcomes = outcomeColumns(plan);
  if (!choices.writesOutcomes)  // a table may have a `rate` of its own
    std::erase_if(outcomes, [](const auto& column) { return column.source == OutcomeColumn::Source::Kept; });
  const auto isOfSummary = [&](const std::string& name) {
    return columnsNamed(outcomes, name).empty() && !columnsNamed(offered, name).empty();
  };
  if (std::ranges::none_of(choices.columns, isOfSummary)) return {};
  return placesOf(offered, choices.columns);
}

// A run must end before it is known to be kept, so those that are are simulated once more for their records.
void recordKept(Worker& worker, RunRange range, const std::vector<bool>& kept, RecordSink& records) {
  for (std::size_t row = 0, end = 0; row < kept.size(); row = ++end) {
    while (end < kept.size() && kept[end]) ++end;
    if (end > row) worker.simulate({range.begin + row, range.begin + end}, false, &records);
  }
}

}  // namespace

std::string TableChoices::text() const {
  std::string all;
  for (const std::string& key : by) all += key.find(':') == std::string::npos ? "" : key + "\n";
  for (const Condition& condition : where)
    all += fmt::format("{} {} {}\n", condition.column, static_cast<int>(condition.op), condition.text);
  for (const UnitChoice& choice : units) all += fmt::format("{} in {}\n", choice.column, choice.unit);
  return all;
}

BatchTables::BatchTables(const Plan& plan, const TableChoices& choices, bool summarised)
    : plan_(plan),
      choices_(choices),
      columns_(outcomeColumns(plan)),
      units_(plan, columns_, choices.units),
      filter_(units_.read(choices.where), columns_, plan.kind()),
      grouping_(plan, units_, choices.by, choices.stats, summarised),
      summaryColumns_(summarised ? placesInSummary(plan, grouping_, choices) : std::vector<std::size_t>()) {
  if (summaryColumns_.empty() && !choices.columns.empty())
    columns_ = pickColumns(columns_, choices.columns, "--columns");
}

// What the user has added or asked about comes before the kind's own columns.
ColumnSpec::Rank BatchTables::rankOf(const std::string& name) const {
  using Rank = ColumnSpec::Rank;
  using Source = OutcomeColumn::Source;
  const OutcomeColumn& column = *std::ranges::find(columns_, name, &OutcomeColumn::name);
  if (!choices_.columns.empty() || column.source == Source::Result || column.origin == Origin::Swept)
    return Rank::Always;
  const bool isAsked = std::ranges::count(choices_.where, name, &Condition::column) > 0 ||
                       std::ranges::count(choices_.units, name, &UnitChoice::column) > 0;
  if (isAsked || column.source == Source::Run || column.source == Source::Kept) return Rank::Main;
  if (column.source == Source::Own && !findColumn(plan_.kind(), name)) return Rank::Main;
  if (column.source == Source::Variable) return Rank::Echo;
  const std::vector<std::string_view>& main = plan_.kind().mainColumns;
  const auto place = std::ranges::find(main, name);
  if (place != main.end() && place - main.begin() < 3) return Rank::Main;
  return column.source == Source::Time || place != main.end() ? Rank::Spare : Rank::Hidden;
}

std::vector<bool> BatchTables::keptOf(const Block& block) const {
  const ColumnBlock cells = outcomeBlock(plan_, filter_.columns(), block);
  std::vector<bool> kept(cells.rows());
  for (std::size_t row = 0; row < kept.size(); ++row) kept[row] = filter_.passes(cells, row);
  return kept;
}

Totals BatchTables::write(Runner& runner, const Selection& selection, BatchSinks sinks,
                          const std::function<void(std::uint64_t)>& progress) const {
  ColumnUnits units = units_;
  sinks.outcomes =
      units.before(sinks.outcomes, [this](const ColumnSpec& column) { return rankOf(column.name); });
  sinks.summary = units.before(sinks.summary, [this](const ColumnSpec& column) {
    const bool isRate = column.name.starts_with("rate") || column.name == "made" || column.name == "missed";
    if (!summaryColumns_.empty() || (plan_.hasGoal && (column.name == "rate" || column.name == "made")))
      return ColumnSpec::Rank::Always;
    return isRate && !plan_.hasGoal ? ColumnSpec::Rank::Hidden : column.rank;
  });
  std::optional<PickedColumns> pickedRecords;
  TableSink*& onlyRecords = sinks.frames ? sinks.frames : sinks.events;
  if (!choices_.recordColumns.empty())
    onlyRecords = &pickedRecords.emplace(
        *onlyRecords,
        placesOf(offeredBy(sinks.frames ? frameSchema(plan_) : eventSchema()), choices_.recordColumns));
  for (const OutcomeReader& reader : sinks.others) reader.sink->begin(schemaOf(reader.columns));
  if (sinks.outcomes) sinks.outcomes->begin(schemaOf(columns_));
  if (sinks.frames) sinks.frames->begin(frameSchema(plan_));
  if (sinks.events) sinks.events->begin(eventSchema());
  std::optional<PickedColumns> pickedSummary;
  if (sinks.summary && !summaryColumns_.empty()) {
    if (sinks.summaryIsPart)
      throw InputError("--columns: a shard's summary needs all of its columns, for carom merge");
    sinks.summary = &pickedSummary.emplace(*sinks.summary, summaryColumns_);
  }
  std::optional<SummaryTable> summary;
  if (sinks.summary) summary.emplace(grouping_, *sinks.summary, sinks.summaryIsPart);
  const bool filtered = !filter_.empty();
  const bool needsColumns = sinks.outcomes || !sinks.others.empty() || filtered || grouping_.readsOutcomes();

  Totals totals;
  runner.run(selection, [&](Worker& worker, RunRange range, const AwaitTurn& awaitTurn) -> Delivery {
    BlockRecords records(plan_, sinks, awaitTurn);
    const Block& block = worker.simulate(range, needsColumns, filtered ? nullptr : &records);
    const std::vector<bool> kept = filtered ? keptOf(block) : std::vector<bool>();
    Tally all;
    if (filtered) all.add(block.outcomes);
    std::vector<Delivery> deliveries;
    deliveries.emplace_back(
        [&, all, groups = grouping_.tally(block, kept), invalid = block.firstInvalid]() mutable {
          for (const Group& group : groups) totals.tally += group.tally;
          totals.all += all;
          if (!filtered) totals.all = totals.tally;
          if (summary) summary->add(groups);
          if (!totals.firstInvalid) totals.firstInvalid = invalid;
          if (progress) progress(totals.all.runs());
        });
    for (const OutcomeReader& reader : sinks.others)
      deliveries.push_back(reader.sink->take(outcomeBlock(plan_, reader.columns, block)));
    if (sinks.outcomes) {
      ColumnBlock rows = outcomeBlock(plan_, columns_, block);
      if (filtered) rows.keep(kept);
      deliveries.push_back(sinks.outcomes->take(rows));
    }
    if (filtered && (sinks.frames || sinks.events)) recordKept(worker, range, kept, records);
    records.handOver(deliveries);
    return [deliveries = std::move(deliveries)] {
      for (const Delivery& delivery : deliveries) delivery();
    };
  });
  if (summary) summary->finish();
  return totals;
}

}  // namespace carom
