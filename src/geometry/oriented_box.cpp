#include "geometry/oriented_box.hpp"

namespace carom {
namespace {

// Boxes reach this share farther, so that rounding never shows a gap between two that touch.
constexpr double kCosineError = 1e-14;

}  // namespace

std::optional<int> separatingAxis(const Box& a, const Box& b) {
  const Vec3 between = b.center - a.center;
  std::array<Vec3, 3> cosine;  // of axis i of a and axis j of b
  std::array<Vec3, 3> spread;
  Vec3 offset;  // along the axes of a

  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) {
      cosine[i][j] = dot(a.axes[i], b.axes[j]);
      spread[i][j] = std::abs(cosine[i][j]) + kCosineError;
    }
    offset[i] = dot(between, a.axes[i]);
    if (std::abs(offset[i]) > a.halfSize[i] + dot(b.halfSize, spread[i])) return i;
  }
  for (int j = 0; j < 3; ++j) {
    const double reach = dot(a.halfSize, Vec3{spread[0][j], spread[1][j], spread[2][j]}) + b.halfSize[j];
    if (std::abs(dot(between, b.axes[j])) > reach) return 3 + j;
  }

  // The cross product of nearly parallel edges is mostly rounding error. Both boxes are projected on it as it
  // came out, with no identity that holds only for the true one, so a gap that it shows is always real.
  const double sides = b.halfSize.x + b.halfSize.y + b.halfSize.z;
  for (int i = 0; i < 3; ++i) {
    const int i1 = (i + 1) % 3;
    const int i2 = (i + 2) % 3;
    for (int j = 0; j < 3; ++j) {
      const double u = -cosine[i2][j];
      const double v = cosine[i1][j];
      const Vec3 along = u * cosine[i1] + v * cosine[i2];
      const double reach = (a.halfSize[i1] + kCosineError * sides) * std::abs(u) +
                           (a.halfSize[i2] + kCosineError * sides) * std::abs(v) +
                           dot(b.halfSize, Vec3{std::abs(along.x), std::abs(along.y), std::abs(along.z)});
      if (std::abs(u * offset[i1] + v * offset[i2]) > reach) return 6 + 3 * i + j;
    }
  }
  return std::nullopt;
}

}  // namespace carom
