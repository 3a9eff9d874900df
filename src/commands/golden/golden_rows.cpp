#include "commands/golden/golden_rows.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "batch/results/columns.hpp"
#include "batch/results/record_rows.hpp"
#include "table/write/row_encoder.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostHeldBytes = std::size_t{1} << 20;

static_assert(std::endian::native == std::endian::little, "digests hash the bytes of doubles");

// Values that are written alike hash alike: -0 as 0, and all that do not exist as one.
template <std::size_t Count>
void mix(std::uint64_t& digest, std::array<double, Count> values) {
  for (double& value : values) value = std::isfinite(value) ? value + 0.0 : kInfinity;
  digest = XXH3_64bits_withSeed(values.data(), sizeof values, digest);
}

void mix(std::uint64_t& digest, std::string_view name) {
  digest = XXH3_64bits_withSeed(name.data(), name.size(), digest);
}

// Hashes a fixed list of values, which columns added later do not join.
class DigestSink final : public RecordSink {
 public:
  DigestSink(RunRange range, bool frames)
      : RecordSink(frames, true), first_(range.begin), digests_(range.size()) {}

  const Digests& of(std::uint64_t run) const { return digests_[run - first_]; }

  void frame(std::uint64_t run, const Frame& f, const Vec2& pixel) override {
    std::uint64_t& digest = digests_[run - first_][kFrames];
    mix(digest, f.body);
    mix(digest, std::array{f.t, f.position.x, f.position.y, f.position.z, f.velocity.x, f.velocity.y,
                           f.velocity.z, f.orientation.w, f.orientation.x, f.orientation.y, f.orientation.z,
                           f.spin.x, f.spin.y, f.spin.z, pixel.x, pixel.y});
    for (const double reading : f.sensors) mix(digest, std::array{reading});
  }

  void event(std::uint64_t run, const Event& e) override {
    std::uint64_t& digest = digests_[run - first_][kEvents];
    for (const std::string_view name : {e.event, e.body, e.other}) mix(digest, name);
    mix(digest, std::array{e.t, e.position.x, e.position.y, e.position.z, e.speed, e.normal.x, e.normal.y,
                           e.normal.z});
  }

 private:
  std::uint64_t first_;
  std::vector<Digests> digests_;
};

// The sealed lines of one block of runs.
class BlockLines {
 public:
  BlockLines(std::uint64_t firstRun, const TakeLines& take, AwaitTurn awaitTurn)
      : place_{firstRun}, take_(take), awaitTurn_(std::move(awaitTurn)) {}

  void add(GoldenTable table, std::string_view row, const Digests* digests = nullptr) {
    const std::size_t start = text_.size();
    text_.append(kRowTags[table]) += ' ';
    appendOnOneLine(text_, row);
    if (digests != nullptr) appendDigests(text_, *digests);
    sealLine(text_, start, place_);
    if (table == kOutcomes) place_ = {place_.run + 1};
    if (text_.size() < kMostHeldBytes) return;
    awaitTurn_();  // one run may have more rows than memory holds
    deliver();
  }

  void deliver() {
    take_(text_, place_.run);
    text_.clear();
  }

  Tally tally;

 private:
  std::string text_;
  LinePlace place_;
  const TakeLines& take_;
  AwaitTurn awaitTurn_;
};

class DetailSink final : public RecordSink {
 public:
  DetailSink(GoldenTable table, const Plan& plan, BlockLines& lines)
      : RecordSink(table == kFrames, table == kEvents),
        plan_(plan),
        rows_(wantsFrames ? frameSchema(plan) : eventSchema()),
        lines_(lines) {}

  void frame(std::uint64_t run, const Frame& frame, const Vec2& pixel) override {
    addFrame(plan_, run, frame, pixel, rows_);
    if (rows_.rows() == kMostHeldRows) passOn();
  }

  void event(std::uint64_t run, const Event& event) override {
    addEvent(run, event, rows_);
    if (rows_.rows() == kMostHeldRows) passOn();
  }

  void passOn() {
    encoder_.encode(rows_);
    for (std::size_t i = 0; i < rows_.rows(); ++i)
      lines_.add(wantsFrames ? kFrames : kEvents, encoder_.row(i));
    rows_.clear();
  }

 private:
  static constexpr std::size_t kMostHeldRows = 256;

  RowEncoder encoder_;
  const Plan& plan_;
  ColumnBlock rows_;
  BlockLines& lines_;
};

std::string joinNames(const auto& columns) {
  std::string text;
  appendOnOneLine(text, csvLine(namesOf(columns)));
  return text;
}

void addOutcomes(const Plan& plan, const std::vector<OutcomeColumn>& columns, Worker& worker, RunRange range,
                 BlockLines& lines) {
  if (range.size() == 0) return;
  DigestSink digests(range, range.begin < kRunsWithFrameDigests);
  const auto& simulated = worker.simulate(range, true, &digests);
  lines.tally.add(simulated.outcomes);
  RowEncoder encoder;
  encoder.encode(outcomeBlock(plan, columns, simulated));
  for (std::size_t i = 0; i < range.size(); ++i)
    lines.add(kOutcomes, encoder.row(i), &digests.of(range.begin + i));
}

}  // namespace

GoldenHeader goldenHeader(const Plan& plan, std::uint64_t detail) {
  const Kind& kind = plan.kind();
  return {std::string(kind.engine.name),
          kind.engine.revision,
          std::string(kind.name),
          detail,
          {joinNames(eventSchema()), joinNames(frameSchema(plan)), joinNames(outcomeColumns(plan))},
          goldenInputs(plan)};
}

Tally simulateGoldenRows(const Plan& plan, const Machine& machine, std::uint64_t detail,
                         const TakeLines& take) {
  const std::vector<OutcomeColumn> columns = outcomeColumns(plan);
  Tally tally;
  Runner runner(plan, machine);
  runner.run({{0, plan.runs()}}, [&](Worker& worker, RunRange range, const AwaitTurn& awaitTurn) {
    const auto lines = std::make_shared<BlockLines>(range.begin, take, awaitTurn);
    // A run in detail is simulated once for each table, so that neither need be held while the other is
    // written.
    for (; range.begin < std::min(range.end, detail); ++range.begin) {
      const RunRange one{range.begin, range.begin + 1};
      for (const GoldenTable table : {kEvents, kFrames}) {
        DetailSink sink(table, plan, *lines);
        worker.simulate(one, false, &sink);
        sink.passOn();
      }
      addOutcomes(plan, columns, worker, one, *lines);
    }
    const std::uint64_t cut = std::clamp(kRunsWithFrameDigests, range.begin, range.end);
    addOutcomes(plan, columns, worker, {range.begin, cut}, *lines);
    addOutcomes(plan, columns, worker, {cut, range.end}, *lines);
    return [lines, &tally] {
      lines->deliver();
      tally += lines->tally;
    };
  });
  runner.finish();
  return tally;
}

}  // namespace carom
