#include "commands/golden/golden_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/text.hpp"
#include "batch/results/columns.hpp"
#include "commands/golden/golden_rows.hpp"
#include "table/read/csv_records.hpp"
#include "table/write/row_encoder.hpp"

namespace carom {
namespace {

constexpr double kSignificance = 0.05;

std::vector<std::string> splitCells(std::string_view row) {
  CsvRecords record(row, ',', 1);
  record.next();
  return {record.cells().begin(), record.cells().end()};
}

void pick(Comparison::Side& side, const std::vector<std::string>& cells,
          const std::vector<std::size_t>& places) {
  for (std::size_t i = 0; i < places.size(); ++i)
    side.cells[i] = {cells.at(places[i]), parseNumber(cells.at(places[i]))};
}

}  // namespace

MakeCounter::MakeCounter(std::string_view columns) {
  while (!columns.empty() && takeCell(columns) != "made") ++madeColumn;
}

void MakeCounter::add(std::string_view cells) {
  for (std::size_t i = 0; i < madeColumn; ++i) takeCell(cells);
  ++runs;
  if (takeCell(cells) == "1") ++made;
  if (takeCell(cells) == "invalid") ++invalid;
}

std::string MakeCounter::percent() const {
  if (runs == invalid) return "none";
  return fmt::format("{:.2f}%", 100 * static_cast<double>(made) / static_cast<double>(runs - invalid));
}

std::string MakeCounter::counts() const {
  return fmt::format("{} of {}", made, runs - invalid) +
         (invalid > 0 ? fmt::format(" and {} invalid", invalid) : "");
}

GoldenCheck::GoldenCheck(GoldenReader& recorded, GoldenHeader now, Tolerance tolerance)
    : recorded_(recorded),
      now_(std::move(now)),
      tolerance_(std::move(tolerance)),
      makesThen_(recorded.header().columns[kOutcomes]),
      makesNow_(now_.columns[kOutcomes]) {
  for (const GoldenTable table : {kEvents, kFrames, kOutcomes}) pairColumns(table);
  const std::optional<GoldenInputs>& then = recorded.header().inputs;
  if (then && now_.inputs) changedInputs_ = changedInputs(*then, *now_.inputs);
}

void GoldenCheck::pairColumns(GoldenTable table) {
  std::map<std::string, std::size_t> current;
  const std::vector<std::string> currentNames = splitCells(now_.columns[table]);
  for (std::size_t i = 0; i < currentNames.size(); ++i) current.emplace(currentNames[i], i);

  Pairing& pairing = pairings_[table];
  pairing.identical = recorded_.header().columns[table] == now_.columns[table];
  std::vector<std::string> shared;
  const std::vector<std::string> names =
      namesAsNow(splitCells(recorded_.header().columns[table]), currentNames);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto found = current.find(names[i]);
    if (found == current.end()) {
      lostColumns_ += fmt::format("  the recorded column {} of the {} is no longer written\n", names[i],
                                  kTableNames[table]);
      continue;
    }
    pairing.recorded.push_back(i);
    pairing.now.push_back(found->second);
    shared.push_back(names[i]);
  }
  tables_.emplace_back(std::string(kTableNames[table]), shared, tolerance_,
                       Comparison::Side{"when recorded", recorded_.label()}, Comparison::Side{"now"});
}

void GoldenCheck::take(std::string_view lines) {
  while (!lines.empty()) {
    const std::size_t end = lines.find('\n');
    GoldenRow row;
    parseRow(lines.substr(0, end), row);
    take(row);
    lines.remove_prefix(end + 1);
  }
}

void GoldenCheck::take(const GoldenRow& row) {
  row_ = row;
  if (bothHold(row.table, run_)) pairWith({static_cast<double>(run_), row.table});
  if (row.table != kOutcomes) return;
  makesNow_.add(row.cells);
  ++run_;
}

// Two files may have been recorded with different detail.
bool GoldenCheck::bothHold(GoldenTable table, std::uint64_t run) const {
  return table == kOutcomes || run < std::min(now_.detail, recorded_.header().detail);
}

std::optional<RowDiffer::Place> GoldenCheck::placeOfFirst() const {
  if (recorded_.atEnd()) return {};
  return Place{static_cast<double>(recorded_.run()), recorded_.row().table};
}

void GoldenCheck::nextOfFirst() {
  if (recorded_.row().table == kOutcomes) makesThen_.add(recorded_.row().cells);
  recorded_.next();
}

