#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ball/flight.hpp"
#include "geometry/mesh_tree.hpp"

namespace carom::ball {

struct Piece {  // NOLINT(bugprone-exception-escape): GLM's copies do not say that they cannot throw
  // An opening is cut in the ground by ignoring the ground while the ball's centre is over it.
  enum class Presence { Always, Outside, Inside };

  Solid solid;
  int surface = 0;
  int patch = -1;  // a number by which the referee tells parts of one surface apart
  Presence presence = Presence::Always;
  std::uint64_t id = 0;

  bool isPresent(bool inOpening) const {
    return presence != (inOpening ? Presence::Outside : Presence::Inside);
  }
};

// Everything that a ball can touch. Add to it, then finish() it.
class Scene {
 public:
  Scene() = default;
  Scene(const Scene&) = delete;  // `few` points into it
  Scene& operator=(const Scene&) = delete;

  void clear();
  int addSurface(Surface surface);
  void add(const Solid& solid, int surface, int patch = -1);
  void addPolygon(std::span<const Vec3> corners, int surface, int patch = -1);  // convex
  void addMesh(MeshInstance mesh, int surface);
  void finish();
  void cutOpening(const Ring& rim);                 // a round one, down into a finished scene
  void addLining(const Solid& solid, int surface);  // what only a ball in that opening can touch

  const Surface& surface(int index) const { return surfaces_[index]; }
  bool hasOpening() const { return rim_.has_value(); }
  const Bounds& bounds() const { return bounds_; }  // of all but the planes
  std::span<const Plane> planes() const { return planes_; }

  // All of the scene, if it is simple enough for vector lanes; otherwise null.
  const FewSolids* onlyFewSolids() const { return tree_.empty() && !rim_ ? &few_ : nullptr; }

  // Whether a ball's centre is over or in the opening. It gets there from above only.
  bool isInOpening(const Vec3& center, bool wasInside) const;

  // How long, up to the path's horizon, the ball is certain to touch nothing. With `ground`, the plane that
  // it moves along, whatever lies wholly behind that plane is left out.
  double clearTime(const PathBound<Vec3>& path, bool inOpening, const Plane* ground = nullptr) const;

  // Lists every piece within `distance` (m) of the point, and perhaps more. Those of meshes are kept in
  // `store`.
  void collect(const Vec3& point, double distance, std::vector<const Piece*>& pieces,
               std::vector<Piece>& store) const;

 private:
  struct Mesh {
    MeshInstance instance;
    int surface;
  };

  std::optional<Piece> meshPiece(std::size_t mesh, std::uint32_t triangle) const;
  Piece::Presence presenceOf(const Solid& solid) const;

  std::vector<Surface> surfaces_;
  std::vector<Piece> pieces_;  // once finished, the first `looseCount_` are outside the tree
  std::size_t looseCount_ = 0;
  std::vector<Bounds> looseBounds_;
  std::vector<Mesh> meshes_;
  BoundsTree tree_;  // over the other pieces, then the meshes
  Bounds bounds_;
  std::optional<Ring> rim_;
  std::vector<Piece> lining_;

  std::vector<Plane> planes_;
  std::vector<SolidBox> boxes_;
  std::vector<Capsule> capsules_;
  std::vector<Ring> rings_;
  FewSolids few_;
};

// Whether no part of the solid rises above the plane.
inline bool isBehind(const Solid& solid, const Plane& plane) {
  return extent(solid, plane.normal) <= dot(plane.point, plane.normal) + kTouchGap;
}

}  // namespace carom::ball
