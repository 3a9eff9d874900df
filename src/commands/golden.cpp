// carom golden: recording each scenario's golden file, and verifying it.

#include <fmt/core.h>

#include <chrono>

#include "base/text/strings.hpp"
#include "commands/commands.hpp"
#include "commands/golden/discovery.hpp"
#include "commands/golden/golden_check.hpp"
#include "commands/golden/golden_rows.hpp"

namespace carom {
namespace {

// By default a file keeps the detail of so many runs, or of fewer if their rows outgrow these bytes.
constexpr std::uint64_t kDefaultDetail = 10;
constexpr std::size_t kMostDetailBytes = 100'000;

// Whether an old file has the very lines that are being recorded, however its line ends were stored.
class OldFile {
 public:
  explicit OldFile(const std::string& path) {
    try {
      lines_.emplace(path);
    } catch (const InputError&) {
      same_ = false;
    }
  }

  void take(std::string_view text) {
    for (Lines lines(text); same_ && lines.next();) same_ = next() == lines.text();
  }

  // It closes the file, which Windows cannot replace while it is open.
  bool isSameAndEnded() {
    const bool ended = same_ && next().empty();
    lines_.reset();
    return ended && same_;
  }

 private:
  std::string_view next() {
    try {
      while (lines_ && lines_->next()) {
        if (const std::string_view line = trimmed(lines_->text()); !line.empty()) return line;
      }
    } catch (const InputError&) {
      same_ = false;
    }
    return {};
  }

  std::optional<LineStream> lines_;
  bool same_ = true;
};

std::optional<std::uint64_t> detailFor(const std::string& golden, const GoldenRequest& request) {
  if (request.detail || !fileExists(golden)) return request.detail;
  try {
    return GoldenReader(golden).header().detail;
  } catch (const InputError&) {
    return {};
  }
}

// Holds the first runs back until it is known how many of them fit, since the header must say so.
class DetailCap {
 public:
  DetailCap(const Plan& plan, std::optional<std::uint64_t> detail,
            std::function<void(std::string_view)> write)
      : plan_(plan), write_(std::move(write)) {
    if (detail) open(*detail);
    if (detail) run_ = kDefaultDetail;
  }

  void take(std::string_view text) {
    for (GoldenRow row; run_ < kDefaultDetail && !text.empty();) {
      const std::string_view line = text.substr(0, text.find('\n') + 1);
      text.remove_prefix(line.size());
      parseRow(line.substr(0, line.size() - 1), row);
      if (!opened_) ownRows_ += line;
      if (!opened_ && held_.size() + ownRows_.size() > kMostDetailBytes) open(run_);
      if (row.table != kOutcomes) continue;
      if (opened_) {
        std::string alone(line.substr(0, line.size() - kCheckSize - 1));
        LinePlace place{run_};
        sealLine(alone, 0, place);
        write_(alone);
      }
      held_ += std::exchange(ownRows_, "");
      if (++run_ == std::min(kDefaultDetail, plan_.runs()) && !opened_) open(kDefaultDetail);
    }
    write_(text);
  }

 private:
  void open(std::uint64_t detail) {
    opened_ = true;
    write_(headerLines(goldenHeader(plan_, detail)) + held_);
  }

