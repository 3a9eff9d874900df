#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

#include "base/error.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/text.hpp"
#include "base/text/units.hpp"
#include "base/text/utf8.hpp"
#include "table/read/csv_records.hpp"
#include "table/read/statistic_rows.hpp"
#include "table/read/table_source.hpp"

namespace carom {
namespace {

// pandas reads a column with no name as "Unnamed: 0", and saves it so.
bool isUnnamed(std::string_view header) {
  return header.empty() || (header.starts_with("Unnamed: ") && parseUnsigned(header.substr(9)));
}

constexpr std::size_t kMostNotes = 10;

class CsvTable final : public TableSource {
 public:
  CsvTable(const OpenText& open, const std::string& name)
      : open_(open),
        pieces_(open()),
        dialect_(sniffCsv(pieces_())),
        records_(dialect_.text, dialect_.delimiter, dialect_.line) {
    label = name;
    const std::string_view needed = dialect_.delimiter == ',' ? "\"" : ",";
    mayHaveDecimalCommas = dialect_.text.find(needed) != std::string_view::npos;
    readHeader();
    if (!isUtf8(dialect_.text)) requireUtf8Cells();
    readUnits();
    begun_ = true;
  }

  bool next() override {
    while (nextRow()) {
      if (!statistics_ && hasNewWord() && labelOf(cells).statistic != RowStatistic::None) findStatistics();
      if (!statistics_ || !statistics_->contains(line)) return true;
      if (statistics_->at(line) == RowStatistic::Total)
        fail("this row holds the totals of the rows above it; remove it");
      if (statistics_->at(line) == RowStatistic::Doubtful) {
        fail(fmt::format(
            "the row {} may sum up other rows, or be one of them; remove it, or give it another label",
            excerpt(cells[labelOf(cells).column])));
      }
      if (notes.size() == kMostNotes)
        notes.push_back(placeOf(label, line) + ": more such rows are passed over");
      if (notes.size() > kMostNotes) continue;
      notes.push_back(fmt::format("{}: the row {} sums up other rows, and is passed over",
                                  placeOf(label, line), excerpt(cells[labelOf(cells).column])));
    }
    return false;
  }

  std::size_t rowsAhead() const override {
    std::size_t rows = 0;
    bool atStart = true;
    for (const char c : records_.rest()) {
      const bool isEnd = c == '\n' || c == '\r';
      rows += atStart && !isEnd ? 1 : 0;
      atStart = isEnd;
    }
    return rows;
  }

  DecimalMark decimalMark(std::size_t column) override {
    if (marks_.empty()) findMarks();
    return marks_[column];
  }

 private:
  // Most rows repeat a few words, which need not be looked up again.
  bool hasNewWord() {
    constexpr std::size_t kMostKnown = 32;
    bool found = false;
    for (const std::string_view& cell : cells) {
      if (cell.empty() || (isDigit(cell.back()) && (isDigit(cell[0]) || cell[0] == '-')) ||
          std::ranges::count(plainWords_, cell) > 0)
        continue;
      if (plainWords_.size() < kMostKnown && labelOf({&cell, 1}).statistic == RowStatistic::None)
        plainWords_.emplace_back(cell);
      found = true;
    }
    return found;
  }

  bool nextRow() {
    while (nextRecord()) {
      line = records_.line();
      if (!records_.problem().empty()) fail(records_.problem());
      // In a single column, "" is how pandas and carom tell an empty cell from a blank line.
      if (width_ == 1 && records_.extent() == 0 && startsQuoted_) return cells[0] = {}, true;
      if (records_.extent() == 0) continue;
      checkShape();
      bool empty = true;
      for (std::size_t i = 0; i < named_.size(); ++i) {
        cells[i] = records_.cells()[named_[i]];
        empty = empty && cells[i].empty();
      }
      // An export of several clubs or sessions repeats its heading for each.
      const auto repeats = [this](const auto& heading) {
        return std::equal(cells.begin(), cells.end(), heading.begin(), heading.end());
      };
      if (!empty && (cells.size() == 1 || !(repeats(headers) || repeats(unitCells_)))) return true;
    }
    return false;
  }

  void readHeader() {
    const bool found = records_.next();
    line = records_.line();
    if (!records_.problem().empty()) fail(records_.problem());
    for (std::size_t i = 0; found && i < records_.extent(); ++i) {
      const std::string_view header = records_.cells()[i];
      if (readCellNumber(header) || (records_.extent() == 1 && isRowOfNumbers(header)))
        fail("expected a header line that names the columns, but found the number " + excerpt(header));
      (isUnnamed(header) ? unnamed_ : named_).push_back(i);
      if (!isUnnamed(header)) headers.emplace_back(header);
    }
    if (headers.empty()) fail("the table is empty; expected a header line that names the columns, then rows");
    width_ = records_.extent();
    cells.resize(headers.size());
  }

  // From the header on. Comments and the lines above the header may hold any bytes.
  void requireUtf8Cells() {
    const CsvRecords start = records_;
    do {
      for (const std::string_view cell : records_.cells()) requireUtf8(cell, label, records_.line());
    } while (nextRecord());
    records_ = start;
  }

