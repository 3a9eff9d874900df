#include "table/read/statistic_rows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <string>
#include <utility>

#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/units.hpp"
#include "table/read/cell_number.hpp"

namespace carom {
namespace {

constexpr std::size_t kLongestLabel = 40;
constexpr std::size_t kWorkPerCell = 8;
constexpr std::size_t kFreeWork = 1'000'000;

// In lower case, and with letters only. The names of a Deviation are nobody else's.
constexpr std::pair<RowStatistic, std::string_view> kLabels[] = {
    {RowStatistic::Total, "total totals grandtotal subtotal sum"},
    {RowStatistic::Mean, "average averages avg avgs ave mean means mittelwert durchschnitt moyenne promedio"},
    {RowStatistic::Median, "median"},
    {RowStatistic::Least, "min minimum"},
    {RowStatistic::Greatest, "max maximum"},
    {RowStatistic::Spread, "sd std dev var sigma deviation consistency range stderr sem"},
    {RowStatistic::Deviation,
     "stddev stdev stdevp stdevs stddeviation standarddeviation standarddev "
     "standarderror variance standardabweichung"},
    {RowStatistic::Count, "count"}};

RowStatistic statisticNamed(std::string_view word) {
  static const auto named = [] {
    std::map<std::string_view, RowStatistic> all;
    for (auto [statistic, words] : kLabels) {
      while (!words.empty()) all[takeWord(words)] = statistic;
    }
    return all;
  }();
  const auto found = named.find(word);
  return found == named.end() ? RowStatistic::None : found->second;
}

RowLabel labelIn(std::string_view cell, std::size_t column) {
  std::string words = lowered(cell);
  std::ranges::replace_if(
      words, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  std::string letters = words;
  std::erase(letters, ' ');
  RowLabel label{statisticNamed(letters), column};
  label.alone = label.statistic != RowStatistic::None && std::none_of(cell.begin(), cell.end(), isDigit);
  for (std::string_view rest = words; label.statistic == RowStatistic::None && !rest.empty();)
    label.statistic = statisticNamed(takeWord(rest));
  label.mayBeName = letters == "dev" || letters == "range" || label.statistic == RowStatistic::Least ||
                    label.statistic == RowStatistic::Greatest;
  return label;
}

bool isExtreme(const RowLabel& label) {
  return label.statistic == RowStatistic::Least || label.statistic == RowStatistic::Greatest;
}

struct Printed {
  double value;
  double lastPlace;
};

std::optional<Printed> printedIn(std::string_view cell) {
  const Measure measure = splitMeasure(cell);
  const auto number = readCellNumber(isUnit(measure.unit) ? measure.number : cell);
  if (!number) return {};
  Printed printed{parseNumber(number->plain).value_or(0), 1};
  for (std::size_t i = number->plain.find('.'); i < number->plain.size() - 1; ++i) printed.lastPlace /= 10;
  return printed;
}

double statisticOf(RowStatistic statistic, std::vector<double> numbers) {
  std::sort(numbers.begin(), numbers.end());
  const double sum = std::accumulate(numbers.begin(), numbers.end(), 0.0);
  if (statistic == RowStatistic::Total) return sum;
  if (statistic == RowStatistic::Mean) return sum / static_cast<double>(numbers.size());
  if (statistic == RowStatistic::Median)
    return (numbers[numbers.size() / 2] + numbers[(numbers.size() - 1) / 2]) / 2;
  if (statistic == RowStatistic::Least) return numbers.front();
  if (statistic == RowStatistic::Greatest) return numbers.back();
  if (statistic == RowStatistic::Count) return static_cast<double>(numbers.size());
  const double mean = sum / static_cast<double>(numbers.size());
  double squares = 0;
  for (const double number : numbers) squares += (number - mean) * (number - mean);
  return std::sqrt(squares / static_cast<double>(numbers.size() - 1));
}

}  // namespace

RowLabel labelOf(std::span<const std::string_view> cells) {
  bool leads = true;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].empty() || cells[i].size() > kLongestLabel) continue;
    if (isDigit(cells[i].back()) && (isDigit(cells[i].front()) || cells[i].front() == '-')) {
      leads = false;
      continue;
    }
    RowLabel label = labelIn(cells[i], i);
    label.alone &= leads || !isExtreme(label);  // further along, "max" may be a setting
    if (label.statistic != RowStatistic::None) return label;
  }
  return {};
}

