#include "text/shortest_decimal.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "text/numbers.hpp"

namespace carom {
namespace {

constexpr auto kWholePowersOfTen = [] {
  std::array<std::uint64_t, kMaxDigits> powers{1};
  for (int i = 1; i < kMaxDigits; ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

constexpr auto kDigitPairs = [] {
  std::array<std::array<char, 2>, 100> pairs{};
  for (int i = 0; i < 100; ++i) pairs[i] = {static_cast<char>('0' + i / 10), static_cast<char>('0' + i % 10)};
  return pairs;
}();

void writeFourDigits(char* out, std::uint32_t number) {
  std::memcpy(out, &kDigitPairs[number / 100], 2);
  std::memcpy(out + 2, &kDigitPairs[number % 100], 2);
}

void writeEightDigits(char* out, std::uint32_t number) {
  writeFourDigits(out, number / 10'000);
  writeFourDigits(out + 4, number % 10'000);
}

// Always all places, as a loop whose length varies from number to number costs more than the spare digits.
void writePlaces(char* out, std::uint64_t number) {
  constexpr std::uint32_t kEightDigits = 100'000'000;
  const auto high = static_cast<std::uint32_t>(number / kEightDigits);
  out[0] = static_cast<char>('0' + high / kEightDigits);
  writeEightDigits(out + 1, high % kEightDigits);
  writeEightDigits(out + 9, static_cast<std::uint32_t>(number % kEightDigits));
}

}  // namespace

char* writeShortestDecimal(char* out, double value) {
  const double size = std::abs(value);
  if (size < 1e-4 || size >= 1e16) {
    std::array<char, 32> text;
    return std::copy(text.data(), fmt::format_to(text.data(), FMT_COMPILE("{}"), value), out);
  }
  *out = '-';
  out += value < 0 ? 1 : 0;
  const auto decimal = fmt::detail::dragonbox::to_decimal(size);
  const int count = fmt::detail::count_digits(decimal.significand);
  const int beforePoint = count + decimal.exponent;
  const std::uint64_t places = decimal.significand * kWholePowersOfTen[kMaxDigits - count];
  if (beforePoint <= 0) {
    constexpr std::array<char, 5> kLeadingZeros{'0', '.', '0', '0', '0'};
    std::memcpy(out, kLeadingZeros.data(), kLeadingZeros.size());
    writePlaces(out + 2 - beforePoint, places);
    return out + 2 - beforePoint + count;
  }
  writePlaces(out + 1, places);
  char carried = '.';
  for (int i = beforePoint; i >= 0; --i) std::swap(carried, out[i]);
  return out + (beforePoint < count ? count + 1 : beforePoint);
}

}  // namespace carom
