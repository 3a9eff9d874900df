#include "box_pairs.hpp"

#include <algorithm>
#include <utility>

#include "geometry/oriented_box.hpp"

namespace carom::testing {
namespace {

bool segmentMeets(const Vec3& from, const Vec3& along, const Box& box) {
  double enter = 0;
  double leave = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double start = dot(from - box.center, box.axes[axis]);
    const double rate = dot(along, box.axes[axis]);
    const double half = box.halfSize[axis];
    if (rate == 0) {
      if (std::abs(start) > half) return false;
      continue;
    }
    enter = std::max(enter, std::min((-half - start) / rate, (half - start) / rate));
    leave = std::min(leave, std::max((-half - start) / rate, (half - start) / rate));
    if (enter > leave) return false;
  }
  return true;
}

bool anEdgeMeets(const Box& a, const Box& b) {
  for (int i = 0; i < 3; ++i) {
    const Vec3 along = a.axes[i] * a.halfSize[i];
    const Vec3 u = a.axes[(i + 1) % 3] * a.halfSize[(i + 1) % 3];
    const Vec3 v = a.axes[(i + 2) % 3] * a.halfSize[(i + 2) % 3];
    for (const Vec3& offset : {u + v, u - v, v - u, -u - v}) {
      if (segmentMeets(a.center + offset - along, 2.0 * along, b)) return true;
    }
  }
  return false;
}

Quat anyTurn(Dice& dice) {
  return normalized({dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)});
}

Box anyBox(Dice& dice, const Quat& turn) {
  const Vec3 center = dice.within({-1.5, -1.5, -1.5}, {1.5, 1.5, 1.5});
  return turnedBox(center, dice.within({0.05, 0.05, 0.05}, {3, 3, 3}), turn);
}

// The middle of the box's farthest edge along `axis`, in a direction at right angles to it.
Vec3 farthestEdge(const Box& box, int axis, const Vec3& direction) {
  Vec3 point = box.center;
  for (int i = 0; i < 3; ++i) {
    if (i != axis)
      point += box.axes[i] * (dot(box.axes[i], direction) < 0 ? -box.halfSize[i] : box.halfSize[i]);
  }
  return point;
}

void placeEdgeToEdge(const Box& a, int i, Box& b, int j, const Vec3& direction, double gap) {
  b.center += farthestEdge(a, i, direction) - farthestEdge(b, j, -direction) + gap * direction;
}

std::pair<Box, Box> makePair(Pairing pairing, Dice& dice) {
  const Quat turn = anyTurn(dice);
  Box a = anyBox(dice, turn);
  Box b = anyBox(dice, anyTurn(dice));
  const int i = dice.below(3);
  const int j = dice.below(3);
  if (pairing == Pairing::EdgeToEdge) {
    placeEdgeToEdge(a, i, b, j, unitOr(cross(a.axes[i], b.axes[j]), kUnitX), dice.between(-1e-6, 1e-6));
  } else if (pairing == Pairing::NearlyParallel) {
    const double tilt = std::array{1e-9, 1e-12, 1e-15}[j];
    const Quat about = turnDeg(a.axes[i], dice.below(2) == 0 ? 0 : dice.between(0, 360));
    b = anyBox(dice, turnBy(dice.within({-tilt, -tilt, -tilt}, {tilt, tilt, tilt}) / 2.0) * about * turn);
    const Vec3 direction = rotate(turnDeg(a.axes[i], dice.between(0, 360)), a.axes[(i + 1) % 3]);
    placeEdgeToEdge(a, i, b, i, direction, dice.between(-1e-8, 1e-8));
  } else if (pairing == Pairing::ExactlyTouching) {
    // In quarter metres the arithmetic is exact. They touch across axis i by a face, an edge or a corner.
    b.axes = {kUnitX, kUnitY, kUnitZ};
    a.axes = b.axes;
    for (int k = 0; k < 3; ++k) {
      a.center[k] = dice.below(400) / 4.0;
      a.halfSize[k] = (1 + dice.below(3)) / 4.0;
      b.halfSize[k] = (1 + dice.below(3)) / 4.0;
      const int reach = static_cast<int>(4 * (a.halfSize[k] + b.halfSize[k]));
      b.center[k] = a.center[k] + (k == i ? reach : dice.below(2 * reach + 1) - reach) / 4.0;
    }
    std::rotate(b.axes.begin(), b.axes.begin() + j, b.axes.end());
    b.halfSize = {b.halfSize[j], b.halfSize[(j + 1) % 3], b.halfSize[(j + 2) % 3]};
  }
  return {a, b};
}

}  // namespace

bool edgesMeet(const Box& a, const Box& b) { return anEdgeMeets(a, b) || anEdgeMeets(b, a); }

Box grown(Box box, double by) {
  box.halfSize += by;
  return box;
}

Tally comparePairs(Pairing pairing, int count) {
  const double rounding = pairing == Pairing::ExactlyTouching ? 0 : 1e-12;  // m
  Dice dice(static_cast<std::uint64_t>(pairing));
  Tally tally;
  for (int i = 0; i < count; ++i) {
    const auto [a, b] = makePair(pairing, dice);
    const std::optional<int> axis = separatingAxis(a, b);
    ++(axis ? tally.apart : tally.meeting);
    if (axis && *axis >= 6) ++tally.apartByCrossAxisOnly;
    if (edgesMeet(a, grown(b, axis ? -rounding : rounding)) == axis.has_value()) ++tally.disagreements;
  }
  return tally;
}

}  // namespace carom::testing
