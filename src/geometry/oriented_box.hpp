#pragma once

#include <optional>

#include "geometry/shapes.hpp"

namespace carom {

// The first of the 15 axes along which there is a gap between two boxes: 0 to 2 are the axes of `a`, 3 to 5
// those of `b`, and 6 + 3i + j is the cross product of axis i of `a` and axis j of `b`. Boxes that overlap
// or just touch have none.
std::optional<int> separatingAxis(const Box& a, const Box& b);

}  // namespace carom
