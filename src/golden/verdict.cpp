#include "golden/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/encoding.hpp"

namespace carom {
namespace {

std::string escaped(std::string_view bytes) {
  std::string text;
  Decoder("", "").append(text, bytes);
  std::string xml;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view c = rest.substr(0, utf8Length(rest));
    rest.remove_prefix(c.size());
    // XML has no way to write most control codes, or the last two code points of the first plane.
    const bool forbidden = (c < " " && c != "\n" && c != "\t") || c == "\xEF\xBF\xBE" || c == "\xEF\xBF\xBF";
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
  const char* tag = verdict.status == Failed ? "failure" : verdict.status == Error ? "error" : "skipped";
  return fmt::format("<{0} message=\"{1}\">{2}</{0}>", tag, escaped(verdict.summary),
                     escaped(verdict.details));
}

}  // namespace

std::string junitXml(std::span<const Verdict> verdicts) {
  const auto count = [verdicts](Verdict::Status status) {
    return std::count_if(verdicts.begin(), verdicts.end(),
                         [status](const Verdict& v) { return v.status == status; });
  };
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
      verdicts.size(), count(Verdict::Status::Failed), count(Verdict::Status::Error),
      count(Verdict::Status::Orphan), seconds, cases);
}

}  // namespace carom
