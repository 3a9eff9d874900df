#pragma once
// The lines of a golden file; see docs/golden.md. Any change to them or to what is hashed needs a new
// format version.

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/text/line_stream.hpp"
#include "base/text/text.hpp"

namespace carom {

inline constexpr int kGoldenFormat = 2;  // format 1 lacks only the inputs
inline constexpr std::string_view kGoldenMagic = "carom-golden-format";

// Frames cost several times what a run does, and only sample the motion that its events and outcome fix.
inline constexpr std::uint64_t kRunsWithFrameDigests = 1000;

enum GoldenTable : std::size_t { kEvents, kFrames, kOutcomes, kGoldenTables };  // in their order in a run
inline constexpr std::array<std::string_view, kGoldenTables> kTableNames{"events", "frames", "outcomes"};
inline constexpr std::array<std::string_view, kGoldenTables> kRowTags{"event", "frame", "outcome"};

// One thing that decides a batch's results.
struct GoldenInput {
  enum Origin : std::size_t { kStated, kFile, kDefault };
  Origin origin = kStated;
  std::string value;  // JSON on one line, or a digest
};
inline constexpr std::array<std::string_view, 3> kInputTags{"key", "file", "default"};

// By a key's path, or a file's name in quotes. No name has a line end or an equals sign.
using GoldenInputs = std::map<std::string, GoldenInput>;

struct GoldenHeader {
  std::string engine;
  std::int64_t revision = 0;
  std::string kind;
  std::uint64_t detail = 0;
  std::array<std::string, kGoldenTables> columns;  // each a row of CSV, on one line
  std::optional<GoldenInputs> inputs;              // format 1 has none
};

// Where a line stands. Its check covers this too, so that a lost or moved line is noticed, yet a change to
// one run leaves the lines of the others as they were.
struct LinePlace {
  static constexpr std::uint64_t kHeader = ~std::uint64_t{0};
  std::uint64_t run = 0;
  std::uint64_t index = 0;  // among the lines of the run
};

inline constexpr std::size_t kCheckSize = 9;  // a space and 8 hex digits

// Ends the line that starts at `start` of `text` with its check and a newline, and advances `place`.
void sealLine(std::string& text, std::size_t start, LinePlace& place);

// The place of the header's line after an input. It depends on that input's name alone, so a new key changes
// the check of only one other line.
LinePlace placeAfterInput(std::string_view name);

// Whether a line, without its newline, ends with the right check.
bool isSealed(std::string_view line, const LinePlace& place);

// Appends a row of CSV, less its newline, with backslashes and line ends inside it escaped.
void appendOnOneLine(std::string& text, std::string_view row);

// Digests of a run's events and of its frames follow its outcome.
using Digests = std::array<std::uint64_t, 2>;
void appendDigests(std::string& text, const Digests& digests);

std::string headerLines(const GoldenHeader& header);
std::string endLine(std::uint64_t runs);

struct GoldenRow {
  GoldenTable table = kOutcomes;
  std::string_view cells;
  std::array<std::string_view, 2> digests;  // of an outcome
};

// False unless the sealed line is a row.
bool parseRow(std::string_view line, GoldenRow& row);

// By its name, or by how it begins.
bool isGoldenFile(const InputFile& file);

// Reads a golden file row by row, and checks each line. Throws InputError, with the line, for a file that is
// damaged, cut short or of a newer format.
class GoldenReader {
 public:
  explicit GoldenReader(const std::string& path);  // of any size
  explicit GoldenReader(const InputFile& file);    // which must outlive the reader

  const std::string& label() const { return label_; }
  const GoldenHeader& header() const { return header_; }

  void next();
  bool atEnd() const { return atEnd_; }  // the rest only holds before that

  const GoldenRow& row() const { return row_; }
  std::uint64_t run() const { return place_.run; }
  long long line() const { return stream_ ? stream_->number() : held_.number(); }

  [[noreturn]] void failDamaged(std::string_view problem) const;

 private:
  bool nextLine();
  std::string_view requireLine();
  std::string_view sealedLine();
  std::string_view headerLine();
  std::string_view valueIn(std::string_view line, std::string_view key) const;
  void readHeader();
  void readVersions();
  bool readInput(std::string_view line);
  void readRow();

  std::string label_;
  std::optional<LineStream> stream_;
  std::optional<Text> text_;  // where there is no stream
  Lines held_{""};
  std::string_view line_;
  GoldenHeader header_;
  LinePlace place_{LinePlace::kHeader};
  GoldenRow row_;
  bool atEnd_ = false;
};

}  // namespace carom
