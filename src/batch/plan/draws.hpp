#pragma once

#include <algorithm>
#include <array>

#include "base/math/random.hpp"
#include "batch/plan/noise.hpp"

namespace carom {

// The draws of one noise, before scaling. While samples follow one another they are made several at a time.
class Draws {
 public:
  // All measured noises share one stream, and so a row.
  Draws(std::uint64_t seed, const Noise& noise)
      : stream_(seed, noise.measured.empty() ? noise.path : "noise_from"),
        measured_(noise.measured),
        uniform_(noise.uniform),
        byRow_(noise.byRow) {}

  double at(std::uint32_t row, std::uint64_t sample) {
    if (!measured_.empty()) {
      if (byRow_) return measured_[row];
      const double place = (stream_.uniform(row, sample) + 1) / 2 * static_cast<double>(measured_.size());
      return measured_[std::min(static_cast<std::size_t>(place), measured_.size() - 1)];
    }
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
  std::span<const double> measured_;
  bool uniform_;
  bool byRow_;
  std::uint32_t row_ = 0;
  std::uint64_t first_ = 0;
  std::size_t count_ = 0;
  std::array<double, 32> ahead_{};
};

}  // namespace carom
