#pragma once
// Bytes to UTF-8, for text.hpp and line_stream.hpp.

#include <cstddef>
#include <string>
#include <string_view>

namespace carom {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// The length of the valid UTF-8 character that starts the non-empty `bytes`, or 0.
std::size_t utf8Length(std::string_view bytes);
bool isUtf8(std::string_view bytes);

// What is not valid in either is left out.
std::u32string toUtf32(std::string_view text);
std::string fromUtf32(std::u32string_view text);

// Reads UTF-16, or else UTF-8 in which a byte that does not fit is Windows-1252.
class Decoder {
 public:
  // Judges a file by its first bytes. Throws InputError, with advice, if they are not text.
  Decoder(std::string_view start, std::string_view label);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  bool isUtf16() const { return utf16_ != nullptr; }

  // Returns how many bytes it took: all, unless `more` may complete the last or `out` outgrows a file.
  std::size_t append(std::string& out, std::string_view bytes, bool more = false);

 private:
  std::size_t convert(std::string& out, std::string_view bytes);

  const char* utf16_ = nullptr;  // iconv's name for it
  void* converter_ = nullptr;
};

}  // namespace carom