void GoldenCheck::judge(Rows rows) {
  const GoldenTable table = rows == Rows::First ? recorded_.row().table : row_.table;
  const std::uint64_t run = rows == Rows::First ? recorded_.run() : run_;
  if (!bothHold(table, run)) return;
  // Most rows are the very text that was recorded, and need not be split into cells.
  if (rows != Rows::Both || !pairings_[table].identical || row_.cells != recorded_.row().cells) {
    Comparison& comparison = tables_[table];
    if (rows != Rows::Second) {
      const std::vector<std::size_t>& places = pairings_[table].recorded;
      cells_[0] = splitCells(recorded_.row().cells);
      if (!places.empty() && places.back() >= cells_[0].size())
        recorded_.failDamaged("this row has too few cells");
      comparison.a.line = recorded_.line();
      pick(comparison.a, cells_[0], places);
    }
    if (rows != Rows::First) {
      cells_[1] = splitCells(row_.cells);
      pick(comparison.b, cells_[1], pairings_[table].now);
    }
    if (rows != Rows::Both) comparison.addLoneRow(rows == Rows::First ? comparison.a : comparison.b);
    if (rows != Rows::Both || !comparison.compareRows()) noteFirst(table, run);
  }
  if (rows == Rows::Both && tolerance_.isExact() && row_.digests != recorded_.row().digests) compareDigests();
}

void GoldenCheck::compareDigests() {
  differingDigests_ += bothHold(kFrames, run_) ? 0 : 1;
  if (first_) return;
  const GoldenTable table = row_.digests[kEvents] != recorded_.row().digests[kEvents] ? kEvents : kFrames;
  const Difference difference{.table = std::string(kTableNames[table]),
                              .run = std::to_string(run_),
                              .lines = placeOf(tables_[table].a.label, recorded_.line()),
                              .problem = fmt::format("digest: {} when recorded, {} now",
                                                     recorded_.row().digests[table], row_.digests[table])};
  first_ = {run_, difference};
}

// Within the first run that differs, the earliest event or frame says more than its outcome does.
void GoldenCheck::noteFirst(GoldenTable table, std::uint64_t run) {
  const std::optional<Difference>& difference = tables_[table].first;
  if (!difference) return;
  const auto timeOf = [](const Difference& found) { return parseNumber(found.time).value_or(0); };
  if (!first_ || (first_->run == run && table == kFrames && timeOf(*difference) < timeOf(first_->difference)))
    first_ = {run, *difference};
}

Verdict GoldenCheck::finish(const std::string& scenario) {
  finishFirst();
  if (first_ || !lostColumns_.empty() || recorded_.header().kind != now_.kind) {
    std::string details = (first_ ? describeOutcomes() : "") + describeCauses() + lostColumns_;
    if (first_) details += fmt::format("  first:   {}\n{}", describe(first_->difference), describeLargest());
    if (first_ && first_->run < run_)
      details += fmt::format("  rerun:   {}\n", rerunCommand(scenario, first_->difference));
    return {scenario, Verdict::Status::Failed, kDiffersFromGolden, details + describeCaveats()};
  }
  double off = 0;
  for (const Comparison& table : tables_) off = std::max(off, table.largestTolerated);
  const std::string summary = counted(run_, "run") + (off > 0 ? ", to within " + formatNumber(off, 3) : "");
  std::string idle;
  for (const std::string& change : changedInputs_) idle += fmt::format("  to no effect: {}\n", change);
  return {scenario, Verdict::Status::Passed, summary, idle + describeCaveats()};
}

std::string GoldenCheck::describeCauses() const {
  const GoldenHeader& then = recorded_.header();
  std::vector<std::string> causes = changedInputs_;
  if (then.kind != now_.kind) {
    causes = {fmt::format("the kind was {} and is now {}", then.kind, now_.kind)};
  } else if (then.engine != now_.engine || then.revision != now_.revision) {
    causes.push_back(fmt::format("the engine's revision: {} {} -> {} {}", then.engine, then.revision,
                                 now_.engine, now_.revision));
  }
  // Only a player's wind-up has frames before the release.
  if (!then.inputs && first_ && first_->difference.time.starts_with('-'))
    causes.emplace_back("the player's wind-up: release 1.0 let it carry the ball through the head");
  if (!then.inputs || !now_.inputs)
    causes.emplace_back(
        "a golden file of format 1 cannot tell which input changed; record --update writes format 2");
  if (causes.empty())
    causes.emplace_back(
        "nothing in the input, so this carom or machine computes differently, which it never should");
  return "  cause:   " + joinText(causes, "\n           ") + "\n";
}

