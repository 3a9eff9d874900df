#include "model/frame_clock.hpp"

namespace carom {

FrameClock::FrameClock(double fps, double start)
    : fps_(fps), index_(static_cast<std::int64_t>(start * fps) - 1) {
  while (next() < start) ++index_;
}

}  // namespace carom
