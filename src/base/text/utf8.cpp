#include "base/text/utf8.hpp"

#include <utf8.h>

#include <cstring>
#include <iterator>

#include "base/text/text.hpp"

namespace carom {

std::size_t findNonUtf8(std::string_view bytes) {
  std::size_t ascii = 0;
  for (std::uint64_t word = 0; ascii + sizeof word <= bytes.size(); ascii += sizeof word) {
    std::memcpy(&word, &bytes[ascii], sizeof word);
    if ((word & 0x8080808080808080) != 0) break;
  }
  const auto bad = utf8::find_invalid(bytes.begin() + ascii, bytes.end());
  return bad == bytes.end() ? bytes.npos : bad - bytes.begin();
}

std::string validUtf8(std::string_view bytes) {
  // utfcpp 3 throws at a character that the end cuts short, so one more follows.
  std::string text = utf8::replace_invalid(std::string(bytes) + ' ');
  text.pop_back();
  return text;
}

std::u32string toUtf32(std::string_view text) { return utf8::utf8to32(validUtf8(text)); }

std::string fromUtf32(std::u32string_view text) {
  std::string result;
  for (const char32_t code : text) utf8::unchecked::append(code, std::back_inserter(result));
  return validUtf8(result);
}

std::string fromUtf16(std::string_view bytes, std::string_view label) {
  const int high = bytes.starts_with("\xFE\xFF") ? 0 : 1;
  std::u16string units(bytes.size() / 2, 0);
  for (std::size_t i = 0; i < units.size(); ++i)
    units[i] = static_cast<char16_t>((bytes[2 * i + high] & 0xFF) << 8 | (bytes[2 * i + 1 - high] & 0xFF));
  try {
    if (bytes.size() % 2 == 0) return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    // It is refused below.
  }
  failAt(label, 0, "this UTF-16 text holds half a character; was it cut short?");
}

}  // namespace carom
