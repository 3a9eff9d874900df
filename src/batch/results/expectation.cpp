#include "batch/results/expectation.hpp"

#include <fmt/core.h>

#include "base/counted.hpp"
#include "base/text/json.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "batch/scenario/values.hpp"

namespace carom {

std::string describeCounts(const Kind& kind, const Tally& tally) {
  std::string text = fmt::format("{}: {} made, {} missed", counted(tally.runs(), "run"), tally.made(kind),
                                 tally.missed(kind));
  if (tally.invalid > 0) text += fmt::format(", {} invalid", tally.invalid);
  if (tally.invalid < tally.runs()) text += fmt::format(", rate {:.2f}%", 100 * tally.rate(kind).value);
  return text;
}

std::optional<Expectation> parseExpectation(const std::string& word) {
  const std::string text = lowered(trimmed(word));
  if (text == "made") return Expectation{"--expect " + word, Expectation::Form::Made};
  if (text == "missed") return Expectation{"--expect " + word, Expectation::Form::Missed};
  if (text.starts_with("rate=")) {
    const std::vector<std::string_view> ends = splitText(std::string_view(text).substr(5), ':');
    // In 60:70% the one unit holds for both ends.
    const bool percent = ends.front().ends_with('%') || ends.back().ends_with('%');
    const auto share = [percent](std::string_view end) {
      const double number = parseNumber(trimmed(end.substr(0, end.size() - end.ends_with('%')))).value_or(-1);
      return percent ? roundedToDigits(number / 100, 15) : number;
    };
    const double low = share(ends.front());
    const double high = share(ends.back());
    if (ends.size() == 2 && 0 <= low && low <= high && high <= 1)
      return Expectation{"--expect " + word, Expectation::Form::Rate, low, high};
  }
  return {};
}

std::optional<Expectation> readExpectation(const Scenario& scenario) {
  const Value* value = scenario.general("expect");
  if (!value) return {};
  std::optional<Expectation> expectation;
  if (value->type == Value::Type::Text) expectation = parseExpectation(value->text);
  for (const Value& item : value->items) {
    if (value->type == Value::Type::Object && item.key != "rate")
      refuse(item, "expect",
             fmt::format("unknown key {}; {}", excerpt(item.key), suggestion(item.key, {"rate"})));
  }
  if (const Value* ends = value->find("rate");
      ends && ends->type == Value::Type::List && ends->items.size() == 2) {
    const double low = requireNumber(ends->items[0], "expect.rate.0", {"", 0, 1});
    expectation = {"", Expectation::Form::Rate, low,
                   requireNumber(ends->items[1], "expect.rate.1", {"", low, 1})};
  }
  if (!expectation) refuseValue(*value, "expect", R"("made", "missed" or {"rate": [LOW, HIGH]})");
  expectation->text = "expect: " + formatJsonLine(*value);
  return expectation;
}

std::string whyUnmet(const Expectation& expectation, const Kind& kind, const Tally& tally) {
  using Form = Expectation::Form;
  const auto share = [&tally](std::uint64_t runs) {
    return static_cast<double>(runs) / static_cast<double>(tally.runs());
  };
  const std::uint64_t made = tally.made(kind);
  const bool met = expectation.form == Form::Rate
                       ? share(made) >= expectation.low && share(made + tally.invalid) <= expectation.high
                       : (expectation.form == Form::Made ? made : tally.missed(kind)) == tally.runs();
  if (met && tally.runs() > 0) return "";
  std::string reason = fmt::format("{} is not met by {}", expectation.text, describeCounts(kind, tally));
  if (expectation.form == Form::Rate && tally.invalid > 0) {
    reason += fmt::format("; with the invalid runs it could be from {:.2f}% to {:.2f}%", 100 * share(made),
                          100 * share(made + tally.invalid));
  }
  return reason;
}

}  // namespace carom
