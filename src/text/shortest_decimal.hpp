#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace carom {

struct NumberText {
  std::array<char, 31> letters;  // no number has more than 24; those past `size` are arbitrary
  std::uint8_t size;
};

inline constexpr std::size_t kMostNumbersAtOnce = 64;

// Gives each of up to that many values the text of writeNumber(), several times quicker. One that is not
// finite gets `otherwise`.
void writeShortestDecimals(std::span<const double> values, NumberText* texts, const NumberText& otherwise);

}  // namespace carom
