#include "golden/golden_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "tables/csv_records.hpp"
#include "text/numbers.hpp"
#include "text/text.hpp"

namespace carom {
namespace {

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

GoldenCheck::GoldenCheck(GoldenReader& recorded, const std::string& path, GoldenHeader now,
                         std::optional<Tolerance> tolerance)
    : recorded_(recorded), now_(std::move(now)), tolerance_(tolerance) {
  for (const GoldenTable table : {kEvents, kFrames, kOutcomes}) pairColumns(table, path);
}

void GoldenCheck::pairColumns(GoldenTable table, const std::string& path) {
  std::map<std::string, std::size_t> current;
  const std::vector<std::string> currentNames = splitCells(now_.columns[table]);
  for (std::size_t i = 0; i < currentNames.size(); ++i) current.emplace(currentNames[i], i);

  Pairing& pairing = pairings_[table];
  pairing.identical = recorded_.header().columns[table] == now_.columns[table];
  std::vector<std::string> shared;
  const std::vector<std::string> names = splitCells(recorded_.header().columns[table]);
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
  tables_.emplace_back(std::string(kTableNames[table]), shared, tolerance_.value_or(Tolerance{}),
                       Comparison::Side{"when recorded", path}, Comparison::Side{"now"});
}

void GoldenCheck::take(std::string_view lines) {
  while (!lines.empty()) {
    const std::size_t end = lines.find('\n');
    GoldenRow row;
    parseRow(lines.substr(0, end), row);
    takeRow(row);
    run_ += row.table == kOutcomes ? 1 : 0;
    lines.remove_prefix(end + 1);
  }
}

// Both sides are in the order of run and table, so one table's extra rows shift nothing after them.
void GoldenCheck::takeRow(const GoldenRow& row) {
  const auto recordedKey = [this] { return std::pair(recorded_.run(), recorded_.row().table); };
  const std::pair key(run_, row.table);
  while (!recorded_.atEnd() && recordedKey() < key) dropRecorded();
  if (!recorded_.atEnd() && recordedKey() == key) {
    compare(row);
    recorded_.next();
    return;
  }
  loadCurrent(row);
  tables_[row.table].addLoneRow(tables_[row.table].b);
  noteFirst(row.table, run_);
}

void GoldenCheck::compare(const GoldenRow& row) {
  if (!pairings_[row.table].identical || row.cells != recorded_.row().cells) {
    loadRecorded();
    loadCurrent(row);
    if (!tables_[row.table].compareRows()) noteFirst(row.table, run_);
  }
  if (!tolerance_ && row.digests != recorded_.row().digests) compareDigests(row);
}

void GoldenCheck::compareDigests(const GoldenRow& row) {
  differingDigests_ += run_ >= now_.detail ? 1 : 0;
  if (first_) return;
  const GoldenTable table = row.digests[kEvents] != recorded_.row().digests[kEvents] ? kEvents : kFrames;
  const Difference difference{.table = std::string(kTableNames[table]),
                              .run = std::to_string(run_),
                              .lines = placeOf(tables_[table].a.label, recorded_.line()),
                              .problem = fmt::format("digest: {} when recorded, {} now",
                                                     recorded_.row().digests[table], row.digests[table])};
  first_ = {run_, difference};
}

void GoldenCheck::dropRecorded() {
  const GoldenTable table = recorded_.row().table;
  loadRecorded();
  tables_[table].addLoneRow(tables_[table].a);
  noteFirst(table, recorded_.run());
  recorded_.next();
}

void GoldenCheck::loadRecorded() {
  const GoldenTable table = recorded_.row().table;
  const std::vector<std::size_t>& places = pairings_[table].recorded;
  cells_[0] = splitCells(recorded_.row().cells);
  if (!places.empty() && places.back() >= cells_[0].size())
    recorded_.failDamaged("this row has too few cells");
  tables_[table].a.line = recorded_.line();
  pick(tables_[table].a, cells_[0], places);
}

void GoldenCheck::loadCurrent(const GoldenRow& row) {
  cells_[1] = splitCells(row.cells);
  pick(tables_[row.table].b, cells_[1], pairings_[row.table].now);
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
  while (!recorded_.atEnd()) dropRecorded();
  std::string details = lostColumns_ + describeDifferences(scenario);
  if (recorded_.header().kind != now_.kind)
    details.insert(0, fmt::format("  the kind was {} and is now {}\n", recorded_.header().kind, now_.kind));
  if (!details.empty())
    return {scenario, Verdict::Status::Failed, "differs from its golden file", details + describeCaveats()};

  double off = 0;
  for (const Comparison& table : tables_) off = std::max(off, table.largestTolerated);
  const std::string summary = counted(run_, "run") + (off > 0 ? ", to within " + formatNumber(off, 3) : "");
  return {scenario, Verdict::Status::Passed, summary, describeCaveats()};
}

std::string GoldenCheck::describeDifferences(const std::string& scenario) const {
  if (!first_) return "";
  std::string text = fmt::format("  first:   {}\n", describe(first_->difference));
  const Difference* largest = nullptr;
  for (const Comparison& table : tables_) {
    if (table.largest && (largest == nullptr || table.largest->size > largest->size))
      largest = &*table.largest;
  }
  if (largest != nullptr) text += fmt::format("  largest: {}\n", describe(*largest));
  if (recorded_.run() != run_)
    text += fmt::format("  the batch had {} and now has {}\n", counted(recorded_.run(), "run"), run_);
  text += fmt::format("  changed: {} of {}, {} and {}", tables_[kOutcomes].differingRows,
                      counted(std::max(run_, recorded_.run()), "outcome"),
                      counted(tables_[kEvents].differingRows, "event"),
                      counted(tables_[kFrames].differingRows, "frame"));
  if (differingDigests_ > 0) text += ", and the digests of " + counted(differingDigests_, "more run");
  text += fmt::format("\n  {}\n", describeFlips(tables_[kOutcomes]));
  if (first_->run < run_) text += fmt::format("  rerun:   {}\n", rerunCommand(scenario, first_->difference));
  return text;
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
  if (tolerance_) text += "  digests were skipped, because a tolerance was given\n";
  return text;
}

}  // namespace carom
