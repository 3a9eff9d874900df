#include "model/controls.hpp"

#include <algorithm>

namespace carom {

void Timeline::sortEntries() {
  const auto earlier = [](const Entry& a, const Entry& b) {
    return a.t != b.t ? a.t < b.t : a.index < b.index;
  };
  if (!std::is_sorted(entries_.begin(), entries_.end(), earlier)) {
    std::sort(entries_.begin(), entries_.end(), earlier);
  }
  rewind();
}

}  // namespace carom
