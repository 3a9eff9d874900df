#include "base/text/strings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/nearest.hpp"
#include "base/text/utf8.hpp"

namespace carom {
namespace {

// No-break space, narrow no-break space, thin space, zero-width space, and a stray byte order mark.
constexpr std::string_view kWideBlanks[] = {"\xC2\xA0", "\xE2\x80\xAF", "\xE2\x80\x89", "\xE2\x80\x8B",
                                            "\xEF\xBB\xBF"};

bool isAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool isAsciiBlank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

template <bool kAtEnd>
std::size_t outerBlank(std::string_view text) {
  if (text.empty()) return 0;
  if (const char c = kAtEnd ? text.back() : text.front(); isAscii(c)) return isAsciiBlank(c) ? 1 : 0;
  for (const std::string_view blank : kWideBlanks) {
    if (kAtEnd ? text.ends_with(blank) : text.starts_with(blank)) return blank.size();
  }
  return 0;
}

}  // namespace

std::size_t leadingBlank(std::string_view text) { return outerBlank<false>(text); }

std::string_view trimmed(std::string_view text) {
  while (const std::size_t size = leadingBlank(text)) text.remove_prefix(size);
  while (const std::size_t size = outerBlank<true>(text)) text.remove_suffix(size);
  return text;
}

std::string_view takeWord(std::string_view& text) {
  while (const std::size_t size = leadingBlank(text)) text.remove_prefix(size);
  const std::string_view start = text;
  while (!text.empty() && leadingBlank(text) == 0) text.remove_prefix(1);
  return start.substr(0, start.size() - text.size());
}

std::string lowered(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lower(c);
  return result;
}

bool equalIgnoringCase(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return lower(x) == lower(y); });
}

bool isAmongWords(std::string_view word, std::string_view list) {
  for (list = trimmed(list); !list.empty();) {
    if (equalIgnoringCase(takeWord(list), word)) return true;
  }
  return false;
}

std::vector<std::string_view> splitText(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string joinText(std::span<const std::string> parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string suggestion(std::string_view name, const std::vector<std::string>& known) {
  constexpr std::size_t kMostNamesListed = 40;
  if (known.empty()) return "none is allowed here";
  const std::vector<std::string> near = nearNames(name, known, 1);
  std::string text = near.empty() ? "none is like it." : fmt::format("did you mean \"{}\"?", near[0]);
  if (known.size() <= kMostNamesListed) text += " Allowed: " + joinText(known);
  return text;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  const bool cut = text.size() > kLongest;
  std::size_t size = kLongest;
  while (cut && size > 0 && (text[size] & 0xC0) == 0x80) --size;  // not inside a character
  text = text.substr(0, size);
  std::string result;
  appendJsonString(result, text);
  if (cut) result.insert(result.size() - 1, "...");
  return result;
}

void appendJsonString(std::string& out, std::string_view text) {
  if (!isUtf8(text)) return appendJsonString(out, validUtf8(text));
  out += '"';
  for (const char c : text) {
    if (c == '"' || c == '\\') {
      out += {'\\', c};
    } else if (!isAscii(c) || (c >= ' ' && c != '\x7F')) {
      out += c;
    } else {
      out += c == '\n' ? "\\n" : c == '\t' ? "\\t" : fmt::format("\\u{:04x}", static_cast<int>(c));
    }
  }
  out += '"';
}

}  // namespace carom
