#pragma once

#include <bit>
#include <cstdint>

namespace carom::kart {

// Folds a whole number into a hash. It comes as a double, so that none is out of range.
inline std::uint64_t mixed(std::uint64_t hash, double whole) {
  hash = (hash ^ std::bit_cast<std::uint64_t>(whole + 0.0)) * 0x9e3779b97f4a7c15U;
  hash = (hash ^ (hash >> 32)) * 0xd6e8feb86659fd93U;
  return hash ^ (hash >> 32);
}

}  // namespace carom::kart
