#include "model/frame_clock.hpp"

namespace carom {

FrameClock::FrameClock(double fps, double start, std::span<const double> times)
    : fps_(fps), times_(times), index_(!times.empty() ? 0 : static_cast<std::int64_t>(start * fps) - 1) {
  while (next() < start) ++index_;
}

}  // namespace carom
