#include "commands/golden/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/counted.hpp"
#include "base/text/utf8.hpp"

namespace carom {
namespace {

std::string escaped(std::string_view bytes) {
  std::string xml;
  for (const char32_t code : toUtf32(bytes)) {
    // XML has no way to write most control codes, or the last two code points of the first plane.
    const bool forbidden = (code < ' ' && code != '\n' && code != '\t') || code == 0xFFFE || code == 0xFFFF;
    const std::string c = fromUtf32({&code, 1});
    xml += c == "&"    ? "&amp;"
           : c == "<"  ? "&lt;"
           : c == ">"  ? "&gt;"
           : c == "\"" ? "&quot;"
           : forbidden ? "?"
                       : c;
  }
  return xml;
}

std::string content(const Verdict& verdict) {
  using enum Verdict::Status;
  if (verdict.status == Passed)
    return verdict.details.empty() ? "" : "<system-out>" + escaped(verdict.details) + "</system-out>";
  const char* tag = verdict.status == Orphan ? "skipped" : verdict.status == Error ? "error" : "failure";
  return fmt::format("<{0} message=\"{1}\">{2}</{0}>", tag, escaped(verdict.summary),
                     escaped(verdict.details));
}

// Markdown reads nothing inside a fence of more backticks than the text has in a row: no link, tag or
// mention.
std::string fenced(std::string_view bytes, bool block) {
  std::string text = validUtf8(bytes);
  std::replace_if(
      text.begin(), text.end(), [block](unsigned char c) { return c < ' ' && !(block && c == '\n'); }, '?');
  std::string fence = block ? "```" : "`";
  while (text.find(fence) != std::string::npos) fence += fence;
  if (block) return fmt::format("{0}text\n{1}{0}\n", fence, text);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", text);
}

std::size_t countOf(std::span<const Verdict> verdicts, Verdict::Status status) {
  return std::ranges::count(verdicts, status, &Verdict::status);
}

}  // namespace

const char* statusWord(Verdict::Status status) {
  using enum Verdict::Status;
  return status == Passed ? "ok" : status == Failed ? "FAILED" : status == Error ? "ERROR" : "ORPHAN";
}

std::string countVerdicts(std::span<const Verdict> verdicts) {
  using enum Verdict::Status;
  const std::size_t orphans = countOf(verdicts, Orphan) + countOf(verdicts, FailedOrphan);
  return fmt::format("{}: {} ok, {} failed, {} could not be read{}",
                     counted(verdicts.size() - orphans, "scenario"), countOf(verdicts, Passed),
                     countOf(verdicts, Failed), countOf(verdicts, Error),
                     orphans > 0 ? "; " + counted(orphans, "orphan") : "");
}

std::string markdownReport(const std::string& headline, std::span<const Verdict> verdicts) {
  std::string page = fmt::format("## {}\n", headline);
  for (const Verdict& verdict : verdicts) {
    if (verdict.status == Verdict::Status::Passed && verdict.details.empty() && verdicts.size() > 1) continue;
    page += fmt::format("\n### {} {}\n\n{}", statusWord(verdict.status), fenced(verdict.path, false),
                        fenced(verdict.summary + "\n" + verdict.details, true));
  }
  return page;
}

std::string junitXml(std::span<const Verdict> verdicts) {
  using enum Verdict::Status;
  double seconds = 0;
  std::string cases;
  for (const Verdict& verdict : verdicts) {
    seconds += verdict.seconds;
    cases +=
        fmt::format("    <testcase classname=\"carom.golden\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
                    escaped(verdict.path), verdict.seconds, content(verdict));
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"carom golden verify\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" "
      "time=\"{:.3f}\">\n{}  </testsuite>\n</testsuites>\n",
      verdicts.size(), countOf(verdicts, Failed) + countOf(verdicts, FailedOrphan), countOf(verdicts, Error),
      countOf(verdicts, Orphan), seconds, cases);
}

}  // namespace carom
