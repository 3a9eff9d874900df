#include "text/encoding.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "text/text.hpp"

namespace carom {
namespace {

using namespace std::string_view_literals;

constexpr char32_t kReplacement = 0xFFFD;

// Windows-1252 differs from Latin-1 only from 0x80 to 0x9F.
constexpr std::array<char16_t, 32> kWindows1252{
    0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
    0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
    0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};

struct Signature {
  std::string_view start;
  std::string_view advice;
};

constexpr Signature kSignatures[] = {
    {"PK\x03\x04"sv, "this is a spreadsheet (.xlsx, .ods) or a zip archive, not text; save it as CSV"},
    {"\xD0\xCF\x11\xE0"sv, "this is an Excel workbook (.xls) or Office file, not text; save it as CSV"},
    {"\x1F\x8B"sv, "this is compressed with gzip; unpack it, or pipe it in through zcat"},
    {"PAR1\x15"sv, "this is a Parquet file, not text; save it as CSV"},
    {"SQLite format 3\0"sv, "this is an SQLite database, not text"},
    {"%PDF-"sv, "this is a PDF document, not text"},
    {"{\\rtf"sv, "this is rich text (RTF); save it as plain text"},
    {"\xFF\xFE\0\0"sv, "this is UTF-32 text; save it as UTF-8"},
    {"\0\0\xFE\xFF"sv, "this is UTF-32 text; save it as UTF-8"},
};

unsigned byteAt(std::string_view bytes, std::size_t i) { return static_cast<unsigned char>(bytes[i]); }

char32_t unitAt(std::string_view bytes, std::size_t i, Encoding encoding) {
  const bool big = encoding == Encoding::Utf16Big;
  return byteAt(bytes, big ? i : i + 1) << 8 | byteAt(bytes, big ? i + 1 : i);
}

bool isHighSurrogate(char32_t unit) { return unit >> 10 == 0xD800 >> 10; }
bool isLowSurrogate(char32_t unit) { return unit >> 10 == 0xDC00 >> 10; }

void appendCharacter(std::string& out, char32_t code) {
  if (code < 0x80) return out.push_back(static_cast<char>(code));
  const int tail = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  out.push_back(static_cast<char>((0xFF80U >> tail & 0xFF) | code >> 6 * tail));
  for (int i = tail - 1; i >= 0; --i) out.push_back(static_cast<char>(0x80 | (code >> 6 * i & 0x3F)));
}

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

void appendBytes(std::string& out, std::string_view bytes) {
  while (true) {
    const std::size_t valid = validPrefix(bytes);
    out.append(bytes.substr(0, valid));
    if (valid == bytes.size()) return;
    const unsigned stray = byteAt(bytes, valid);
    appendCharacter(out, stray < 0xA0 ? kWindows1252[stray - 0x80] : stray);
    bytes.remove_prefix(valid + 1);
  }
}

void appendUtf16(std::string& out, std::string_view bytes, Encoding encoding) {
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    char32_t code = unitAt(bytes, i, encoding);
    if (isHighSurrogate(code) && i + 3 < bytes.size() && isLowSurrogate(unitAt(bytes, i + 2, encoding))) {
      i += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unitAt(bytes, i, encoding) & 0x3FF));
    }
    appendCharacter(out, isHighSurrogate(code) || isLowSurrogate(code) ? kReplacement : code);
  }
  if (bytes.size() % 2 != 0) appendCharacter(out, kReplacement);
}

}  // namespace

TextStart recogniseText(std::string_view bytes, std::string_view label) {
  for (const Signature& signature : kSignatures) {
    if (bytes.starts_with(signature.start)) failAt(label, 0, signature.advice);
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) return {Encoding::Bytes, 3};
  if (bytes.starts_with("\xFF\xFE")) return {Encoding::Utf16Little, 2};
  if (bytes.starts_with("\xFE\xFF")) return {Encoding::Utf16Big, 2};

  // Without a mark, UTF-16 shows in the zero half of each ASCII character.
  const std::size_t units = std::min<std::size_t>(bytes.size() / 2, 2048);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < 2 * units; ++i) zeros[i % 2] += bytes[i] == 0 ? 1 : 0;
  if (2 * zeros[1] > units && 16 * zeros[0] < units) return {Encoding::Utf16Little};
  if (2 * zeros[0] > units && 16 * zeros[1] < units) return {Encoding::Utf16Big};
  if (zeros[0] + zeros[1] > 8) failAt(label, 0, "this is binary data with NUL bytes, not text");
  return {};
}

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
  return overlong || code > 0x10FFFF || isHighSurrogate(code) || isLowSurrogate(code) ? 0 : length;
}

bool isUtf8(std::string_view bytes) { return validPrefix(bytes) == bytes.size(); }

std::size_t wholeCharacters(std::string_view bytes, Encoding encoding) {
  if (encoding != Encoding::Bytes) {
    const std::size_t even = bytes.size() / 2 * 2;
    return even > 0 && isHighSurrogate(unitAt(bytes, even - 2, encoding)) ? even - 2 : even;
  }
  for (std::size_t back = 1; back <= std::min<std::size_t>(3, bytes.size()); ++back) {
    if (byteAt(bytes, bytes.size() - back) >= 0xC0) return bytes.size() - back;
  }
  return bytes.size();
}

void appendAsUtf8(std::string& out, std::string_view bytes, Encoding encoding) {
  if (encoding == Encoding::Bytes) return appendBytes(out, bytes);
  appendUtf16(out, bytes, encoding);
}

}  // namespace carom
