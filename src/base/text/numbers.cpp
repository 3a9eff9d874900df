#include "base/text/numbers.hpp"

#include <fast_float/fast_float.h>

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/text/strings.hpp"

namespace carom {
namespace {

// Every power of ten that a double holds exactly.
constexpr std::array<double, 23> kPowersOfTen{1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                              1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                              1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// Removes a sign, and returns whether it was a minus.
bool takeSign(std::string_view& text) {
  constexpr std::string_view kUnicodeMinus = "\xE2\x88\x92";
  if (text.empty() || isDigit(text.front())) return false;
  const bool wide = text.starts_with(kUnicodeMinus);
  const bool minus = wide || text.front() == '-';
  if (minus || text.front() == '+') text.remove_prefix(wide ? kUnicodeMinus.size() : 1);
  return minus;
}

std::string_view takeDigits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::find_if_not(text.begin(), text.end(), isDigit));
  text.remove_prefix(digits.size());
  return digits;
}

// A number with no sign, as digits × 10^exponent. The digits have no zero at either end.
struct Decimal {
  std::string digits;
  long long exponent = 0;
};

std::optional<Decimal> parseDecimal(std::string_view text) {
  Decimal decimal{std::string(takeDigits(text))};
  if (text.starts_with('.')) {
    text.remove_prefix(1);
    const std::string_view fraction = takeDigits(text);
    decimal.digits += fraction;
    decimal.exponent = -static_cast<long long>(fraction.size());
  }
  if (decimal.digits.empty()) return {};
  if (text.starts_with('e') || text.starts_with('E')) {
    text.remove_prefix(1);
    const bool minus = takeSign(text);
    const std::string_view digits = takeDigits(text);
    if (digits.empty()) return {};
    long long power = 0;
    for (const char digit : digits) power = std::min(power * 10 + (digit - '0'), 1LL << 40);
    decimal.exponent += minus ? -power : power;
  }
  if (!text.empty()) return {};
  decimal.digits.erase(0, decimal.digits.find_first_not_of('0'));
  for (; decimal.digits.ends_with('0'); ++decimal.exponent) decimal.digits.pop_back();
  return decimal;
}

bool readAll(std::string_view text, std::uint64_t& value) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size();
}

// For what from_chars turns down: a Unicode minus in the exponent, or a value out of a double's range.
std::optional<double> parseUnusual(std::string_view text) {
  const auto decimal = parseDecimal(text);
  if (!decimal) return {};
  double value = 0;
  if (readPlainNumber(decimal->digits + "e" + std::to_string(decimal->exponent), value)) return value;
  const bool tiny = decimal->exponent + static_cast<long long>(decimal->digits.size()) < 0;
  return tiny || decimal->digits.empty() ? std::optional(0.0) : std::nullopt;
}

std::optional<std::uint64_t> parseMagnitude(std::string_view text) {
  std::uint64_t value = 0;
  if (readAll(text, value)) return value;
  const auto decimal = parseDecimal(text);
  if (!decimal) return {};
  if (decimal->digits.empty()) return 0;
  if (decimal->exponent < 0 || decimal->exponent > 19) return {};
  if (!readAll(decimal->digits + std::string(decimal->exponent, '0'), value)) return {};
  return value;
}

// Scaling by an exact power of ten errs by one rounding, which only matters next to a tie.
std::optional<double> roundQuickly(double size, int digits) {
  if (digits > 12 || size >= kPowersOfTen[digits]) return {};
  for (const double scale : kPowersOfTen) {
    const double scaled = size * scale;
    if (scaled < kPowersOfTen[digits - 1]) continue;
    const auto whole = static_cast<double>(static_cast<std::int64_t>(scaled));
    const double fraction = scaled - whole;
    if (std::abs(fraction - 0.5) < 1e-3) return {};
    return (fraction > 0.5 ? whole + 1 : whole) / scale;
  }
  return {};
}

}  // namespace

// libc++ has no std::from_chars for a double.
[[gnu::flatten]] bool readPlainNumber(std::string_view text, double& value) {
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() && std::isfinite(value);
}

std::optional<bool> parseFlag(std::string_view text) {
  if (equalIgnoringCase(text, "true") || equalIgnoringCase(text, "yes")) return true;
  if (equalIgnoringCase(text, "false") || equalIgnoringCase(text, "no")) return false;
  return std::nullopt;
}

std::optional<double> parseNumber(std::string_view text) {
  const bool minus = takeSign(text);
  if (text.empty() || !(isDigit(text.front()) || text.front() == '.')) return {};
  double value = 0;
  if (readPlainNumber(text, value)) return minus ? -value : value;
  const std::optional<double> size = parseUnusual(text);
  return size && minus ? -*size : size;
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
  const bool minus = takeSign(text);
  const auto size = parseMagnitude(text);
  constexpr std::uint64_t kLargest = std::numeric_limits<std::int64_t>::max();
  if (!size || *size > (minus ? kLargest + 1 : kLargest)) return {};
  return static_cast<std::int64_t>(minus ? 0 - *size : *size);
}

std::optional<std::uint64_t> parseUnsigned(std::string_view text) {
  const bool minus = takeSign(text);
  const auto size = parseMagnitude(text);
  return minus && size != 0U ? std::nullopt : size;
}

bool isPlainDecimal(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  if (text.empty() || text.size() > kNumberRoom || !isDigit(text.front()) || !isDigit(text.back()))
    return false;
  int others = 0;  // counted with no branch, as this sees every cell of a copied table
  for (const char c : text) others += isDigit(c) ? 0 : c == '.' ? 1 : 2;
  return others < 2 && (text.size() == 1 || text[0] != '0' || text[1] == '.');
}

bool isJsonNumber(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const std::string_view whole = takeDigits(text);
  if (whole.empty() || (whole.size() > 1 && whole.front() == '0')) return false;
  if (text.starts_with('.') && takeDigits(text = text.substr(1)).empty()) return false;
  if (!text.starts_with('e') && !text.starts_with('E')) return text.empty();
  text.remove_prefix(text.find_first_of("+-") == 1 ? 2 : 1);
  return !takeDigits(text).empty() && text.empty();
}

double roundedToDigits(double value, int digits) {
  if (value == 0 || !std::isfinite(value) || digits >= kMaxDigits) return value;
  if (const auto size = roundQuickly(std::abs(value), digits)) return std::copysign(*size, value);
  char text[kNumberRoom];
  const char* end =
      std::to_chars(text, text + kNumberRoom, value, std::chars_format::scientific, digits - 1).ptr;
  double rounded = 0;
  return readPlainNumber(std::string_view(text, end - text), rounded) ? rounded : value;
}

char* writeNumber(char* out, double value, int digits) {
  if (value == 0) return std::fill_n(out, 1, '0');
  if (!std::isfinite(value)) return out;
  return fmt::format_to(out, FMT_COMPILE("{}"), digits > 0 ? roundedToDigits(value, digits) : value);
}

std::string formatNumber(double value, int digits) {
  char text[kNumberRoom];
  return {text, writeNumber(text, value, digits)};
}

}  // namespace carom
