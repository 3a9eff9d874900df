#pragma once

#include <algorithm>

#include "math/random.hpp"

namespace carom {

// The draws of one path, before scaling. While samples follow one another they are made several at a time.
class Draws {
 public:
  Draws(std::uint64_t seed, std::string_view path, bool uniform) : stream_(seed, path), uniform_(uniform) {}

  double at(std::uint32_t row, std::uint64_t sample) {
    if (uniform_) return stream_.uniform(row, sample);
    if (row != row_ || sample - first_ >= count_) {
      const bool follows = row == row_ && sample == first_ + count_;
      count_ = follows ? std::min(2 * count_ + 1, ahead_.size()) : 1;
      row_ = row;
      first_ = sample;
      stream_.normals(row, sample, std::span(ahead_).first(count_));
    }
    return ahead_[sample - first_];
  }

 private:
  RandomStream stream_;
  bool uniform_;
  std::uint32_t row_ = 0;
  std::uint64_t first_ = 0;
  std::size_t count_ = 0;
  std::array<double, 32> ahead_{};
};

}  // namespace carom
