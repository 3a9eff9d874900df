#include "api/solve.hpp"

#include <fmt/core.h>

#include <optional>

#include "scenario/values.hpp"
#include "solve/best.hpp"
#include "support/counted.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace carom {
namespace {

void addRange(SolveRequest& request, const std::string& word) {
  static constexpr std::string_view kForm = "PATH=FROM:TO with FROM less than TO, such as shot.speed=6:9";
  const auto [path, text] = splitFlag("--for", word, '=', kForm);
  const std::vector<std::string_view> ends = splitText(text, ':');
  if (ends.size() == 3) refuseFlag("--for", word, "PATH=FROM:TO; --steps says how many values are scanned");
  const std::optional<double> from = parseNumber(trimmed(ends.front()));
  const std::optional<double> to = parseNumber(trimmed(ends.back()));
  if (ends.size() != 2 || !(from || isMeasure(ends.front())) || !(to || isMeasure(ends.back())) ||
      (from && to && *from >= *to))
    refuseFlag("--for", word, kForm);
  const auto source = std::make_shared<const std::string>("--for");
  request.froms.push_back({path, jsonOrText(ends.front(), source)});
  request.tos.push_back(jsonOrText(ends.back(), source));
}

void checkRangeCount(const SolveRequest& request) {
  const std::size_t count = request.froms.size();
  if (count == 0) throw InputError("solve needs --for PATH=FROM:TO, such as --for shot.speed=6:9");
  if (count > 1 && !request.question.best) {
    throw InputError(fmt::format(
        "--for: found {} ranges, but intervals are of one value; add --best, or --sweep the others", count));
  }
  if (count > solve::kMostRanges)
    throw InputError(
        fmt::format("--for: found {} ranges; --best takes at most {}", count, solve::kMostRanges));
}

solve::Question questionOf(const SolveRequest& request, const Plan& plan) {
  solve::Question question = request.question;
  for (std::size_t i = 0; i < request.froms.size(); ++i) {
    const Variable& free = plan.axes.back().variables[i];
    if (!question.best && free.path.starts_with("noise."))
      refuse(request.tos[i], free.path, "has no effect, since intervals are found without noise");
    const bool whole = free.info.type == PathType::Whole;
    const double to = requireNumber(request.tos[i], free.path, free.info.quantity, whole);
    if (to <= free.numbers[0]) refuseValue(request.tos[i], free.path, "an end above the start of the range");
    question.ranges.emplace_back(free.path, free.number(0), to, whole);
  }
  return question;
}

void tellAnswers(const Plan& plan, const solve::Question& question, const solve::AnswerTotals& totals,
                 Listener& listener) {
  std::string line =
      totals.answers == 0 ? "nothing made" : counted(totals.answers, question.best ? "answer" : "interval");
  if (totals.combinations > 1 && totals.answers > 0)
    line += fmt::format(" for {} of {} combinations", totals.answered, totals.combinations);
  line += " in " + counted(totals.runs, "run");
  if (totals.answers == 0) {
    line += "; try other ranges, or more --steps";
  } else if (question.best && plan.noise.empty()) {
    line += "; with no noise, the best is the middle of the widest made region";
  } else if (question.best) {
    line += fmt::format("; each rate is from {} fresh samples", solve::reportSamples(plan.samples));
  }
  listener.note(line);
  if (totals.invalid > 0) {
    listener.note(
        fmt::format("noise made {} invalid, which the rates leave out; `carom run` with the answer says why",
                    counted(totals.invalid, "sample")));
  }
}

}  // namespace

Flags flagsOf(SolveRequest& request) {
  const Flags own{
      {"--for", "PATH=FROM:TO", "The value to solve for, and its range; up to four with --best",
       [&request](const std::string& word) { addRange(request, word); }},
      switchFlag("--best", "Find the highest make rate under noise, or with none the widest margins",
                 request.question.best),
      {"--steps", "N", "How many values to scan (default: 2000); --best scans a multiple of it",
       [&request](const std::string& word) {
         request.question.steps = wholeFlag("--steps", word, 2, solve::kMostSteps);
       }},
      fileFlag("-o,--output", "The table of answers (default: stdout)", request.output.path),
  };
  return own + styleFlags(request.style) + flagsOf(request.batch);
}

solve::AnswerTotals solveBatch(const SolveRequest& request, Listener& listener) {
  checkRangeCount(request);
  const Plan plan = planOf(request.batch, listener, request.froms);
  const solve::Question question = questionOf(request, plan);
  Outputs outputs;
  outputs.protect(plan);
  const solve::AnswerTotals totals = solve::writeAnswers(
      plan, request.batch.machine, selectRuns(request.batch.runs, plan.runs()), question,
      *outputs.table("-o", request.output, request.style),
      [&listener](std::uint64_t done, std::uint64_t total) { listener.progress(done, total); });
  outputs.commit();
  tellAnswers(plan, question, totals, listener);
  return totals;
}

}  // namespace carom
