#pragma once

#include <cstdint>
#include <cstdlib>
#include <random>

// Seeded draws that are the same under every standard library, unlike its distributions.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * (static_cast<double>(bits_() >> 11) * 0x1p-53);
  }
  double within(double most) { return between(-most, most); }
  bool chance(double share) { return between(0, 1) < share; }

 private:
  std::mt19937_64 bits_;
};

// How many random cases to try. CAROM_TRIALS asks for a larger search.
inline int trials(int usual) {
  const char* asked = std::getenv("CAROM_TRIALS");
  return asked != nullptr ? std::atoi(asked) : usual;
}
