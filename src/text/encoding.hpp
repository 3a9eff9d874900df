#pragma once
// Bytes to UTF-8, for text.hpp and line_stream.hpp.

#include <cstddef>
#include <string>
#include <string_view>

namespace carom {

enum class Encoding {
  Bytes,  // UTF-8, in which a byte that does not fit is read as Windows-1252
  Utf16Little,
  Utf16Big,
};

struct TextStart {
  Encoding encoding = Encoding::Bytes;
  std::size_t markSize = 0;  // of the byte order mark
};

// Judges a file by its first bytes. Throws InputError, with advice, if they are not text.
TextStart recogniseText(std::string_view bytes, std::string_view label);

// The length of the valid UTF-8 character that starts the non-empty `bytes`, or 0.
std::size_t utf8Length(std::string_view bytes);
bool isUtf8(std::string_view bytes);

// How many of `bytes` can be decoded without knowing what follows them.
std::size_t wholeCharacters(std::string_view bytes, Encoding encoding);

void appendAsUtf8(std::string& out, std::string_view bytes, Encoding encoding);

}  // namespace carom
