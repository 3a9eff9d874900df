// carom diff: two tables, or two golden files, held against each other.

#include <array>

#include "base/text/byte_source.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "commands/commands.hpp"
#include "commands/golden/golden_check.hpp"

namespace carom {
namespace {

double secondsFlag(std::string_view flag, const std::string& word) {
  std::optional<double> seconds = parseNumber(trimmed(word));
  if (!seconds) seconds = parseMeasure(word, "s");
  if (!seconds) refuseFlag(flag, word, "a time in seconds");
  return *seconds;
}

double toleranceFlag(const char* flag, const std::string& word) {
  const double value = parseNumber(trimmed(word)).value_or(-1);
  if (value < 0) refuseFlag(flag, word, "a number that is not negative, like 1e-6");
  return value;
}

// git gives the null device for the side on which a file does not exist.
bool isNoFile(const InputFile& file) {
  return file.label() == "/dev/null" || (file.label() == "nul" && file.bytes().empty());
}

DiffResult diffGoldenFiles(const InputFile& a, const InputFile& b, const DiffRequest& request) {
  const DiffSettings& settings = request.settings;
  if (isNoFile(a)) return {false, "the golden file is new\n"};
  if (isNoFile(b)) return {false, "the golden file is gone\n"};
  for (const InputFile* file : {&a, &b}) {
    if (!isGoldenFile(*file)) failAt(file->label(), 0, "is not a golden file, as the other one is");
  }
  if (!settings.columns.empty() || !settings.renamings.empty() || settings.up != UpAxis::Z ||
      !settings.align.empty() || settings.start || settings.until || request.pairs.wanted())
    throw InputError(
        "--columns, --map, --up, --align, --start, --until and --pairs are for tables, not for golden files");
  const Verdict verdict = diffGolden(a, b, settings.tolerance, settings.scenario);
  const bool same = verdict.status == Verdict::Status::Passed;
  const std::string heading = same ? "the golden files match: " + verdict.summary : "the golden files differ";
  return {same, heading + "\n" + verdict.details};
}

// A large table is read as it is compared.
struct DiffedFile {
  explicit DiffedFile(std::string name) : path(std::move(name)) {
    std::string start;
    if (isLargeFile(path)) ByteSource(path).append(start, 64);
    if (start.empty() || isGoldenFile({path, start})) load();
  }

  const InputFile& load() { return *(whole = whole ? whole : loadFile(path)); }
  TableReader& read() { return whole ? table.emplace(*whole) : table.emplace(path); }
  std::string label() const { return whole ? whole->label() : path; }

  std::string path;
  std::shared_ptr<const InputFile> whole;
  std::optional<TableReader> table;
};

}  // namespace

Flags toleranceFlags(Tolerance& tolerance) {
  const Take takeAbsolute = [&tolerance](const std::string& word) {
    if (word.find('=') == std::string::npos) {
      tolerance.absolute = toleranceFlag("--atol", word);
      return;
    }
    const auto [column, value] = splitFlag("--atol", word, '=', "X or COLUMN=X");
    tolerance.byColumn[lowered(column)] = toleranceFlag("--atol", value);
  };
  return {{"--atol", "[COLUMN=]X",
           "Let numbers, or one column's, differ by this much: in the first table's unit if both headers "
           "name one, and otherwise in carom's own, such as m (default: they must be equal)",
           takeAbsolute},
          {"--rtol", "X", "And by this fraction of the larger one",
           [&tolerance](const std::string& word) { tolerance.relative = toleranceFlag("--rtol", word); }}};
}

Flag reportFlag(std::string& path) {
  return fileFlag("--report", "Also write the report as Markdown, for a pull request", path);
}

Flags flagsOf(DiffRequest& request) {
  DiffSettings& settings = request.settings;
  const Flags own{
      {"--columns", "A,B", "Only these, which both tables must have (default: all that they share)",
       appendNames("--columns", settings.columns)},
      {"--map", "NAME=COLUMN", "Take this column of the second table for NAME; a - before it flips its sign",
       [&settings](const std::string& word) {
         const auto [name, column] = splitFlag("--map", word, '=', "NAME=COLUMN, such as x=posX");
         settings.renamings.push_back({name, column});
       }},
      upFlag("Then turn the second table from these axes; y-left is left-handed, like Unity's", settings.up),
      {"--align", "COLUMN", "Interpolate the first table at the second's times, which are in this column",
       [&settings](const std::string& word) {
         if (trimmed(word).empty()) refuseFlag("--align", word, "the name of a column, such as t");
         settings.align = trimmed(word);
       }},
      {"--start", "T|first", "With --align, the second table's time at the release, or its first time",
       [&settings](const std::string& word) {
         settings.start = equalIgnoringCase(word, "first") ? kAbsent : secondsFlag("--start", word);
       }},
      {"--until", "T", "Leave out the rows after this time",
       [&settings](const std::string& word) { settings.until = secondsFlag("--until", word); }},
      reportFlag(request.report),
      fileFlag("--pairs", "Also write each two numbers that are compared, as a table", request.pairs.path),
      fileFlag("--scenario", "The scenario to name in the command that reruns a run", settings.scenario)};
  return toleranceFlags(settings.tolerance) + own;
}

DiffResult diffFiles(const DiffRequest& request) {
  if (request.a == "-" && request.b == "-")
    throw InputError("only one of the two tables can come from stdin");
  Outputs outputs;
  outputs.protect("the first file", request.a);
  outputs.protect("the second file", request.b);
  OutputFile* report = request.report.empty() ? nullptr : &outputs.file("--report", request.report);
  DiffSettings settings = request.settings;
  settings.pairs = outputs.table("--pairs", request.pairs, {});
  DiffedFile a(request.a);
  DiffedFile b(request.b);
  const bool golden = (a.whole && isGoldenFile(*a.whole)) || (b.whole && isGoldenFile(*b.whole));
  DiffResult result =
      golden ? diffGoldenFiles(a.load(), b.load(), request) : diffTables(a.read(), b.read(), settings);
  if (report) {
    const Verdict verdict{b.label(), result.same ? Verdict::Status::Passed : Verdict::Status::Failed,
                          "held against " + a.label(), result.report};
    report->write(markdownReport("carom diff", std::array{verdict}));
  }
  outputs.commit();
  return result;
}

}  // namespace carom
