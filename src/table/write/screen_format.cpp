// A table for a person at a terminal: aligned, rounded, with its units, and no larger than the screen.

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include "base/counted.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/utf8.hpp"
#include "table/write/table_writer.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostShownRows = 40;  // of a longer table, only its ends
constexpr std::size_t kRowsAtEnd = 10;
constexpr int kShownDigits = 4;

// East Asian letters and emoji take two places, and accents none.
std::size_t placesOf(char32_t c) {
  const bool wide = (c >= 0x2E80 && c < 0xD7A4) || (c >= 0xFF00 && c < 0xFF61) || c >= 0x1F300;
  return c >= 0x300 && c < 0x370 ? 0 : wide ? 2 : 1;
}

std::size_t widthOf(std::string_view text) {
  const std::u32string letters = toUtf32(text);
  return std::transform_reduce(letters.begin(), letters.end(), std::size_t{0}, std::plus(), placesOf);
}

// A user's text must not steer the terminal.
std::string fitted(std::string_view text, std::size_t width) {
  std::u32string letters = toUtf32(text);
  std::ranges::replace_if(
      letters, [](char32_t c) { return c < ' ' || (c >= 0x7F && c < 0xA0); }, U' ');
  if (widthOf(text) <= width) return fromUtf32(letters);
  std::size_t count = 0;
  for (std::size_t used = 1; (used += placesOf(letters[count])) <= width;) ++count;
  return fromUtf32(letters.substr(0, count)) + "…";
}

std::string padded(const std::string& text, std::size_t width, bool toRight) {
  const std::string blanks(width - std::min(width, widthOf(text)), ' ');
  return toRight ? blanks + text : text + blanks;
}

// Those that give a number of this size so many digits.
int decimalsFor(double size, int digits) {
  int decimals = digits - 1;
  for (; size >= 10 && decimals > 0; size /= 10) --decimals;
  for (; size > 0 && size < 1; size *= 10) ++decimals;
  return decimals;
}

std::string withDecimals(double value, int decimals, int digits) {
  if (decimals > digits + 4 || std::abs(value) >= 1e9) return formatNumber(value, digits);
  const std::string text = fmt::format("{:.{}f}", value, decimals);
  return text.starts_with('-') && text.find_first_not_of("-0.") == text.npos ? text.substr(1) : text;
}

class ScreenWriter final : public TableWriter {
 public:
  explicit ScreenWriter(const NewTable& table) : table_(table), telling_(table.schema.size()) {}

  std::function<void()> take(const ColumnBlock& block) override {
    std::vector<Row> rows;
    for (std::size_t row = 0; row < block.rows(); ++row) {
      if (row == kMostShownRows) row = std::max(row, block.rows() - kRowsAtEnd);
      Row& cells = rows.emplace_back();
      for (const BlockColumn& column : block.columns) cells.push_back(cellOf(column, row));
    }
    std::vector<bool> telling;
    telling.reserve(block.columns.size());
    for (const BlockColumn& column : block.columns) {
      telling.push_back(std::ranges::any_of(column.values, [&column](double value) {
        return std::isfinite(value) && (holdsWords(column.type) || std::abs(value) > 1e-12);
      }));
    }
    return [this, rows, telling, count = block.rows()] {
      count_ += count;
      for (std::size_t i = 0; i < telling.size(); ++i) telling_[i] = telling_[i] || telling[i];
      rows_.insert(rows_.end(), rows.begin(), rows.end());
      if (count_ > kMostShownRows) rows_.erase(rows_.begin() + kRowsAtEnd, rows_.end() - kRowsAtEnd);
    };
  }

  void finish() override {
    std::vector<Shown> columns;
    for (std::size_t i = 0; i < table_.schema.size(); ++i) {
      const Rank rank = table_.schema[i].rank;
      if (rank == Rank::Always || (telling_[i] && rank != Rank::Hidden)) columns.push_back(spell(i));
      if (rank == Rank::Hidden && telling_[i]) ++leftOut_;
    }
    std::string text = count_ == 0 ? "" : count_ == 1 && screen_.lists ? asList(columns) : asTable(columns);
    std::vector<std::string> cuts;
    if (count_ == 0 || count_ > kMostShownRows) cuts.push_back(counted(count_, "row"));
    if (leftOut_ > 0) cuts.push_back(counted(leftOut_, "more column"));
    if (count_ == 0) text = "no rows\n";
    if (count_ > 0 && !cuts.empty())
      text +=
          fitted(fmt::format("({}; --format csv or a file gets all)", joinText(cuts)), screen_.width) + "\n";
    if (screen_.clear) screen_.clear();
    table_.file.write(text + "\n");
    table_.file.flush();
  }

 private:
  using Row = std::vector<Word>;
  using Rank = ColumnSpec::Rank;

  struct Shown {
    const ColumnSpec* spec;
    std::string name;
    std::vector<std::string> cells{};
    bool isText = false;
    std::size_t width = 0;
  };

