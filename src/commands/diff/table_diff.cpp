#include "commands/diff/table_diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/error.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"

namespace carom {
namespace {

constexpr std::size_t kPairsInBlock = 4096;

// Columns that say which row this is, and nothing of what happened.
constexpr std::array<std::string_view, 9> kRowLabels{"run",   "row",  "sample", "t",    "body",
                                                     "frame", "step", "tick",   "index"};

bool isRowLabel(std::string_view name) {
  return std::ranges::find(kRowLabels, lowered(name)) != kRowLabels.end();
}

class TableDiff final : RowDiffer {
 public:
  TableDiff(TableReader& fileA, TableReader& fileB, const DiffSettings& settings)
      : settings_(settings), a_(fileA), b_(fileB, settings.renamings, settings.up) {}

  DiffResult run() {
    const char* table = a_.has("event") ? "events" : a_.has("body") || a_.has("t") ? "frames" : "";
    checkNames();
    const std::string clock = setClocks();
    pairColumns();
    findMeasures();
    Comparison& comparison = comparison_.emplace(table, names_, settings_.tolerance, sideOf(a_), sideOf(b_));
    if (!clock.empty()) comparison.clock = clock;
    if (settings_.pairs) settings_.pairs->begin(pairSchema());
    Overlap overlap;
    if (settings_.align.empty()) {
      mayGoByText_ = !settings_.pairs && a_.isPlain() && b_.isPlain();
      for (nextOfFirst(); advance(b_, comparison.b);) pairWith(rowPlace(comparison.b));
      finishFirst();
    } else {
      overlap = alignRows(comparison, a_, b_, settings_.until.has_value(), [this] { compareRows(); });
    }
    if (settings_.pairs) settings_.pairs->write(pairs_);

    std::string report = comparison.first ? describeDifferences(comparison, *comparison.first, !clock.empty())
                         : overlap.enough
                             ? describeMatch(comparison)
                             : "the tables do not match, since too little of them can be compared\n";
    if (!comparison.first && overlap.enough && settings_.columns.empty()) {
      refuseUnpairedParts(a_, b_);
      refuseUnpairedParts(b_, a_);
    }
    report += overlap.report;
    for (const ComparedTable* side : {&a_, &b_}) {
      for (const std::string& note : side->notes()) report += note + "\n";
      if (settings_.columns.empty() && !side->unusedHeaders().empty())
        report +=
            fmt::format("not compared, only in {}: {}\n", side->label(), joinText(side->unusedHeaders()));
    }
    return {!comparison.first && overlap.enough, report};
  }

 private:
  static Comparison::Side sideOf(const ComparedTable& table) {
    return {"in " + table.label(), table.label()};
  }

  static TableSchema pairSchema() {
    return {{"run", CellType::Copied},
            {"body", CellType::Text},
            {"t"},
            {"column", CellType::Text},
            {"first"},
            {"second"}};
  }

  [[noreturn]] void refuseNothing(const std::string& reason) const {
    throw InputError(
        fmt::format("{} and {} {}, so there is nothing to compare", a_.label(), b_.label(), reason));
  }

  static void require(const ComparedTable& table, std::string_view flag, std::string_view name) {
    if (!table.has(name))
      throw InputError(fmt::format("{}: {} has no column {}", flag, table.label(), excerpt(name)));
  }

  // A misspelt name must not leave a column out in silence.
  void checkNames() const {
    for (const Renaming& renaming : settings_.renamings) {
      if (!a_.has(turnColumn(renaming.name, settings_.up).name)) require(a_, "--map", renaming.name);
    }
    for (const auto& [name, tolerance] : settings_.tolerance.byColumn) require(a_, "--atol", name);
    for (const std::string& name : settings_.columns) {
      for (const ComparedTable* side : {&a_, &b_}) require(*side, "--columns", name);
    }
  }

  // Gives the name of the column of times, if there is one.
  std::string setClocks() {
    const bool aligned = !settings_.align.empty();
    if (settings_.start && !aligned) throw InputError("--start needs --align COLUMN");
    b_.startAt(settings_.start.value_or(0));
    if (!aligned && !settings_.until) {
      for (ComparedTable* side : {&a_, &b_}) {
        if (const auto* column = side->find("t")) side->setClock(*column, {});
      }
      return a_.has("t") ? "t" : "";
    }
    std::string clock = aligned ? settings_.align : !a_.has("t") && a_.has("time") ? "time" : "t";
    for (ComparedTable* side : {&a_, &b_}) {
      require(*side, aligned ? "--align" : "--until", clock);
      const ComparedTable::Column& column = *side->find(clock);
      side->setClock(column, settings_.until.value_or(std::numeric_limits<double>::infinity()));
      if (aligned) side->markUsed(column);
    }
    return clock;
  }

