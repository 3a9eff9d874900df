#pragma once

#include <cstdint>

namespace carom {

// The instants k / fps at which frames fall.
class FrameClock {
 public:
  // The first frame is the earliest at or after `start` (s).
  explicit FrameClock(double fps, double start = 0);

  // Calls `emit(t)` for each frame not yet taken that falls strictly before `end` (s). A frame at the
  // instant of a change is thus left for the next stretch, and shows the change's effect; the one at the
  // run's last instant is the caller's to add.
  template <class Emit>
  void takeBefore(double end, Emit&& emit) {
    for (; next() < end; ++index_) emit(next());
  }

  double next() const { return static_cast<double>(index_) / fps_; }

 private:
  double fps_;
  std::int64_t index_;
};

}  // namespace carom