std::string GoldenCheck::describeLargest() const {
  std::size_t width = 0;
  std::vector<const Difference*> changes;
  for (const GoldenTable table : {kOutcomes, kEvents, kFrames}) {
    std::vector<const Difference*> own;
    for (const std::optional<Difference>& change : tables_[table].largest) {
      if (change) own.push_back(&*change);
    }
    std::ranges::stable_sort(own, std::greater(), &Difference::share);  // their units differ
    own.resize(std::min<std::size_t>(own.size(), table == kOutcomes ? 3 : 1));
    changes.insert(changes.end(), own.begin(), own.end());
  }
  for (const Difference* change : changes) width = std::max(width, change->column.size());
  std::string text = changes.empty() ? "" : "  largest: the columns that changed most, and where\n";
  for (const Difference* change : changes) {
    Difference row = *change;
    const std::optional<double> time = parseNumber(row.time);
    row.time = time && row.table != kTableNames[kOutcomes] ? formatNumber(*time, 4) : "";
    text += fmt::format("    {:<8}  {:<{}}  {:<8}  {}: {}\n", row.table, row.column, width,
                        formatNumber(row.size, 3), describeRow(row), row.values);
  }
  return text;
}

std::string GoldenCheck::describeOutcomes() const {
  const Comparison& outcomes = tables_[kOutcomes];
  const double chance = pairedChance(outcomes.makesLost, outcomes.makesGained);
  std::string text =
      fmt::format("  rate:    {} -> {} made ({} -> {}), {} chance for paired runs (p {})\n  {}\n",
                  makesThen_.percent(), makesNow_.percent(), makesThen_.counts(), makesNow_.counts(),
                  chance < kSignificance ? "beyond" : "within",
                  chance < 1e-6 ? "< 1e-06" : "= " + formatNumber(chance, 2), describeFlips(outcomes));
  if (!outcomes.firstFlips.empty()) {
    const bool more = outcomes.firstFlips.size() < outcomes.makesLost + outcomes.makesGained;
    text += fmt::format("           {}{}\n", joinText(outcomes.firstFlips), more ? ", ..." : "");
  }
  const std::string& columns = now_.columns[kOutcomes];
  if (!outcomes.firstFlips.empty() && columns.find(",noise.") == std::string::npos &&
      columns.find(",sample,") == std::string::npos)
    text +=
        "           the batch has no noise, so each flip is certain, whatever the test says of the rate\n";
  if (recorded_.run() != run_)
    text += fmt::format("  the batch had {} and now has {}\n", counted(recorded_.run(), "run"), run_);
  text += fmt::format("  changed: {} of {}, {} and {}", outcomes.differingRows,
                      counted(std::max(run_, recorded_.run()), "outcome"),
                      counted(tables_[kEvents].differingRows, "event"),
                      counted(tables_[kFrames].differingRows, "frame"));
  if (differingDigests_ > 0) text += ", and the digests of " + counted(differingDigests_, "more run");
  return text + "\n";
}

std::string GoldenCheck::describeCaveats() const {
  const GoldenHeader& then = recorded_.header();
  std::string text;
  if (then.engine != now_.engine || then.revision != now_.revision) {
    text += fmt::format(
        "  the numerics revision differs: {} revision {} when recorded, {} revision {} now; {} changed\n",
        then.engine, then.revision, now_.engine, now_.revision,
        counted(tables_[kOutcomes].differingRows, "outcome"));
  }
  if (tolerance_.isExact()) return text;
  for (const auto& own : tolerance_.byColumn) {
    if (std::ranges::none_of(tables_, [&own](const Comparison& table) { return table.has(own.first); }))
      text += fmt::format("  --atol names {}, which is no column here\n", excerpt(own.first));
  }
  return text + "  digests were skipped, because a tolerance was given\n";
}

Verdict diffGolden(const InputFile& before, const InputFile& after, const Tolerance& tolerance,
                   const std::string& scenario) {
  GoldenReader recorded(before);
  GoldenReader now(after);
  GoldenCheck check(recorded, now.header(), tolerance);
  for (; !now.atEnd(); now.next()) {
    try {
      check.take(now.row());
    } catch (const std::out_of_range&) {
      now.failDamaged("this row has too few cells");
    }
  }
  return check.finish(scenario);
}

}  // namespace carom
