#include "kinds/kart/gates.hpp"

#include <algorithm>

#include "kinds/kart/gaps.hpp"

namespace carom::kart {

Vec2 nearestOnGate(const Gate& gate, const Vec2& point) {
  const Vec2 line = gate.to - gate.from;
  return gate.from + line * std::clamp(dot(point - gate.from, line) / dot(line, line), 0.0, 1.0);
}

// Conservative advancement, as for a wall, but each step may end just past the line.
std::optional<double> firstCrossing(const Motion& motion, const Gate& gate, Span span, double& side,
                                    Effort& effort) {
  const double fastest = motion.fastest(span.from, span.to);
  if (fastest == 0) return std::nullopt;
  const Vec2 normal = leftOf(gate.to - gate.from) / length(gate.to - gate.from);
  const double spin = std::abs(motion.turnRate());
  for (double t = span.from;;) {
    effort.spend(Effort::kStep);
    const Placement at = motion.placementAt(t);
    const double onLine = 8 * touchingGap(at.position, length(gate.from) + length(gate.to) + fastest * t);
    const double offset = dot(normal, at.position - gate.from);
    const double apart = length(nearestOnGate(gate, at.position) - at.position);
    if (side != 0 && side * offset <= 0) {
      side = 0;
      if (apart <= 4 * onLine) return t;
    }
    if (std::abs(offset) > onLine) side = signOf(offset);
    if (t == span.to) return std::nullopt;

    const double across = dot(normal, turned(at.forward, motion.courseAt(at)));
    const double rate = across * motion.speedAt(t);
    const double bound =
        std::abs(motion.acceleration()) * std::min(1.0, std::abs(across) + spin * (span.to - t)) +
        spin * fastest;
    const double safe = side != 0 ? timeOpen(side * offset + onLine, side * rate, bound)
                                  : timeOpen(onLine, -std::abs(rate), bound);
    t = std::min(std::max(t + std::max(safe, apart / fastest), std::nextafter(t, kInfinity)), span.to);
  }
}

}  // namespace carom::kart