  void pairColumns() {
    using Column = ComparedTable::Column;
    const auto pair = [this](const Column* left, const Column* right) {
      if (!left || !right || a_.isUsed(*left)) return;
      a_.use(*left, *right, true);
      b_.use(*right, *left, false);
      if (!run_ && equalIgnoringCase(left->name, "run")) run_ = names_.size();
      names_.push_back(left->name);
    };
    if (!settings_.columns.empty()) {
      pair(a_.find("run"), b_.find("run"));  // it lines the rows up
      for (const std::string& name : settings_.columns) pair(a_.find(name), b_.find(name));
      return;
    }
    // Whole names first, so that `spin` does not take the partner of `spin_hz`.
    for (const Column& left : a_.columns()) {
      const Column* right = b_.find(b_.find(left.header) ? left.header : left.name);
      if (right && !right->cutFromName) pair(&left, right);
    }
    for (const Column& left : a_.readings()) pair(&left, b_.find(left.name));
  }

  // Labels that agree prove nothing of two tables, unless they are all that the tables hold or that was asked
  // for.
  void findMeasures() {
    const bool leftInA = !a_.unusedHeaders().empty();
    const bool leftInB = !b_.unusedHeaders().empty();
    for (std::size_t i = 0; i < names_.size(); ++i) {
      // `time` is a log's clock, but also a result among the outcomes.
      const bool label =
          isRowLabel(names_[i]) || (equalIgnoringCase(names_[i], "time") && leftInA && leftInB);
      if (!label) measures_.push_back(i);
    }
    needsMeasure_ = settings_.columns.empty() && (leftInA || leftInB);
    // JSON with no rows has no columns either, and can still differ.
    if (a_.columns().empty() || b_.columns().empty() ||
        (needsMeasure_ ? !measures_.empty() : !names_.empty()))
      return;
    std::vector<std::string> shared = names_;
    if (!settings_.align.empty()) shared.push_back(settings_.align);
    refuseNothing("have no column in common" + (shared.empty() ? "" : " but " + joinText(shared)) +
                  " (--map pairs columns of other names)");
  }

  // Two paths do not match just because the height goes by another name in one of them. A table with no
  // column to spare simply lacks the part, as the log of a flat game does.
  void refuseUnpairedParts(const ComparedTable& table, const ComparedTable& other) const {
    std::vector<std::string> parts;
    for (const ComparedTable::Column& column : table.readings()) {
      const std::optional<std::string> stem = table.isUsed(column) ? std::nullopt : stemOf(column.name);
      const auto isSibling = [&](const ComparedTable::Column& one) {
        return table.isUsed(one) && stemOf(one.name) == stem;
      };
      const bool isTrack = table.has("t") || (table.has("time") && !table.has("result"));
      if (stem && ((stem->empty() && isTrack) || std::ranges::any_of(table.readings(), isSibling)) &&
          (parts.empty() || parts.back() != column.header))
        parts.push_back(column.header);
    }
    std::vector<std::string> spare;
    for (const ComparedTable::Column& column : other.columns()) {
      if (!other.isUsed(column) && !isRowLabel(column.name) && !equalIgnoringCase(column.name, "time"))
        spare.push_back(column.header);
    }
    if (parts.empty() || spare.empty()) return;
    throw InputError(
        fmt::format("nothing in {} is paired with {} of {}, yet it has {} left over. Pair them with --map "
                    "NAME=COLUMN, or "
                    "name all that is to be compared with --columns",
                    other.label(), joinText(parts), table.label(), joinText(spare)));
  }

  Place rowPlace(const Comparison::Side& side) const {
    return {run_ ? side.cells[*run_].number.value_or(-1) : 0, 0};
  }

  std::optional<Place> placeOfFirst() const override {
    return hasFirst_ ? std::optional(rowPlace(comparison_->a)) : std::nullopt;
  }

  bool advance(ComparedTable& table, Comparison::Side& side) const {
    if (!table.next(side)) return false;
    if (run_) table.readNumber(side, *run_);
    return true;
  }

  void nextOfFirst() override { hasFirst_ = advance(a_, comparison_->a); }

