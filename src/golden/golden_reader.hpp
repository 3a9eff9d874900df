#pragma once

#include <string>

#include "golden/golden_format.hpp"
#include "text/line_stream.hpp"

namespace carom {

// Reads a golden file row by row, and checks each line. Throws InputError, with the line, for a file that is
// damaged, cut short or of a newer format.
class GoldenReader {
 public:
  explicit GoldenReader(const std::string& path);

  const GoldenHeader& header() const { return header_; }

  void next();
  bool atEnd() const { return atEnd_; }  // the rest only holds before that

  const GoldenRow& row() const { return row_; }
  std::uint64_t run() const { return place_.run; }
  long long line() const { return lines_.number(); }

  [[noreturn]] void failDamaged(std::string_view problem) const;

 private:
  bool nextLine();
  std::string_view requireLine();
  std::string_view headerValue(std::string_view key);
  void readVersions();
  void readRow();
  void checkSeal(std::string_view line) const;

  LineStream lines_;
  GoldenHeader header_;
  LinePlace place_{LinePlace::kHeader};
  GoldenRow row_;
  bool atEnd_ = false;
};

}  // namespace carom
