#include "commands/golden/golden_format.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"

namespace carom {
namespace {

constexpr std::size_t kDigestSize = 13;  // a space and 12 hex digits

template <std::size_t Size>
std::array<char, Size> hexWord(std::uint64_t value) {
  std::array<char, Size> word{' '};
  for (std::size_t i = Size - 1; i > 0; --i, value >>= 4) word[i] = "0123456789abcdef"[value & 15];
  return word;
}

std::array<char, kCheckSize> checkOf(std::string_view content, const LinePlace& place) {
  const std::uint64_t seed = place.run * 0x9E3779B97F4A7C15 + place.index;
  return hexWord<kCheckSize>(XXH3_64bits_withSeed(content.data(), content.size(), seed));
}

void appendSealed(std::string& text, std::string_view content, LinePlace& place) {
  const std::size_t start = text.size();
  text += content;
  sealLine(text, start, place);
}

}  // namespace

void sealLine(std::string& text, std::size_t start, LinePlace& place) {
  const auto check = checkOf(std::string_view(text).substr(start), place);
  text.append(check.data(), check.size()) += '\n';
  ++place.index;
}

LinePlace placeAfterInput(std::string_view name) {
  return {LinePlace::kHeader, XXH3_64bits(name.data(), name.size())};
}

bool isSealed(std::string_view line, const LinePlace& place) {
  if (line.size() < kCheckSize) return false;
  const auto check = checkOf(line.substr(0, line.size() - kCheckSize), place);
  return line.ends_with(std::string_view(check.data(), check.size()));
}

void appendOnOneLine(std::string& text, std::string_view row) {
  if (row.ends_with('\n')) row.remove_suffix(1);
  // A line end only ever stands inside quotes.
  if (row.find('"') == row.npos && row.find('\\') == row.npos) {
    text += row;
    return;
  }
  for (const char& c : row)
    text += c == '\n' ? "\\n" : c == '\r' ? "\\r" : c == '\\' ? "\\\\" : std::string_view(&c, 1);
}

void appendDigests(std::string& text, const Digests& digests) {
  for (const std::uint64_t digest : digests) text.append(hexWord<kDigestSize>(digest).data(), kDigestSize);
}

std::string headerLines(const GoldenHeader& header) {
  std::string text = fmt::format("{} {}\nengine {} revision {}\n", kGoldenMagic, kGoldenFormat, header.engine,
                                 header.revision);
  LinePlace place{LinePlace::kHeader};
  appendSealed(text, "kind " + header.kind, place);
  appendSealed(text, fmt::format("detail {}", header.detail), place);
  for (const auto& [name, input] : header.inputs.value_or(GoldenInputs())) {
    appendSealed(text, fmt::format("{} {} = {}", kInputTags[input.origin], name, input.value), place);
    place = placeAfterInput(name);
  }
  for (std::size_t table = 0; table < kGoldenTables; ++table)
    appendSealed(text, fmt::format("{} {}", kTableNames[table], header.columns[table]), place);
  return text;
}

std::string endLine(std::uint64_t runs) {
  std::string text;
  LinePlace place{runs};
  appendSealed(text, fmt::format("end {}", runs), place);
  return text;
}

bool parseRow(std::string_view line, GoldenRow& row) {
  line.remove_suffix(kCheckSize);
  const std::size_t space = line.find(' ');
  for (const GoldenTable table : {kOutcomes, kFrames, kEvents}) {
    if (space == line.npos || line.substr(0, space) != kRowTags[table]) continue;
    row = {table, line.substr(space + 1)};
    if (table != kOutcomes) return true;
    if (row.cells.size() < 2 * kDigestSize) return false;
    const std::string_view digests = row.cells.substr(row.cells.size() - 2 * kDigestSize);
    row.cells.remove_suffix(digests.size());
    row.digests = {digests.substr(1, kDigestSize - 1), digests.substr(kDigestSize + 1)};
    return true;
  }
  return false;
}

// In UTF-16 every other byte of it is 0.
bool isGoldenFile(const InputFile& file) {
  std::string start = file.bytes().substr(0, 64);
  std::erase(start, '\0');
  return start.find(std::string(kGoldenMagic) + ' ') < 8 || lowered(file.label()).ends_with(".golden");
}

GoldenReader::GoldenReader(const std::string& path) : label_(path), stream_(std::in_place, path) {
  readHeader();
}

GoldenReader::GoldenReader(const InputFile& file) : label_(file.label()) {
  held_ = Lines(text_.emplace(file, Text::Comments::Own).view());
  readHeader();
}

void GoldenReader::readHeader() {
  readVersions();
  header_.kind = valueIn(headerLine(), "kind");
  const auto detail = parseUnsigned(valueIn(headerLine(), "detail"));
  if (!detail) failDamaged("expected a number of runs");
  header_.detail = *detail;
  std::string_view line = headerLine();
  while (readInput(line)) line = headerLine();
  for (std::size_t table = 0; table < kGoldenTables; ++table)
    header_.columns[table] = valueIn(table == 0 ? line : headerLine(), kTableNames[table]);
  place_ = {};
  readRow();
}

// These two lines have no check: any release must be able to read the first, and the second decides nothing.
void GoldenReader::readVersions() {
  std::string_view line = requireLine();
  const std::string found = excerpt(line);
  const auto format = takeWord(line) == kGoldenMagic ? parseInteger(takeWord(line)) : std::nullopt;
  if (format && *format > kGoldenFormat) {
    failAt(label_, this->line(),
           fmt::format("this golden file has format {}, which is newer than this carom's {}; upgrade carom",
                       *format, kGoldenFormat));
  }
  if (format == kGoldenFormat) header_.inputs.emplace();
  if (format.value_or(0) < 1 || !line.empty())
    failDamaged(fmt::format("expected \"{} {}\", but found {}", kGoldenMagic, kGoldenFormat, found));

  line = requireLine();
  const bool named = takeWord(line) == "engine";
  header_.engine = takeWord(line);
  const auto revision = takeWord(line) == "revision" ? parseInteger(trimmed(line)) : std::nullopt;
  if (!named || !revision) failDamaged("expected \"engine NAME revision NUMBER\"");
  header_.revision = *revision;
}

std::string_view GoldenReader::headerLine() {
  const std::string_view line = sealedLine();
  ++place_.index;
  return line.substr(0, line.size() - kCheckSize);
}

std::string_view GoldenReader::valueIn(std::string_view line, std::string_view key) const {
  if (takeWord(line) != key) failDamaged(fmt::format("expected the line \"{}\"", key));
  return trimmed(line);
}

bool GoldenReader::readInput(std::string_view line) {
  const std::size_t space = line.find(' ');
  const std::size_t equals = line.find(" = ");
  const std::size_t tag = std::ranges::find(kInputTags, line.substr(0, space)) - kInputTags.begin();
  if (!header_.inputs || tag == kInputTags.size() || equals == std::string_view::npos || equals == space)
    return false;
  const std::string name(line.substr(space + 1, equals - space - 1));
  (*header_.inputs)[name] = {static_cast<GoldenInput::Origin>(tag), std::string(line.substr(equals + 3))};
  place_ = placeAfterInput(name);
  return true;
}

void GoldenReader::next() {
  place_ = row_.table == kOutcomes ? LinePlace{place_.run + 1} : LinePlace{place_.run, place_.index + 1};
  readRow();
}

void GoldenReader::readRow() {
  const std::string_view line = sealedLine();
  if (parseRow(line, row_)) return;
  if (std::string(line) + '\n' != endLine(place_.run))
    failDamaged("expected an event, a frame, an outcome or the end");
  if (nextLine()) failDamaged("text follows the end line");
  atEnd_ = true;
}

bool GoldenReader::nextLine() {
  while (stream_ ? stream_->next() : held_.next()) {
    line_ = trimmed(stream_ ? stream_->text() : held_.text());
    if (!line_.empty()) return true;
  }
  return false;
}

std::string_view GoldenReader::requireLine() {
  if (!nextLine()) failDamaged("it is truncated here, before its end line");
  return line_;
}

std::string_view GoldenReader::sealedLine() {
  const std::string_view line = requireLine();
  if (isSealed(line, place_)) return line;
  requireUtf8(line, label_, this->line());
  if (line.starts_with("<<<<<<<")) failDamaged("it holds a merge conflict");
  failDamaged("this line fails its check, so it was edited or truncated, or a line above it was lost");
}

void GoldenReader::failDamaged(std::string_view problem) const {
  failAt(
      label_, std::max(line(), 1LL),
      fmt::format("the golden file is damaged: {}. Restore it, or record it again with --update", problem));
}

}  // namespace carom
