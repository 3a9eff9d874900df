#include "api/golden.hpp"

#include <chrono>

#include "api/outputs.hpp"
#include "golden/discovery.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/text.hpp"

namespace carom {
namespace {

// `tolerance` stays null unless one is above 0.
Flags toleranceFlags(std::optional<Tolerance>& tolerance) {
  const auto flagFor = [&](const char* flag, double Tolerance::*part, const char* help) {
    return Flag{flag, "X", help, [flag, part, &tolerance](const std::string& word) {
                  const double value = parseNumber(trimmed(word)).value_or(-1);
                  if (value < 0) refuseFlag(flag, word, "a number that is not negative, like 1e-6");
                  if (value > 0 && !tolerance) tolerance = Tolerance{};
                  if (tolerance) (*tolerance).*part = value;
                }};
  };
  return {flagFor("--atol", &Tolerance::absolute,
                  "Let numbers differ by this much (default: they must be equal)"),
          flagFor("--rtol", &Tolerance::relative, "And by this fraction of the larger one")};
}

void refuseOtherVerbsFlags(const GoldenRequest& request) {
  const GoldenSettings& settings = request.settings;
  if (request.record && (settings.tolerance || !request.junit.empty()))
    throw InputError("--atol, --rtol and --junit belong to golden verify, not to record");
  if (!request.record && (settings.detail || settings.update))
    throw InputError("--detail and --update belong to golden record, not to verify");
}

Verdict judgeScenario(const std::string& path, const GoldenRequest& request, Listener& listener,
                      Outputs& outputs) {
  const auto start = std::chrono::steady_clock::now();
  const auto files = std::make_shared<FileSource>();
  Verdict verdict;
  try {
    const Plan plan(loadScenario(path, {}, files));
    for (const std::string& warning : plan.warnings) listener.warn(warning);
    verdict = (request.record ? recordGolden : verifyGolden)(
        path, plan, request.settings, [&](std::uint64_t runs) { listener.progress(runs, plan.runs()); });
  } catch (const InputError& error) {
    verdict = {path, Verdict::Status::Error, error.what()};
  }
  verdict.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  outputs.protect(*files, path);
  outputs.protect("a golden file", goldenPathOf(path));
  return verdict;
}

}  // namespace

Flags flagsOf(GoldenRequest& request) {
  const Flags own{
      {"--detail", "N", "record: keep the events and frames of the first N runs (default: as before, or 10)",
       [&request](const std::string& word) {
         request.settings.detail = wholeFlag("--detail", word, 0, kMaxRuns);
       }},
      switchFlag("--update", "record: replace golden files that differ", request.settings.update),
      fileFlag("--junit", "verify: also write the results as JUnit XML", request.junit)};
  return own + toleranceFlags(request.settings.tolerance) + flagsOf(request.settings.machine);
}

std::vector<Verdict> judgeGolden(const GoldenRequest& request, Listener& listener,
                                 const std::function<void(const Verdict&)>& heard) {
  refuseOtherVerbsFlags(request);
  const GoldenPaths found = findScenarios(request.paths);
  Outputs outputs;
  OutputFile* junit = request.junit.empty() ? nullptr : &outputs.file("--junit", request.junit);
  std::vector<Verdict> verdicts;
  for (const std::string& path : found.scenarios)
    heard(verdicts.emplace_back(judgeScenario(path, request, listener, outputs)));
  for (const std::string& path : found.orphans) {
    heard(verdicts.emplace_back(
        Verdict{path, Verdict::Status::Orphan, "this golden file has lost its scenario"}));
    outputs.protect("a golden file", path);
  }
  if (junit) junit->write(junitXml(verdicts));
  outputs.commit();
  return verdicts;
}

Flags flagsOf(DiffRequest& request) {
  const Flags own{
      {"--columns", "A,B", "Only these, which both tables must have (default: all that they share)",
       appendNames("--columns", request.settings.columns)},
      fileFlag("--scenario", "The scenario to name in the command that reruns a run",
               request.settings.scenario)};
  return toleranceFlags(request.tolerance) + own;
}

DiffResult diffFiles(const DiffRequest& request) {
  if (request.a == "-" && request.b == "-")
    throw InputError("only one of the two tables can come from stdin");
  DiffSettings settings = request.settings;
  settings.tolerance = request.tolerance.value_or(Tolerance{});
  const auto a = loadFile(request.a);
  return diffTables(*a, *loadFile(request.b), settings);
}

}  // namespace carom
