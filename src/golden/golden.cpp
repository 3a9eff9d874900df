#include "golden/golden.hpp"

#include <fmt/core.h>

#include "golden/discovery.hpp"
#include "golden/golden_check.hpp"
#include "golden/golden_rows.hpp"
#include "support/error.hpp"
#include "tables/output_file.hpp"
#include "text/strings.hpp"
#include "text/text.hpp"

namespace carom {
namespace {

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

  bool isSameAndEnded() { return same_ && next().empty() && same_; }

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

std::uint64_t detailFor(const std::string& golden, const GoldenSettings& settings) {
  if (settings.detail || !fileExists(golden)) return settings.detail.value_or(kDefaultDetail);
  try {
    return GoldenReader(golden).header().detail;
  } catch (const InputError&) {
    if (!settings.update) throw;
    return kDefaultDetail;
  }
}

Verdict refuseToReplace(const std::string& path, const Plan& plan, const GoldenSettings& settings,
                        const GoldenProgress& progress) {
  const Verdict verified = verifyGolden(path, plan, settings, progress);
  const bool sameResults = verified.status == Verdict::Status::Passed;
  return {
      path, Verdict::Status::Failed, goldenPathOf(path) + " differs, and is kept; --update replaces it",
      (sameResults ? "  its results still match; only the detail, columns or versions have changed\n" : "") +
          verified.details};
}

}  // namespace

Verdict recordGolden(const std::string& path, const Plan& plan, const GoldenSettings& settings,
                     const GoldenProgress& progress) {
  const std::string golden = goldenPathOf(path);
  std::vector<NamedPath> inputs;
  for (const auto& [name, file] : plan.scenario.files->loaded()) inputs.push_back({name, name});
  checkDistinct(std::array{NamedPath{"the golden file", golden}}, inputs);

  const bool existed = fileExists(golden);
  const std::uint64_t detail = detailFor(golden, settings);
  OldFile old(golden);
  std::optional<OutputFile> file;
  if (!existed || settings.update) file.emplace(golden);
  const TakeLines take = [&](std::string_view lines, std::uint64_t runs) {
    if (file) file->write(lines);
    old.take(lines);
    progress(runs);
  };
  take(headerLines(goldenHeader(plan, detail)), 0);
  simulateGoldenRows(plan, settings.machine, detail, take);
  take(endLine(plan.runs()), plan.runs());

  const std::string runs = counted(plan.runs(), "run");
  if (old.isSameAndEnded())
    return {path, Verdict::Status::Passed, fmt::format("{}, unchanged in {}", runs, golden)};
  if (!file) return refuseToReplace(path, plan, settings, progress);
  file->commit();
  return {path, Verdict::Status::Passed,
          fmt::format("{}, {} in {}", runs, existed ? "updated" : "recorded", golden)};
}

Verdict verifyGolden(const std::string& path, const Plan& plan, const GoldenSettings& settings,
                     const GoldenProgress& progress) {
  const std::string golden = goldenPathOf(path);
  if (!fileExists(golden))
    return {path, Verdict::Status::Failed,
            fmt::format("its golden file {} is missing; carom golden record writes it", golden)};
  GoldenReader recorded(golden);
  const std::uint64_t detail = recorded.header().detail;
  GoldenCheck check(recorded, golden, goldenHeader(plan, detail), settings.tolerance);
  simulateGoldenRows(plan, settings.machine, detail, [&](std::string_view lines, std::uint64_t runs) {
    check.take(lines);
    progress(runs);
  });
  return check.finish(path);
}

}  // namespace carom
