#include "text/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "support/error.hpp"
#include "text/text.hpp"

namespace carom {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view start;
  std::string_view advice;
};

constexpr Signature kSignatures[] = {
    {"PK\x03\x04"sv, "this is a spreadsheet (.xlsx, .ods) or a zip archive, not text; save it as CSV"},
    {"\xD0\xCF\x11\xE0"sv, "this is an Excel workbook (.xls) or Office file, not text; save it as CSV"},
    {"\x1F\x8B"sv, "this was compressed with gzip twice; unpack it once"},
    {"\x93NUMPY"sv, "this is a NumPy array, which carom writes but does not read; save it as CSV"},
    {"PAR1\x15"sv, "this is a Parquet file, not text; save it as CSV"},
    {"SQLite format 3\0"sv, "this is an SQLite database, not text"},
    {"%PDF-"sv, "this is a PDF document, not text"},
    {"{\\rtf"sv, "this is rich text (RTF); save it as plain text"},
    {"\xFF\xFE\0\0"sv, "this is UTF-32 text; save it as UTF-8"},
    {"\0\0\xFE\xFF"sv, "this is UTF-32 text; save it as UTF-8"},
};

unsigned byteAt(std::string_view bytes, std::size_t i) { return static_cast<unsigned char>(bytes[i]); }

std::size_t validPrefix(std::string_view bytes) {
  std::size_t i = 0;
  while (i < bytes.size()) {
    std::uint64_t eight = 0;
    if (i + 8 <= bytes.size() && (std::memcpy(&eight, &bytes[i], 8), (eight & 0x8080808080808080) == 0)) {
      i += 8;
      continue;
    }
    const std::size_t length = utf8Length(bytes.substr(i));
    if (length == 0) break;
    i += length;
  }
  return i;
}

template <class To, class From>
std::basic_string<To> recoded(std::basic_string_view<From> text, const char* to, const char* from) {
  if (std::all_of(text.begin(), text.end(), [](From c) { return static_cast<char32_t>(c) < 0x80; }))
    return {text.begin(), text.end()};
  const iconv_t converter = iconv_open(to, from);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) throw InputError("iconv lacks UTF-32");
  std::basic_string<To> result(4 * text.size(), 0);
  char* in = reinterpret_cast<char*>(const_cast<From*>(text.data()));
  char* out = reinterpret_cast<char*>(result.data());
  std::size_t left = text.size() * sizeof(From);
  std::size_t room = result.size() * sizeof(To);
  iconv(converter, &in, &left, &out, &room);
  iconv_close(converter);
  result.resize(result.size() - room / sizeof(To));
  return result;
}

}  // namespace

std::u32string toUtf32(std::string_view text) { return recoded<char32_t>(text, "UTF-32LE//IGNORE", "UTF-8"); }
std::string fromUtf32(std::u32string_view text) { return recoded<char>(text, "UTF-8//IGNORE", "UTF-32LE"); }

std::size_t utf8Length(std::string_view bytes) {
  const unsigned lead = byteAt(bytes, 0);
  if (lead < 0x80) return 1;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (lead < 0xC2 || lead > 0xF4 || bytes.size() < length) return 0;
  char32_t code = lead & 0x7FU >> length;
  for (std::size_t i = 1; i < length; ++i) {
    if (byteAt(bytes, i) >> 6 != 2) return 0;
    code = code << 6 | (byteAt(bytes, i) & 0x3F);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  return overlong || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? 0 : length;
}

bool isUtf8(std::string_view bytes) { return validPrefix(bytes) == bytes.size(); }

Decoder::Decoder(std::string_view start, std::string_view label) {
  for (const Signature& signature : kSignatures) {
    if (start.starts_with(signature.start)) failAt(label, 0, signature.advice);
  }
  // Without a byte order mark, UTF-16 shows in the zero half of each ASCII character.
  const std::size_t units = std::min<std::size_t>(start.size() / 2, 2048);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < 2 * units; ++i) zeros[i % 2] += start[i] == 0 ? 1 : 0;
  const auto mostlyZero = [&](int half) { return 2 * zeros[half] > units && 16 * zeros[1 - half] < units; };
  if (start.starts_with("\xFF\xFE") || mostlyZero(1)) utf16_ = "UTF-16LE";
  if (start.starts_with("\xFE\xFF") || mostlyZero(0)) utf16_ = "UTF-16BE";
  if (!utf16_ && zeros[0] + zeros[1] > 8) failAt(label, 0, "this is binary data with NUL bytes, not text");
}

Decoder::~Decoder() {
  if (converter_) iconv_close(converter_);
}

std::size_t Decoder::convert(std::string& out, std::string_view bytes) {
  if (!converter_) {
    const iconv_t opened = iconv_open("UTF-8", utf16_ ? utf16_ : "CP1252");
    if (reinterpret_cast<std::intptr_t>(opened) == -1) throw InputError("iconv lacks the file's encoding");
    converter_ = opened;
  }
  std::array<char, 1 << 12> text;
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data();
  std::size_t left = std::min(bytes.size(), text.size() / 3);
  std::size_t room = text.size();
  iconv(converter_, &from, &left, &to, &room);
  out.append(text.data(), to);
  return from - bytes.data();
}

std::size_t Decoder::append(std::string& out, std::string_view bytes, bool more) {
  constexpr std::size_t kLongestCharacter = 4;
  std::size_t at = 0;
  while (at + (more ? kLongestCharacter : 0) < bytes.size() && out.size() <= kMaxFileBytes) {
    const std::string_view rest = bytes.substr(at);
    std::size_t count = utf16_ ? 0 : validPrefix(rest);
    out += rest.substr(0, count);
    if (count == 0) count = convert(out, utf16_ ? rest : rest.substr(0, 1));
    // Half a surrogate pair is replaced. The five bytes that Windows-1252 leaves out are read as Latin-1.
    if (count == 0) out += utf16_ ? "\xEF\xBF\xBD" : std::string{'\xC2', rest.front()};
    at += count > 0 ? count : utf16_ ? 2 : 1;
  }
  return std::min(at, bytes.size());
}

}  // namespace carom
