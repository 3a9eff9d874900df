#pragma once

#include <optional>

#include "kinds/kart/parameters.hpp"
#include "kinds/kart/touch.hpp"

namespace carom::kart {

Vec2 nearestOnGate(const Gate& gate, const Vec2& point);

// The first instant at which the kart's middle comes to a gate from either side. `side` carries from call to
// call which side of its line that is: 1, -1, or 0 to begin with and while the kart is on the line.
std::optional<double> firstCrossing(const Motion& motion, const Gate& gate, Span span, double& side,
                                    Effort& effort);

}  // namespace carom::kart
