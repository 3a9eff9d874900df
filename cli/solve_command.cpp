#include <fmt/core.h>
#include <unistd.h>

#include <memory>
#include <optional>

#include "batch_flags.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "scenario/values.hpp"
#include "solve/answers.hpp"
#include "solve/best.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

struct SolveOptions {
  std::string scenario;
  std::vector<Change> froms;  // for each --for, its path and first value
  std::vector<Value> tos;
  solve::Question question;
  std::string output = "-";
  TableLayout layout;
  BatchOptions batch;
};

void addRange(SolveOptions& options, const std::string& word) {
  static constexpr std::string_view kForm = "PATH=FROM:TO with FROM less than TO, such as shot.speed=6:9";
  const auto [path, text] = splitFlag("--for", word, '=', kForm);
  const std::vector<std::string_view> ends = splitText(text, ':');
  if (ends.size() == 3) refuseFlag("--for", word, "PATH=FROM:TO; --steps says how many values are scanned");
  const std::optional<double> from = parseNumber(trimmed(ends.front()));
  const std::optional<double> to = parseNumber(trimmed(ends.back()));
  if (ends.size() != 2 || !from || !to || *from >= *to) refuseFlag("--for", word, kForm);
  const auto source = std::make_shared<const std::string>("--for");
  options.froms.push_back({path, placed(numberValue(*from), source, 0)});
  options.tos.push_back(placed(numberValue(*to), source, 0));
}

void checkRangeCount(const SolveOptions& options) {
  const std::size_t count = options.froms.size();
  if (count == 0) throw InputError("solve needs --for PATH=FROM:TO, such as --for shot.speed=6:9");
  if (count > 1 && !options.question.best) {
    throw InputError(fmt::format(
        "--for: found {} ranges, but intervals are of one value; add --best, or --sweep the others", count));
  }
  if (count > solve::kMostRanges)
    throw InputError(
        fmt::format("--for: found {} ranges; --best takes at most {}", count, solve::kMostRanges));
}

solve::Question questionOf(const SolveOptions& options, const Plan& plan) {
  solve::Question question = options.question;
  for (std::size_t i = 0; i < options.froms.size(); ++i) {
    const Variable& free = plan.axes.back().variables[i];
    if (!question.best && free.path.starts_with("noise."))
      refuse(options.tos[i], free.path, "has no effect, since intervals are found without noise");
    const bool whole = free.info.type == PathType::Whole;
    const double to = requireNumber(options.tos[i], free.path, free.info.quantity, whole);
    question.ranges.emplace_back(free.path, free.number(0), to, whole);
  }
  return question;
}

void printTotals(const Plan& plan, const solve::Question& question, const solve::AnswerTotals& totals) {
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
  printNote(line);
  if (totals.invalid > 0) {
    printNote(
        fmt::format("noise made {} invalid, which the rates leave out; `carom run` with the answer says why",
                    counted(totals.invalid, "sample")));
  }
}

solve::AnswerTotals answer(const Plan& plan, const solve::Question& question, const SolveOptions& options) {
  checkOutputIsNoInput(plan, options.output);
  TableLayout layout = options.layout;
  layout.format = tableFormatOf(options.output, layout.format);
  // A bar would be torn up by the rows of a lookup table scrolling past it.
  const bool rowsOnScreen = isatty(STDOUT_FILENO) && options.output == "-" && plan.combinations > 1;
  std::optional<ProgressBar> bar;
  return solve::writeAnswers(plan, options.batch.machine, selectRuns(options.batch.runs, plan.runs()),
                             question, options.output, layout, [&](std::uint64_t done, std::uint64_t total) {
                               if (!bar) bar.emplace(total, !options.batch.quiet && !rowsOnScreen);
                               bar->update(done);
                             });
}

int run(const SolveOptions& options) {
  checkRangeCount(options);
  const Plan plan(loadScenario(options.scenario, options.batch.changes), options.froms);
  const solve::Question question = questionOf(options, plan);
  printNotes(plan, options.batch);
  const solve::AnswerTotals totals = answer(plan, question, options);
  if (!options.batch.quiet) printTotals(plan, question, totals);
  return totals.answers > 0 ? kDone : kDiffered;
}

std::vector<Flag> ownFlags(SolveOptions& options) {
  return {
      {"--for", "PATH=FROM:TO", "The value to solve for, and its range; up to four with --best",
       [&options](const std::string& word) { addRange(options, word); }},
      switchFlag("--best", "Find the highest make rate under noise, or with none the widest margins",
                 options.question.best),
      {"--steps", "N", "How many values to scan (default: 2000); --best scans a multiple of it",
       [&options](const std::string& word) {
         options.question.steps = wholeFlag("--steps", word, 2, solve::kMostSteps);
       }},
      fileFlag("-o,--output", "The table of answers (default: stdout)", options.output),
      formatFlag(options.layout.format),
      switchFlag("--no-header", "Leave out the first line of CSV", options.layout.header, false),
      digitsFlag(options.layout.digits),
  };
}

}  // namespace

Command solveCommand() {
  const auto options = std::make_shared<SolveOptions>();
  Command command{"solve", "Find the values that make the shot"};
  command.arguments = {
      {"SCENARIO", "A JSON file, or - for stdin", Argument::Count::One, storeIn(options->scenario)}};
  command.flags = ownFlags(*options);
  addBatchFlags(command, options->batch);
  command.examples = {
      "carom solve shot.json --for shot.speed=6:9",
      "carom solve shot.json --best --for shot.speed=6:9 --for shot.elevation_deg=35:65",
      "carom solve shot.json --best --for shot.speed=4:12 --sweep shot.position.0=2:7:0.5 -o table.csv",
  };
  command.run = [options] { return run(*options); };
  return command;
}

}  // namespace carom
