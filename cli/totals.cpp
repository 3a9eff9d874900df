#include "totals.hpp"

#include <fmt/core.h>

#include "console.hpp"
#include "flags.hpp"
#include "scenario/values.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

std::string describeCounts(const Kind& kind, const Tally& tally) {
  std::string text = fmt::format("{}: {} made, {} missed", counted(tally.runs(), "run"), tally.made(kind),
                                 tally.missed(kind));
  if (tally.invalid > 0) text += fmt::format(", {} invalid", tally.invalid);
  if (tally.invalid < tally.runs()) text += fmt::format(", rate {:.2f}%", 100 * tally.rate(kind).value);
  return text;
}

}  // namespace

Expectation parseExpectation(const std::string& word) {
  const std::string text = lowered(trimmed(word));
  if (text == "made") return {word, Expectation::Form::Made};
  if (text == "missed") return {word, Expectation::Form::Missed};
  if (text.starts_with("rate=")) {
    const std::vector<std::string_view> ends = splitText(std::string_view(text).substr(5), ':');
    const double low = parseNumber(ends.front()).value_or(-1);
    const double high = parseNumber(ends.back()).value_or(-1);
    if (ends.size() == 2 && 0 <= low && low <= high && high <= 1)
      return {word, Expectation::Form::Rate, low, high};
  }
  refuseFlag("--expect", word, "made, missed, or rate=LOW:HIGH with 0 <= LOW <= HIGH <= 1");
}

bool checkExpectation(const Expectation& expectation, const Kind& kind, const Tally& tally) {
  const double rate = tally.rate(kind).value;
  const std::uint64_t wanted =
      expectation.form == Expectation::Form::Made ? tally.made(kind) : tally.missed(kind);
  const bool met = expectation.form == Expectation::Form::Rate
                       ? rate >= expectation.low && rate <= expectation.high
                       : wanted == tally.runs();
  if (!met)
    printError(fmt::format("--expect {} is not met by {}", expectation.text, describeCounts(kind, tally)));
  return met;
}

void printTotals(const Kind& kind, const Totals& totals) {
  const Tally& tally = totals.tally;
  std::string line = describeCounts(kind, tally);
  if (tally.runs() - tally.invalid > 1) {
    const Rate rate = tally.rate(kind);
    line += fmt::format(" (95% interval {:.2f}% to {:.2f}%)", 100 * rate.low, 100 * rate.high);
  }
  if (findColumn(kind, "points")) line += fmt::format(", {} points", tally.points);
  printNote(line);

  std::vector<std::string> results;
  for (std::size_t i = 0; i < kind.results.size(); ++i) {
    if (tally.results[i] > 0) results.push_back(fmt::format("{} {}", tally.results[i], kind.results[i]));
  }
  if (!results.empty()) printNote("results: " + joinText(results));
  if (totals.firstInvalid) {
    printNote(fmt::format("{} invalid; the first is run {}: {}", tally.invalid, totals.firstInvalid->run,
                          totals.firstInvalid->reason));
  }
}

}  // namespace carom
