#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <memory>

#include "batch_flags.hpp"
#include "console.hpp"
#include "flags.hpp"
#include "golden/discovery.hpp"
#include "golden/golden.hpp"
#include "text/strings.hpp"
#include "tolerance_flags.hpp"

namespace carom {
namespace {

using Status = Verdict::Status;

struct GoldenOptions {
  bool record = false;
  std::vector<std::string> paths;
  GoldenSettings settings;
  std::string junit;
  bool quiet = false;
};

void refuseOtherVerbsFlags(const GoldenOptions& options) {
  const GoldenSettings& settings = options.settings;
  if (options.record && (settings.tolerance || !options.junit.empty()))
    throw InputError("--atol, --rtol and --junit belong to golden verify, not to record");
  if (!options.record && (settings.detail || settings.update))
    throw InputError("--detail and --update belong to golden record, not to verify");
}

// One scenario's error does not stop the others. The files that it reads are added to `inputs`.
Verdict judge(const std::string& path, const GoldenOptions& options, std::vector<NamedPath>& inputs) {
  const auto start = std::chrono::steady_clock::now();
  const auto files = std::make_shared<FileSource>();
  Verdict verdict;
  try {
    const Plan plan(loadScenario(path, {}, files));
    ProgressBar bar(plan.runs(), !options.quiet);
    verdict = (options.record ? recordGolden : verifyGolden)(
        path, plan, options.settings, [&bar](std::uint64_t runs) { bar.update(runs); });
  } catch (const InputError& error) {
    verdict = {path, Status::Error, error.what()};
  }
  verdict.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  for (const auto& [name, file] : files->loaded()) inputs.push_back({name, name});
  inputs.push_back({goldenPathOf(path), goldenPathOf(path)});
  return verdict;
}

void print(const Verdict& verdict, const GoldenOptions& options) {
  if (verdict.status == Status::Error) return printError(verdict.summary);
  if (verdict.status == Status::Passed && options.quiet) return;
  const char* word = verdict.status == Status::Passed   ? "ok"
                     : verdict.status == Status::Failed ? "FAILED"
                                                        : "ORPHAN";
  const bool junitHasStdout = options.junit == "-" || options.junit == "/dev/stdout";
  writeFile(junitHasStdout ? "/dev/stderr" : "-",
            fmt::format("{} {}: {}\n{}", word, verdict.path, verdict.summary, verdict.details));
}

int golden(const GoldenOptions& options) {
  refuseOtherVerbsFlags(options);
  const GoldenPaths found = findScenarios(options.paths);
  std::optional<OutputFile> junit;
  if (!options.junit.empty()) junit.emplace(options.junit);

  std::vector<Verdict> verdicts;
  std::vector<NamedPath> inputs;
  for (const std::string& path : found.scenarios)
    print(verdicts.emplace_back(judge(path, options, inputs)), options);
  for (const std::string& path : found.orphans) {
    print(verdicts.emplace_back(Verdict{path, Status::Orphan, "this golden file has lost its scenario"}),
          options);
    inputs.push_back({path, path});
  }
  if (junit) {
    checkDistinct(std::array{NamedPath{"--junit", options.junit}}, inputs);
    junit->write(junitXml(verdicts));
    junit->commit();
  }

  const auto count = [&verdicts](Status status) {
    return std::count_if(verdicts.begin(), verdicts.end(),
                         [status](const Verdict& v) { return v.status == status; });
  };
  if (!options.quiet && verdicts.size() > 1) {
    printNote(fmt::format("{}: {} ok, {} failed, {} could not be read",
                          counted(found.scenarios.size(), "scenario"), count(Status::Passed),
                          count(Status::Failed), count(Status::Error)));
  }
  return count(Status::Error) > 0 ? kRefused : count(Status::Failed) > 0 ? kDiffered : kDone;
}

}  // namespace

Command goldenCommand() {
  const auto options = std::make_shared<GoldenOptions>();
  const Take takeVerb = [options](const std::string& word) {
    if (word != "record" && word != "verify") refuseFlag("golden", word, "record or verify");
    options->record = word == "record";
  };
  Command command{"golden", "Record scenarios' results beside them, or verify that they have not changed"};
  command.arguments = {{"VERB", "What to do", Argument::Count::One, takeVerb, {"record", "verify"}},
                       {"PATH", "Scenarios, or folders to search for them", Argument::Count::OneOrMore,
                        appendTo(options->paths)}};
  command.flags = {
      {"--detail", "N", "record: keep the events and frames of the first N runs (default: as before, or 10)",
       [options](const std::string& word) {
         options->settings.detail = wholeFlag("--detail", word, 0, kMaxRuns);
       }},
      switchFlag("--update", "record: replace golden files that differ", options->settings.update),
      fileFlag("--junit", "verify: also write the results as JUnit XML", options->junit)};
  addToleranceFlags(command, options->settings.tolerance);
  addMachineFlags(command, options->settings.machine);
  command.flags.push_back(switchFlag("-q,--quiet", "Print only what is wrong", options->quiet));
  command.examples = {"carom golden record shot.json", "carom golden verify scenarios --junit golden.xml",
                      "carom golden verify shot.json --atol 1e-3", "carom golden record scenarios --update"};
  command.run = [options] { return golden(*options); };
  return command;
}

}  // namespace carom
