#include "golden/golden_reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/text.hpp"

namespace carom {

GoldenReader::GoldenReader(const std::string& path) : lines_(path) {
  readVersions();
  header_.kind = headerValue("kind");
  const auto detail = parseUnsigned(headerValue("detail"));
  if (!detail) failDamaged("expected a number of runs");
  header_.detail = *detail;
  for (std::size_t table = 0; table < kGoldenTables; ++table)
    header_.columns[table] = headerValue(kTableNames[table]);
  place_ = {};
  readRow();
}

// These two lines have no check: any release must be able to read the first, and the second decides nothing.
void GoldenReader::readVersions() {
  std::string_view line = requireLine();
  const std::string found = excerpt(line);
  const auto format = takeWord(line) == kGoldenMagic ? parseInteger(takeWord(line)) : std::nullopt;
  if (format && *format > kGoldenFormat) {
    failAt(lines_.label(), lines_.number(),
           fmt::format("this golden file has format {}, which is newer than this carom's {}; upgrade carom",
                       *format, kGoldenFormat));
  }
  if (format != kGoldenFormat || !line.empty())
    failDamaged(fmt::format("expected \"{} {}\", but found {}", kGoldenMagic, kGoldenFormat, found));

  line = requireLine();
  const bool named = takeWord(line) == "engine";
  header_.engine = takeWord(line);
  const auto revision = takeWord(line) == "revision" ? parseInteger(trimmed(line)) : std::nullopt;
  if (!named || !revision) failDamaged("expected \"engine NAME revision NUMBER\"");
  header_.revision = *revision;
}

std::string_view GoldenReader::headerValue(std::string_view key) {
  std::string_view line = requireLine();
  checkSeal(line);
  ++place_.index;
  line.remove_suffix(kCheckSize);
  if (takeWord(line) != key) failDamaged(fmt::format("expected the line \"{}\"", key));
  return trimmed(line);
}

void GoldenReader::next() {
  place_ = row_.table == kOutcomes ? LinePlace{place_.run + 1} : LinePlace{place_.run, place_.index + 1};
  readRow();
}

void GoldenReader::readRow() {
  const std::string_view line = requireLine();
  checkSeal(line);
  if (parseRow(line, row_)) return;
  if (std::string(line) + '\n' != endLine(place_.run))
    failDamaged("expected an event, a frame, an outcome or the end");
  if (nextLine()) failDamaged("text follows the end line");
  atEnd_ = true;
}

bool GoldenReader::nextLine() {
  while (lines_.next()) {
    if (!trimmed(lines_.text()).empty()) return true;
  }
  return false;
}

std::string_view GoldenReader::requireLine() {
  if (!nextLine()) failDamaged("it is truncated here, before its end line");
  return trimmed(lines_.text());
}

void GoldenReader::checkSeal(std::string_view line) const {
  if (isSealed(line, place_)) return;
  if (line.starts_with("<<<<<<<")) failDamaged("it holds a merge conflict");
  failDamaged("this line fails its check, so it was edited or truncated, or a line above it was lost");
}

void GoldenReader::failDamaged(std::string_view problem) const {
  failAt(
      lines_.label(), std::max(lines_.number(), 1LL),
      fmt::format("the golden file is damaged: {}. Restore it, or record it again with --update", problem));
}

}  // namespace carom