  // Most rows are spelt alike, and their numbers need not be read.
  void judge(Rows rows) override {
    if (rows == Rows::Both && mayGoByText_ && (sawMeasure_ || measures_.empty()) &&
        std::ranges::equal(comparison_->a.cells, comparison_->b.cells, {}, &Cell::text, &Cell::text))
      return void(++comparedRows_);
    if (rows != Rows::Second) a_.readNumbers(comparison_->a);
    for (std::size_t i = 0; i < names_.size() && rows != Rows::First; ++i) {
      Cell& second = comparison_->b.cells[i];
      const bool alike = rows == Rows::Both && mayGoByText_ && second.text == comparison_->a.cells[i].text;
      alike ? void(second.number = comparison_->a.cells[i].number) : b_.readNumber(comparison_->b, i);
    }
    if (rows != Rows::Both)
      return comparison_->addLoneRow(rows == Rows::First ? comparison_->a : comparison_->b);
    a_.refuseAmbiguous(*comparison_);
    compareRows();
  }

  void compareRows() {
    Comparison& comparison = *comparison_;
    b_.refuseAmbiguous(comparison);
    comparison.compareRows();
    ++comparedRows_;
    for (const std::size_t i : measures_) {
      const Cell& second = comparison.b.cells[i];
      sawMeasure_ |= !second.text.empty();
      const std::optional<double>& first = comparison.a.cells[i].number;
      if (settings_.pairs && first && second.number)
        addPair(comparison.b.time ? comparison.b.time : comparison.a.time, names_[i], *first, *second.number);
    }
  }

  void addPair(std::optional<double> time, const std::string& name, double first, double second) {
    std::vector<BlockColumn>& cells = pairs_.columns;
    const ComparedTable& labelled =
        settings_.align.empty() ? a_ : b_;  // an aligned first table is past its end
    cells[0].add(labelled.cell("run"));
    cells[1].add(labelled.cell("body"));
    time ? cells[2].add(*time) : cells[2].addEmpty();
    cells[3].add(name);
    cells[4].add(first);
    cells[5].add(second);
    if (pairs_.rows() < kPairsInBlock) return;
    settings_.pairs->write(pairs_);
    pairs_.clear();
  }

  std::string describeMatch(const Comparison& comparison) const {
    if (comparedRows_ == 0) refuseNothing(settings_.until ? "have no rows until then" : "have no rows");
    if (needsMeasure_ && !sawMeasure_) refuseNothing("have only empty cells in the columns that they share");
    const double off = comparison.largestTolerated;
    return fmt::format("the tables match{}: {}, {}\n", off > 0 ? " to within " + formatNumber(off, 3) : "",
                       counted(comparedRows_, "row"), counted(names_.size(), "column"));
  }

  std::string describeDifferences(const Comparison& comparison, const Difference& first, bool timed) const {
    std::string text = fmt::format("the tables differ in {}: {} has {} and {} has {}\n",
                                   counted(comparison.differingRows, "row"), a_.label(),
                                   counted(a_.rows(), "row"), b_.label(), b_.rows());
    if (timed && !first.time.empty())
      text += fmt::format("  they first part at {} = {}\n", first.clock, first.time);
    text += fmt::format("  first:   {}\n", describe(first));
    for (const std::optional<Difference>& largest : comparison.largest) {
      if (largest) text += fmt::format("  largest: {}\n", describe(*largest));
    }
    if (comparison.hasMade()) text += fmt::format("  {}\n", describeFlips(comparison));
    if (parseUnsigned(first.run))
      text += fmt::format("  rerun:   {}\n", rerunCommand(settings_.scenario, first));
    return text;
  }

  const DiffSettings& settings_;
  ComparedTable a_;
  ComparedTable b_;
  std::vector<std::string> names_;     // of the compared columns
  std::vector<std::size_t> measures_;  // the places of those that are no labels
  std::optional<std::size_t> run_;     // and of the column `run`
  std::optional<Comparison> comparison_;
  bool hasFirst_ = false;
  bool mayGoByText_ = false;
  bool needsMeasure_ = false;
  bool sawMeasure_ = false;
  std::uint64_t comparedRows_ = 0;
  ColumnBlock pairs_{pairSchema()};
};

}  // namespace

DiffResult diffTables(TableReader& fileA, TableReader& fileB, const DiffSettings& settings) {
  return TableDiff(fileA, fileB, settings).run();
}

}  // namespace carom