StatisticRows::Evidence StatisticRows::bearsOut(std::span<const std::string_view> cells,
                                                const RowLabel& label, bool ofSection) const {
  std::size_t tried = 0;
  std::size_t agreed = 0;
  std::size_t telling = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const auto above = std::span(columns_[i].numbers).subspan(ofSection ? columns_[i].sectionStart : 0);
    const std::optional<Printed> cell = printedIn(cells[i]);
    if (!cell || above.size() < 2) continue;
    const double expected = statisticOf(label.statistic, {above.begin(), above.end()});
    const double error = std::abs(cell->value - expected);
    if (label.statistic == RowStatistic::Total && label.alone && error < 0.005 * std::abs(expected))
      return Evidence::Proof;
    if (std::equal(above.begin() + 1, above.end(), above.begin())) continue;  // any row would agree
    ++tried;
    // The rows above were rounded too.
    const double slack = 1e-9 * std::abs(expected);
    if (error > (isExtreme(label) ? 0 : 0.75 * cell->lastPlace) + slack) continue;
    ++agreed;
    // Someone who makes up an "average" player puts it midway between the others.
    const auto [least, greatest] = std::ranges::minmax(above);
    telling += above.size() > 2 && std::abs(cell->value - (least + greatest) / 2) > slack ? 1 : 0;
  }
  const bool isName = !label.alone || isExtreme(label);
  if (agreed < (isName ? 2U : 1U) || 4 * agreed < 3 * tried) return Evidence::None;
  return telling > 1 ? Evidence::Proof : Evidence::Some;
}

void StatisticRows::add(std::span<const std::string_view> cells, int line) {
  const RowLabel label = labelOf(cells);
  const bool afterStatistics = !candidates_.empty() && candidates_.back().evidence != Evidence::None &&
                               candidates_.back().row == rows_;
  ++rows_;
  if (label.statistic != RowStatistic::None) {
    const bool affordable = work_ < kFreeWork + kWorkPerCell * rows_ * cells.size();
    if (affordable) work_ += rows_ * cells.size();
    Evidence evidence =
        label.statistic == RowStatistic::Deviation && label.alone ? Evidence::Proof : Evidence::None;
    if (affordable)
      evidence = std::max({evidence, bearsOut(cells, label, true), bearsOut(cells, label, false)});
    candidates_.push_back({label, line, rows_, evidence});
    if (evidence != Evidence::None) return;
  }
  for (std::size_t i = 0; i < cells.size(); ++i) {
    Column& column = columns_[i];
    if (afterStatistics) column.sectionStart = column.numbers.size();
    const std::optional<Printed> cell = printedIn(cells[i]);
    if (cell) column.numbers.push_back(cell->value);
    column.hasText |=
        !cell && !cells[i].empty() && (label.statistic == RowStatistic::None || i != label.column);
  }
}

std::map<int, RowStatistic> StatisticRows::byLine() {
  const auto spread = [](const Candidate& from, Candidate& to) {
    // After a section's statistics, the next may start with a shot by Max.
    const bool beside =
        (from.row + 1 == to.row || to.row + 1 == from.row) && from.label.column == to.label.column;
    if (!beside || to.label.statistic == from.label.statistic) return;
    const bool follows =
        from.evidence == Evidence::Proof && !to.label.mayBeName && (to.label.alone || !from.label.alone);
    if (follows || std::min(from.evidence, to.evidence) != Evidence::None) to.evidence = Evidence::Proof;
  };
  std::vector<bool> counts;  // by column: it holds nothing but whole numbers, as that of the shots does
  for (const Column& column : columns_)
    counts.push_back(
        std::ranges::all_of(column.numbers, [](double number) { return number == std::floor(number); }));
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    Candidate& row = candidates_[i];
    const Column& column = columns_[row.label.column];
    if (row.label.alone && !column.hasText && !column.numbers.empty())
      row.evidence =
          counts[row.label.column] || row.evidence != Evidence::None ? Evidence::Proof : Evidence::Some;
    if (i > 0) spread(candidates_[i - 1], row);
  }
  std::map<int, RowStatistic> found;
  for (std::size_t i = candidates_.size(); i-- > 0;) {
    const Candidate& row = candidates_[i];
    if (i > 0) spread(row, candidates_[i - 1]);
    if (row.evidence != Evidence::None)
      found[row.line] = row.evidence == Evidence::Proof ? row.label.statistic : RowStatistic::Doubtful;
  }
  return found;
}

}  // namespace carom