  static Word cellOf(const BlockColumn& column, std::size_t row) {
    if (column.isEmpty(row)) return {};
    if (!holdsWords(column.type)) return {column.type, "", column.values[row]};
    const Word& word = column.word(row);
    if (word.type != CellType::Copied || isLabel(word.text) || word.text.size() < 8 ||
        parseInteger(word.text))
      return word;
    return {CellType::Measured, "", parseNumber(word.text).value_or(0)};
  }

  // A column's measured numbers share their decimals. One with a standard error has those that this allows.
  Shown spell(std::size_t place) {
    const ColumnSpec& spec = table_.schema[place];
    const int digits = table_.layout.digits > 0 ? table_.layout.digits : kShownDigits;
    const std::size_t error =
        std::ranges::find(table_.schema, "se." + spec.name, &ColumnSpec::name) - table_.schema.begin();
    if (error < table_.schema.size()) telling_[error] = false;
    double largest = 0;
    for (const Row& row : rows_) largest = std::max(largest, std::abs(row[place].number));
    int decimals = decimalsFor(largest, digits);
    if (spec.type == CellType::Exact) {  // a value that was typed keeps its digits
      const auto isWhole = [&](const Row& row) {
        return parseNumber(fmt::format("{:.{}f}", row[place].number, decimals)) == row[place].number;
      };
      for (decimals = 0; decimals <= decimalsFor(largest, digits) && !std::ranges::all_of(rows_, isWhole);)
        ++decimals;
    }
    Shown shown{&spec, fitted(spec.name, screen_.width / 2)};
    for (const Row& row : rows_) {
      const Word& cell = row[place];
      std::string text = holdsWords(cell.type)
                             ? fitted(cell.text, count_ == 1 ? screen_.width / 2 - 2 : screen_.width / 3)
                         : cell.type == CellType::Measured || spec.type == CellType::Exact
                             ? withDecimals(cell.number, decimals, digits)
                         : cell.type == CellType::Exact ? formatNumber(cell.number, std::max(digits, 7))
                                                        : formatNumber(cell.number);
      if (error < table_.schema.size() && row[error].type == CellType::Measured &&
          cell.type == CellType::Measured) {
        const double se = row[error].number;
        const int own =
            std::min(decimalsFor(roundedToDigits(3 * se, 1), 1) + 1, decimalsFor(std::abs(cell.number), 8));
        text = withDecimals(cell.number, own, 8) + " ± " +
               (own < decimalsFor(se, 1) ? formatNumber(se, 1) : withDecimals(se, own, 8));
      }
      shown.isText |= holdsWords(cell.type) && !text.empty() && !parseNumber(text);
      shown.width = std::max({shown.width, widthOf(text), widthOf(shown.name), widthOf(spec.unit)});
      shown.cells.push_back(std::move(text));
    }
    return shown;
  }

  static std::string asList(const std::vector<Shown>& columns) {
    std::size_t width = 0;
    for (const Shown& column : columns) width = std::max(width, widthOf(column.name));
    std::string text;
    for (const Shown& column : columns) {
      const bool hasUnit = !column.spec->unit.empty() && !column.cells[0].empty();
      text += padded(column.name, width + 2, false) + column.cells[0] +
              (hasUnit ? " " + column.spec->unit : "") + "\n";
    }
    return text;
  }

  std::string asTable(std::vector<Shown> columns) {
    std::size_t width = 0;
    for (const Shown& column : columns) width += column.width + 2;
    for (; width > screen_.width + 2 && columns.size() > 1; ++leftOut_) {
      const auto least =
          std::max_element(columns.rbegin(), columns.rend(),
                           [](const Shown& a, const Shown& b) { return a.spec->rank < b.spec->rank; });
      width -= least->width + 2;
      columns.erase(least.base() - 1);
    }
    std::string text;
    const auto addLine = [&](const std::function<std::string(const Shown&)>& cell) {
      std::string line;
      for (const Shown& column : columns) line += padded(cell(column), column.width, !column.isText) + "  ";
      text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
    };
    addLine([](const Shown& column) { return column.name; });
    if (std::ranges::any_of(columns, [](const Shown& column) { return !column.spec->unit.empty(); }))
      addLine([](const Shown& column) { return column.spec->unit; });
    addLine([](const Shown& column) { return fromUtf32(std::u32string(column.width, U'─')); });
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (row == kRowsAtEnd && count_ > kMostShownRows) addLine([](const Shown&) { return "…"; });
      addLine([row](const Shown& column) { return column.cells[row]; });
    }
    return text;
  }

  NewTable table_;
  Screen screen_ = table_.layout.screen.value_or(Screen());
  std::vector<bool> telling_;  // by column: some cell is neither empty nor 0
  std::deque<Row> rows_;
  std::size_t count_ = 0;
  std::size_t leftOut_ = 0;  // columns that tell something
};

}  // namespace

const TableFormat& screenFormat() {
  static const TableFormat format{.writer = [](const NewTable& table) -> std::unique_ptr<TableWriter> {
    return std::make_unique<ScreenWriter>(table);
  }};
  return format;
}

}  // namespace carom
