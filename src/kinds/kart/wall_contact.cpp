#include "kinds/kart/wall_contact.hpp"

#include <algorithm>

#include "kinds/kart/gaps.hpp"

namespace carom::kart {
namespace {

constexpr double kSkin = 1e-3;         // outer radii; a step that turns leaves the wall by less than this
constexpr double kSameWall = 0.999;    // cosine between normals
constexpr double kSteepestExit = 0.5;  // sine of the angle at which a swinging tail may push the kart off
constexpr double kAlongWall = 1e-13;   // rad
constexpr double kTouching = 1000;     // roundings

}  // namespace

void WallContact::update(const Pose& pose) {
  const Placement at{pose.position, directionDeg(pose.headingDeg)};
  const double radius = hull_.outerRadius();
  rounding_ = touchingGap(at.position, 2 * radius);
  std::swap(normals_, lastNormals_);
  normals_.clear();
  points_.clear();
  edges_.clear();
  pieceEnds_.clear();
  scene_.tree().search(Rect::around(at.position, radius * (1 + kSkin)),
                       [&](std::uint32_t piece) { addPiece(at, scene_.footprint(piece)); });
}

bool WallContact::leansOn(const Vec2& normal) const {
  return std::any_of(normals_.begin(), normals_.end(),
                     [&](const Vec2& own) { return dot(own, normal) > kSameWall; });
}

void WallContact::addPiece(const Placement& at, Footprint footprint) {
  effort_.spend(Effort::kStep / 4);
  const double touching = kTouching * std::max(rounding_, touchingGap(footprint[0].point, 0));
  Axis widest{{}, {}, -kInfinity, false};
  bool isKnown = false;
  forEachAxis(at, hull_, footprint, [&](const Axis& axis) {
    if (axis.gap > widest.gap) widest = axis;
    for (const Vec2& last : lastNormals_)
      isKnown |= axis.gap >= -touching && dot(last, axis.normal) > kSameWall;
  });
  if (widest.gap > (isKnown ? kSkin * hull_.outerRadius() : touching)) return;

  forEachAxis(at, hull_, footprint, [&](const Axis& axis) {
    if (axis.gap < std::min(-touching, widest.gap)) return;
    const std::size_t first = points_.size();
    const Vec2 n = axis.local;
    const double reach = hull_.half.x * std::abs(n.x) + hull_.half.y * std::abs(n.y);
    if (axis.fixedToKart) {
      for (const Corner& corner : footprint) {
        const Vec2 seen = at.local(corner.point);
        points_.push_back({-dot(n, seen) - reach, cross(seen, n)});
      }
    } else {
      for (const double x : {-hull_.half.x, hull_.half.x}) {
        for (const double y : {-hull_.half.y, hull_.half.y})
          points_.push_back({axis.gap + (reach + dot(n, Vec2{x, y})), cross(Vec2{x, y}, n)});
      }
    }
    edges_.push_back({axis.normal, first, points_.size()});
  });
  pieceEnds_.push_back(edges_.size());
  normals_.push_back(widest.normal);
}

// The least part of a unit direction along the edge's normal that leaves every point that clearance (m). A
// step with no turn keeps its distance, and so runs exactly along the wall.
double WallContact::leastOpening(const Edge& edge, double distance, double turn, double clearance) const {
  double least = turn == 0 ? 0 : -kInfinity;
  for (std::size_t i = edge.firstPoint; i < edge.endPoint; ++i)
    least = std::max(least, (clearance - std::max(points_[i].gap, 0.0) - turn * points_[i].lever) / distance);
  return least;
}

bool WallContact::isOpen(const Vec2& direction, double distance, double turn) const {
  std::size_t first = 0;
  for (const std::size_t end : pieceEnds_) {
    bool parted = false;
    for (; first < end; ++first) {
      const Edge& edge = edges_[first];
      parted = parted || dot(edge.normal, direction) >= leastOpening(edge, distance, turn, 0) - kAlongWall;
    }
    if (!parted) return false;
  }
  return true;
}

std::optional<Vec2> WallContact::openDirection(const Vec2& wanted, double distance, double turn) const {
  if (isOpen(wanted, distance, turn)) return wanted;
  // Where there is room it keeps a few roundings off the wall, so as not to catch on the next seam.
  for (const double clearance : {4 * rounding_, 0.0}) {
    std::optional<Vec2> best;
    double nearest = 1e-9;
    for (const Edge& edge : edges_) {
      effort_.spend(static_cast<std::int64_t>(edges_.size()));
      const double out = leastOpening(edge, distance, turn, clearance);
      if (out < -1 || out > kSteepestExit || turn * cross(wanted, edge.normal) < 0) continue;
      for (const double side : {-1, 1}) {
        const Vec2 direction = out * edge.normal + side * std::sqrt(1 - square(out)) * leftOf(edge.normal);
        if (dot(direction, wanted) <= nearest || !isOpen(direction, distance, turn)) continue;
        nearest = dot(direction, wanted);
        best = direction;
      }
    }
    if (best) return best;
  }
  return std::nullopt;
}

}  // namespace carom::kart
