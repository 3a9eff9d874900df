#include "commands/diff/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/text.hpp"
#include "table/write/long_numbers.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostFlipsNamed = 5;
// So that a column of zeros and rounding errors does not seem to change much.
constexpr double kLeastScale = 1e-6;

// JSON writes a flag as a word and CSV as a digit.
std::optional<double> valueOf(const Cell& cell) {
  if (cell.number) return cell.number;
  if (equalIgnoringCase(cell.text, "true")) return 1;
  if (equalIgnoringCase(cell.text, "false")) return 0;
  return {};
}

// Without the apostrophe that keeps a CSV cell from being a formula.
std::string_view unguarded(std::string_view text) {
  return text.starts_with('\'') && text.substr(1, 1).find_first_of("=+-@") == 0 ? text.substr(1) : text;
}

double distanceOf(const Cell& a, const Cell& b, double x, double y) {
  const bool tooNear = std::abs(x - y) < 1e-12 * std::abs(x);  // for a double to tell by how much
  const std::optional<double> exact = tooNear ? longDifference(a.text, b.text) : std::nullopt;
  const bool asSpelt = exact && parseNumber(a.text) == x && parseNumber(b.text) == y;  // and not converted
  return std::min(std::abs(asSpelt ? *exact : x - y), std::numeric_limits<double>::max());
}

std::string shown(const Cell& cell) {
  if (!cell.number) return cell.text.empty() ? "nothing" : excerpt(cell.text);
  const bool hasMoreDigits =
      cell.text.size() >= 16 && cell.text.size() < 40 && parseNumber(cell.text) == cell.number;
  return hasMoreDigits ? std::string(cell.text) : formatNumber(*cell.number);
}

// Empty past the last column.
std::string bareCell(const Comparison::Side& side, std::size_t column) {
  if (column == side.cells.size() || (side.cells[column].text.empty() && !side.cells[column].number))
    return "";
  const std::string text = shown(side.cells[column]);
  return text.starts_with('"') ? text.substr(1, text.size() - 2) : text;
}

std::string lineOf(const Comparison::Side& side) {
  return side.label.empty() ? "" : placeOf(side.label, side.line);
}

// The places of each quaternion's parts. They are qw, qx, qy and qz, any four that end in those letters, or
// q0 to q3.
std::vector<std::vector<std::size_t>> quaternionsAmong(const std::vector<std::string>& names) {
  std::map<std::string, std::vector<std::size_t>> byStem;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::optional<std::string> stem = stemOf(names[i]);
    if (stem && !stem->empty() && !isDigit(names[i].back())) byStem[*stem].push_back(i);
    const std::string name = lowered(names[i]);
    if ((name.size() == 2 && name[0] == 'q' && isDigit(name[1])) ||
        (name.starts_with("quat") && isDigit(name.back())))
      byStem[name.substr(0, name.size() - 1) + '#'].push_back(i);
  }
  std::vector<std::vector<std::size_t>> quaternions;
  for (const auto& [stem, parts] : byStem) {
    if (stem == "q" || parts.size() == 4) quaternions.push_back(parts);
  }
  return quaternions;
}

}  // namespace

std::string shellWord(std::string_view word) {
  const auto safe = [](char c) {
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
           std::string_view("_-./").find(c) != std::string_view::npos;
  };
  std::string text = word.starts_with('-') ? "./" : "";
  for (const char c : word) text += c == '\'' ? "'\\''" : std::string(1, c);
  return std::ranges::all_of(word, safe) ? text : "'" + text + "'";
}

std::optional<std::string> stemOf(std::string_view name) {
  std::string stem = lowered(name);
  if (stem.empty() || stem == "w") return {};
  const char last = stem.back();
  stem.pop_back();
  if ((last >= 'w' && last <= 'z') || (last >= '0' && last <= '2' && stem.ends_with('.'))) return stem;
  return {};
}

void RowDiffer::pairWith(const Place& second) {
  for (std::optional<Place> first; (first = placeOfFirst()) && *first <= second;) {
    const bool paired = *first == second;
    judge(paired ? Rows::Both : Rows::First);
    nextOfFirst();
    if (paired) return;
  }
  judge(Rows::Second);
}

void RowDiffer::finishFirst() {
  for (; placeOfFirst(); nextOfFirst()) judge(Rows::First);
}

Comparison::Comparison(std::string table, std::vector<std::string> columns, const Tolerance& tolerance,
                       Side firstSide, Side secondSide)
    : a(std::move(firstSide)),
      b(std::move(secondSide)),
      largest(columns.size()),
      table_(std::move(table)),
      columns_(std::move(columns)),
      relative_(tolerance.relative),
      scales_(columns_.size(), kLeastScale),
      quaternions_(quaternionsAmong(columns_)) {
  for (const std::string& column : columns_) {
    const auto own = tolerance.byColumn.find(lowered(column));
    absolute_.push_back(own == tolerance.byColumn.end() ? tolerance.absolute : own->second);
  }
  // No tolerance makes one run another, or a miss a make.
  exact_.resize(columns_.size() + 1);
  for (const std::size_t column : {run_, made_, find("row"), find("sample")}) exact_[column] = true;
  // A summary's `made` is a count.
  if (has("rate") && has("runs")) made_ = columns_.size();
  a.cells.resize(columns_.size());
  b.cells.resize(columns_.size());
}

