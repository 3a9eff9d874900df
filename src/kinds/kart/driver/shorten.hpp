#pragma once

#include "kinds/kart/driver/probe.hpp"

namespace carom::kart {

// The path with single steps in place of runs of steps, where they keep `margin` (m) to the sides. Its two
// ends stay, except for the last heading if `anyLastHeading`.
Path shortened(const Path& path, double margin, bool anyLastHeading, Probe& probe);

}  // namespace carom::kart