  // The first row may give the units. Nothing in it is a number, and its words stand above numbers.
  void readUnits() {
    const CsvRecords start = records_;
    std::vector<std::string> first;
    while (first.empty() && nextRecord()) {
      if (records_.extent() > 0) first.assign(records_.cells().begin(), records_.cells().end());
    }
    first.resize(std::max(first.size(), width_));
    const CsvRecords after = records_;
    while (nextRecord() && records_.extent() == 0) continue;
    const std::vector<std::string_view>& below = records_.cells();
    bool sure = false;  // a unit in brackets is no data
    bool likely = false;
    bool doubt = false;  // a word could be a row's own
    bool hasNumber = false;
    for (const std::size_t i : named_) {
      const std::string_view unit = withoutBrackets(first[i]);
      const bool bracketed = unit.size() < first[i].size();
      const std::string_view under = i < below.size() && records_.line() > after.line() ? below[i] : "";
      const bool aboveNumber = readCellNumber(splitMeasure(under).number).has_value();
      const bool blank =
          unit.empty() || unit == "-" || equalIgnoringCase(unit, "unit") || equalIgnoringCase(unit, "units");
      const bool known = !blank && unit != "1" && isUnit(unit);
      const bool fits = bracketed || aboveNumber || (known && under.empty());
      sure |= known && bracketed;
      likely |= known && aboveNumber;
      doubt |= !blank && !fits;
      hasNumber |= !known && !bracketed && readCellNumber(splitMeasure(unit).number);
      units.emplace_back(blank || !fits ? "" : unit);
      unitCells_.push_back(first[i]);
    }
    const bool found = !hasNumber && (sure || (likely && !doubt));
    records_ = found ? after : start;
    if (found) return;
    units.clear();
    unitCells_.clear();
  }

  // Below the header, # starts a comment unless the line has the cells of a row, like "#23,7.2".
  bool nextRecord() {
    while (true) {
      if (begun_ && records_.rest().empty()) records_ = {pieces_(), dialect_.delimiter, records_.nextLine()};
      if (!records_.rest().starts_with('#')) break;
      const std::string_view start = records_.rest();
      CsvRecords probe(start.substr(0, start.find_first_of("\r\n")), dialect_.delimiter, 0);
      probe.next();
      if (!start.starts_with("# ") && probe.cells().size() >= width_) break;
      records_.skipLine();
    }
    startsQuoted_ = records_.rest().starts_with('"');
    return records_.next();
  }

  void checkShape() const {
    const auto& found = records_.cells();
    if (found.size() <= named_.back() || records_.extent() > width_) {
      const bool extra = found.size() > width_;
      const std::size_t count = extra ? records_.extent() : found.size();
      fail(
          fmt::format("this row has {} cell{}, but the header on line {} has {}{}", count,
                      count == 1 ? "" : "s", dialect_.line, width_,
                      extra && dialect_.delimiter == ',' ? "; a value with a comma in it needs quotes" : ""));
    }
    if (width_ == 1 && !startsQuoted_ && isRowOfNumbers(found[0])) {
      fail(fmt::format(
          "blanks set this row's numbers apart, but line {} has not one name for each; put a name "
          "with a space in it in quotes",
          dialect_.line));
    }
    for (const std::size_t i : unnamed_) {
      if (i >= found.size() || found[i].empty()) continue;
      // Before the named columns stands an index of whole numbers or labels. A measurement is not one.
      if (i < named_.front() && (parseInteger(found[i]) || !readCellNumber(found[i]))) continue;
      fail(fmt::format("column {} holds {}, but has no name in the header", i + 1, excerpt(found[i])));
    }
  }

  void findStatistics() {
    StatisticRows rows(cells.size());
    CsvTable again(open_, label);
    for (bool more = true; more;) {
      try {
        more = again.nextRow();
        if (more) rows.add(again.cells, again.line);
      } catch (const InputError&) {
        continue;  // that row is refused when its turn comes
      }
    }
    statistics_ = rows.byLine();
  }

  void findMarks() {
    marks_.assign(named_.size(), DecimalMark::Unknown);
    DecimalMark whole = DecimalMark::Unknown;
    CsvTable again(open_, label);
    while (again.nextRecord()) {
      const auto& found = again.records_.cells();
      for (std::size_t i = 0; i < named_.size() && named_[i] < found.size(); ++i) {
        const std::string_view cell = found[named_[i]];
        const bool mayBeNews = (marks_[i] != DecimalMark::Point && cell.find('.') != cell.npos) ||
                               (marks_[i] != DecimalMark::Comma && cell.find(',') != cell.npos);
        const auto number = mayBeNews ? readCellNumber(cell) : std::nullopt;
        if (!number || number->ambiguous) continue;
        marks_[i] = marks_[i] | number->mark;
        whole = whole | number->mark;
      }
    }
    if (whole == DecimalMark::Comma && dialect_.delimiter != ',') marks_.assign(named_.size(), whole);
  }

  OpenText open_;
  NextPiece pieces_;
  bool begun_ = false;  // until then it keeps to the first piece
  CsvDialect dialect_;
  CsvRecords records_;
  std::size_t width_ = 0;
  std::vector<std::size_t> named_;  // places in a record
  std::vector<std::size_t> unnamed_;
  std::vector<DecimalMark> marks_;
  std::vector<std::string> plainWords_;
  bool startsQuoted_ = false;           // the record in hand
  std::vector<std::string> unitCells_;  // the row of units as it is written
  std::optional<std::map<int, RowStatistic>> statistics_;
};

}  // namespace

std::unique_ptr<TableSource> openCsvTable(const OpenText& open, const std::string& label) {
  return std::make_unique<CsvTable>(open, label);
}

}  // namespace carom