  const Plan& plan_;
  std::function<void(std::string_view)> write_;
  bool opened_ = false;
  std::uint64_t run_ = 0;
  std::string held_;
  std::string ownRows_;  // of that run
};

// Empty if the scenario expects nothing, or gets it.
std::string brokenExpectation(const std::optional<Expectation>& expectation, const Plan& plan,
                              const Tally& tally) {
  const std::string reason = expectation ? whyUnmet(*expectation, plan.kind(), tally) : "";
  return reason.empty() ? "" : "  " + reason + "\n";
}

Verdict verifyGolden(const std::string& path, const Plan& plan, const GoldenRequest& request,
                     Listener& listener) {
  const std::optional<Expectation> expectation = readExpectation(plan.scenario);
  const std::string golden = goldenPathOf(path);
  if (!fileExists(golden))
    return {path, Verdict::Status::Failed,
            fmt::format("its golden file {} is missing; carom golden record writes it", golden)};
  GoldenReader recorded(golden);
  const std::uint64_t detail = recorded.header().detail;
  GoldenCheck check(recorded, goldenHeader(plan, detail), request.tolerance);
  const Tally tally =
      simulateGoldenRows(plan, request.machine, detail, [&](std::string_view lines, std::uint64_t runs) {
        check.take(lines);
        listener.progress(runs, plan.runs());
      });
  Verdict verdict = check.finish(path);
  const std::string broken = brokenExpectation(expectation, plan, tally);
  if (broken.empty() && verdict.status == Verdict::Status::Failed)
    verdict.details += fmt::format("  accept:  carom golden record --update {}\n", shellWord(path));
  if (broken.empty()) return verdict;
  const std::string also = verdict.status == Verdict::Status::Passed ? "" : verdict.summary + ", and ";
  return {path, Verdict::Status::Failed, also + "does not give what it expects", verdict.details + broken};
}

// Without --update an old file stays, whatever its format.
Verdict keepGolden(const std::string& path, const Plan& plan, const GoldenRequest& request,
                   Listener& listener) {
  const std::string golden = goldenPathOf(path);
  const std::uint64_t detail = GoldenReader(golden).header().detail;
  Verdict verdict = verifyGolden(path, plan, request, listener);
  if (verdict.status == Verdict::Status::Passed && request.detail.value_or(detail) != detail) {
    verdict.status = Verdict::Status::Failed;
    verdict.summary = kDiffersFromGolden;
    verdict.details += "  its results still match; only the detail has changed\n";
  }
  if (verdict.status == Verdict::Status::Passed) verdict.summary += ", unchanged in " + golden;
  if (verdict.summary == kDiffersFromGolden)
    verdict.summary = golden + " differs, and is kept; --update replaces it";
  return verdict;
}

Verdict recordGolden(const std::string& path, const Plan& plan, const GoldenRequest& request,
                     Listener& listener) {
  const std::string golden = goldenPathOf(path);
  Outputs outputs;
  outputs.protect(plan);
  outputs.claim("the golden file", golden);
  const bool existed = fileExists(golden);
  if (existed && !request.update) return keepGolden(path, plan, request, listener);

  const std::optional<Expectation> expectation = readExpectation(plan.scenario);
  const std::optional<std::uint64_t> detail = detailFor(golden, request);
  OldFile old(golden);
  OutputFile file(golden);
  const auto write = [&](std::string_view lines) {
    file.write(lines);
    old.take(lines);
  };
  DetailCap cap(plan, detail, write);
  const auto take = [&](std::string_view lines, std::uint64_t runs) {
    cap.take(lines);
    listener.progress(runs, plan.runs());
  };
  const Tally tally = simulateGoldenRows(plan, request.machine, detail.value_or(kDefaultDetail), take);
  write(endLine(plan.runs()));
  if (const std::string broken = brokenExpectation(expectation, plan, tally); !broken.empty())
    return {path, Verdict::Status::Failed, "does not give what it expects, so it is not recorded", broken};

  const bool same = old.isSameAndEnded();
  if (!same) file.commit();
  const char* fate = same ? "unchanged" : existed ? "updated" : "recorded";
  return {path, Verdict::Status::Passed,
          fmt::format("{}, {} in {}", counted(plan.runs(), "run"), fate, golden)};
}

Verdict judgeScenario(const std::string& path, const GoldenRequest& request, Listener& listener,
                      Outputs& outputs) {
  const auto start = std::chrono::steady_clock::now();
  const auto files = std::make_shared<FileSource>();
  Verdict verdict;
  try {
    const Plan plan(loadScenario(path, {}, files));
    for (const std::string& warning : plan.warnings) listener.warn(warning);
    verdict = (request.record ? recordGolden : verifyGolden)(path, plan, request, listener);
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
      countFlag("--detail",
                "record: keep the events and frames of the first N runs (default: as before, or up to 10 in "
                "100 kB)",
                request.detail, 0, kMaxRuns),
      switchFlag("--update", "record: replace golden files that differ", request.update),
      fileFlag("--junit", "verify: also write the results as JUnit XML", request.junit),
      reportFlag(request.report),
      switchFlag("--strict", "verify: fail if a golden file has lost its scenario", request.strict)};
  return own + toleranceFlags(request.tolerance) + flagsOf(request.machine) +
         controllerFlags(request.machine);
}

std::vector<Verdict> judgeGolden(const GoldenRequest& request, Listener& listener,
                                 const std::function<void(const Verdict&)>& heard) {
  if (request.record && (!request.tolerance.isExact() || !request.junit.empty() || request.strict))
    throw InputError("--atol, --rtol, --junit and --strict belong to golden verify, not to record");
  if (!request.record && (request.detail || request.update))
    throw InputError("--detail and --update belong to golden record, not to verify");
  const GoldenPaths found = findScenarios(request.paths);
  Outputs outputs;
  OutputFile* junit = request.junit.empty() ? nullptr : &outputs.file("--junit", request.junit);
  OutputFile* report = request.report.empty() ? nullptr : &outputs.file("--report", request.report);
  const Verdict::Status orphan = request.strict ? Verdict::Status::FailedOrphan : Verdict::Status::Orphan;
  std::vector<Verdict> verdicts;
  for (const std::string& path : found.scenarios)
    heard(verdicts.emplace_back(judgeScenario(path, request, listener, outputs)));
  for (const std::string& path : found.orphans) {
    heard(verdicts.emplace_back(Verdict{path, orphan, "this golden file has lost its scenario"}));
    outputs.protect("a golden file", path);
  }
  if (junit) junit->write(junitXml(verdicts));
  if (report) report->write(markdownReport("carom golden, " + countVerdicts(verdicts), verdicts));
  outputs.commit();
  return verdicts;
}

}  // namespace carom
