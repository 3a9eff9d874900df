#include "ball/air/curve.hpp"

#include <algorithm>
#include <cstddef>

namespace carom::ball {
namespace {

std::vector<Vec2> sampled(double lastX, int pieces, const std::function<double(double)>& law) {
  std::vector<Vec2> points;
  for (int i = 0; i <= pieces; ++i) points.emplace_back(lastX * i / pieces, law(lastX * i / pieces));
  return points;
}

}  // namespace

Curve ratioCurve(Curve::By by, double last, double a, double b, double c, double d) {
  Curve curve{.by = by, .last = last, .terms = {a, b, c, d}};
  curve.least = std::min(valueOf(curve, 0.0), valueOf(curve, last));
  curve.most = std::max(valueOf(curve, 0.0), valueOf(curve, last));
  return curve;
}

CurveTable::CurveTable(By variable, std::span<const Vec2> points) {
  constexpr double kNarrowest = 1e-300;  // which keeps a slope finite
  const std::size_t count = std::max<std::size_t>(points.size() - 1, 1);
  numbers_.resize(3 * count);
  by = variable;
  pieces = static_cast<int>(count);
  first = points.front().x;
  last = points.back().x;
  starts = numbers_.data();
  values = starts + count;
  slopes = values + count;
  least = most = points.front().y;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Vec2 rise = i + 1 < points.size() ? points[i + 1] - points[i] : Vec2(1, 0);
    const double slope = rise.y / std::max(rise.x, kNarrowest);
    least = std::min(least, points[i].y);
    most = std::max(most, points[i].y);
    if (i == count) break;
    numbers_[i] = points[i].x;
    numbers_[count + i] = points[i].y;
    numbers_[2 * count + i] = slope;
  }
}

CurveTable::CurveTable(By variable, double lastX, int evenPieces, const std::function<double(double)>& law)
    : CurveTable(variable, sampled(lastX, evenPieces, law)) {
  piecesPerX = evenPieces / lastX;
}

}  // namespace carom::ball