std::size_t Comparison::find(std::string_view name) const {
  return std::ranges::find_if(columns_, std::bind_front(equalIgnoringCase, name)) - columns_.begin();
}

void Comparison::faceAlike(std::span<const Cell> model, std::span<Cell> cells) const {
  for (const std::vector<std::size_t>& parts : quaternions_) {
    double dot = 0;
    for (const std::size_t i : parts) dot += model[i].number.value_or(0) * cells[i].number.value_or(0);
    for (const std::size_t i : parts) {
      if (std::optional<double>& number = cells[i].number; number && dot < 0) number = -*number;
    }
  }
}

bool Comparison::compareRows() {
  faceAlike(a.cells, b.cells);
  bool same = true;
  for (std::size_t column = 0; column < columns_.size(); ++column) same = compareCells(column) && same;
  if (same) return true;
  ++differingRows;
  if (hasMade()) countFlip();
  return false;
}

void Comparison::countFlip() {
  const bool before = valueOf(a.cells[made_]) == 1.0;
  if (before == (valueOf(b.cells[made_]) == 1.0)) return;
  ++(before ? makesLost : makesGained);
  if (firstFlips.size() == kMostFlipsNamed) return;
  firstFlips.push_back(
      fmt::format("run {} ({} -> {})", bareCell(a, run_), bareCell(a, result_), bareCell(b, result_)));
}

bool Comparison::compareCells(std::size_t column) {
  const Cell& left = a.cells[column];
  const Cell& right = b.cells[column];
  if (left.number == right.number && left.text == right.text) return true;
  const auto x = valueOf(left);
  const auto y = valueOf(right);
  double size = 0;
  if (x && y) {
    size = distanceOf(left, right, *x, *y);
    const double allowed =
        exact_[column] ? 0 : absolute_[column] + relative_ * std::max(std::abs(*x), std::abs(*y));
    if (size <= allowed) {
      largestTolerated = std::max(largestTolerated, size);
      return true;
    }
    if (!exact_[column]) {
      if (!largest[column] || size > largest[column]->size) largest[column] = describe(column, size);
      scales_[column] = std::max({scales_[column], std::abs(*x), std::abs(*y)});
      largest[column]->share = largest[column]->size / scales_[column];
    }
  } else if (unguarded(left.text) == unguarded(right.text) && !(left.text.empty() && (x || y))) {
    return true;
  }
  if (!first) first = describe(column, size);
  return false;
}

void Comparison::addLoneRow(const Side& side) {
  ++differingRows;
  if (!first) first = locate(side, lineOf(side), "a row that is there only " + side.name);
}

Difference Comparison::locate(const Side& side, std::string lines, std::string problem) const {
  const std::string time = side.time ? formatNumber(*side.time) : bareCell(side, time_);
  return {table_,           bareCell(side, run_), time, bareCell(side, body_), clock,
          std::move(lines), std::move(problem)};
}

Difference Comparison::describe(std::size_t column, double size) const {
  Difference difference = locate(
      a, lineOf(a) + (b.label.empty() ? "" : ", " + lineOf(b)),
      fmt::format("column {}: {} {}, {} {}{}", columns_[column], shown(a.cells[column]), a.name,
                  shown(b.cells[column]), b.name, size > 0 ? ", off by " + formatNumber(size, 3) : ""));
  difference.column = columns_[column];
  difference.values = shown(a.cells[column]) + " -> " + shown(b.cells[column]);
  difference.size = size;
  return difference;
}

std::string describeRow(const Difference& difference) {
  std::vector<std::string> parts;
  if (!difference.run.empty()) parts.push_back("run " + difference.run);
  if (!difference.time.empty()) parts.push_back(difference.clock + " = " + difference.time);
  if (!difference.body.empty()) parts.push_back("body " + difference.body);
  return joinText(parts);
}

std::string describe(const Difference& difference) {
  std::vector<std::string> parts{difference.table, describeRow(difference), difference.problem};
  std::erase(parts, "");
  return joinText(parts) + (difference.lines.empty() ? "" : " (" + difference.lines + ")");
}

std::string describeFlips(const Comparison& outcomes) {
  return fmt::format("{} flipped: {} from made to missed, {} from missed to made",
                     counted(outcomes.makesLost + outcomes.makesGained, "outcome"), outcomes.makesLost,
                     outcomes.makesGained);
}

// Twice the lower tail of a binomial distribution. Its terms outgrow a double, so they are scaled as they go.
double pairedChance(std::uint64_t lost, std::uint64_t gained) {
  const auto flips = static_cast<double>(lost + gained);
  double term = 1;
  double sum = 1;
  double exponent = 1 - flips;
  for (std::uint64_t k = 0; k < std::min(lost, gained); ++k) {
    term *= (flips - static_cast<double>(k)) / static_cast<double>(k + 1);
    sum += term;
    if (sum < 0x1p500) continue;
    term *= 0x1p-500;
    sum *= 0x1p-500;
    exponent += 500;
  }
  for (; exponent < 0 && sum > 0; ++exponent) sum /= 2;
  return std::min(1.0, exponent > 0 ? 1 : sum);
}

std::string rerunCommand(std::string_view scenario, const Difference& difference) {
  const bool detail = difference.table == "frames" || difference.table == "events";
  return fmt::format("carom run {} --runs {}{}", shellWord(scenario), shellWord(difference.run),
                     detail ? " --" + difference.table + " -" : "");
}

}  // namespace carom
