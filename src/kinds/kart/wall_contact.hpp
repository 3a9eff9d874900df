#pragma once
// The walls that a sliding kart leans on, and the directions that they leave open to it.

#include <optional>
#include <vector>

#include "kinds/kart/touch.hpp"

namespace carom::kart {

class WallContact {
 public:
  WallContact(const Scene& scene, const Hull& hull, Effort& effort)
      : scene_(scene), hull_(hull), effort_(effort) {}

  // Finds what the kart touches here, and the walls of the last call that it has barely left.
  void update(const Pose& pose);
  bool isEmpty() const { return pieceEnds_.empty(); }
  bool leansOn(const Vec2& normal) const;

  // The open direction nearest to `wanted` for a step of that distance (m) and turn (rad, small). There is
  // none if it would go against `wanted`, or if the turn steers into a wall.
  std::optional<Vec2> openDirection(const Vec2& wanted, double distance, double turn) const;

 private:
  // A corner of one outline, facing an edge of the other.
  struct Point {
    double gap;    // m
    double lever;  // m that the gap gains for each radian of turn
  };
  // An edge that parts the kart from a piece. The kart stays out while any one of the piece's edges does.
  struct Edge {
    Vec2 normal;  // from the piece to the kart
    std::size_t firstPoint;
    std::size_t endPoint;
  };

  void addPiece(const Placement& at, Footprint footprint);
  double leastOpening(const Edge& edge, double distance, double turn, double clearance) const;
  bool isOpen(const Vec2& direction, double distance, double turn) const;

  const Scene& scene_;
  const Hull& hull_;
  Effort& effort_;
  double rounding_ = 0;  // m
  std::vector<Point> points_;
  std::vector<Edge> edges_;
  std::vector<std::size_t> pieceEnds_;  // in `edges_`
  std::vector<Vec2> normals_;           // of each piece's widest gap
  std::vector<Vec2> lastNormals_;
};

}  // namespace carom::kart
