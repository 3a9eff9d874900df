#pragma once

#include <cstdint>
#include <limits>
#include <span>

namespace carom {

// The instants at which frames fall: the given times, or if there are none k / fps.
class FrameClock {
 public:
  // The first frame is the earliest at or after `start` (s).
  explicit FrameClock(double fps, double start = 0, std::span<const double> times = {})
      : fps_(fps), times_(times), index_(!times.empty() ? 0 : static_cast<std::int64_t>(start * fps) - 1) {
    while (next() < start) ++index_;
  }

  // Calls `emit(t)` for each frame not yet taken that falls strictly before `end` (s). A frame at the
  // instant of a change is thus left for the next stretch, and shows the change's effect; the one at the
  // run's last instant is the caller's to add.
  template <class Emit>
  void takeBefore(double end, Emit&& emit) {
    for (; next() < end; ++index_) emit(next());
  }

  // The time (s) of the next frame not yet taken, or of one that many frames after it.
  double next(int later = 0) const {
    if (times_.empty()) return static_cast<double>(index_ + later) / fps_;
    const auto index = static_cast<std::size_t>(index_ + later);
    return index < times_.size() ? times_[index] : std::numeric_limits<double>::infinity();
  }

 private:
  double fps_;
  std::span<const double> times_;
  std::int64_t index_;
};

}  // namespace carom
