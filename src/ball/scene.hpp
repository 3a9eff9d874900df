#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ball/flight.hpp"
#include "geometry/mesh_tree.hpp"

namespace carom::ball {

struct Piece {  // NOLINT(bugprone-exception-escape): GLM's copies do not say that they cannot throw
  // The cup is cut out of the green by ignoring the green while the ball's centre is over the hole.
  enum class Presence { Always, OutsideCup, InsideCup };

  Solid solid;
  int surface = 0;
  int tile = -1;
  Presence presence = Presence::Always;
  std::uint64_t id = 0;

  bool isPresent(bool inCup) const {
    return presence != (inCup ? Presence::OutsideCup : Presence::InsideCup);
  }
};

struct Cup {
  Ring lip;
  double depth = 0;  // m
};

// Everything that a ball can touch. Add to it, then finish() it.
class Scene {
 public:
  Scene() = default;
  Scene(const Scene&) = delete;  // `few` points into it
  Scene& operator=(const Scene&) = delete;

  void clear();
  int addSurface(Surface surface);
  void add(const Solid& solid, int surface, int tile = -1);
  void addPolygon(std::span<const Vec3> corners, int surface, int tile = -1);  // convex
  void addMesh(MeshInstance mesh, int surface);
  void finish();
  void cutCup(const Cup& cup, int sideSurface, int bottomSurface);  // into a finished scene

  const Surface& surface(int index) const { return surfaces_[index]; }
  const std::optional<Cup>& cup() const { return cup_; }
  const Bounds& bounds() const { return bounds_; }  // of all but the planes
  std::span<const Plane> planes() const { return planes_; }

  // All of the scene, if it is simple enough for vector lanes; otherwise null.
  const FewSolids* onlyFewSolids() const { return tree_.empty() && !cup_ ? &few_ : nullptr; }

  // Whether a ball's centre is over or in the cup. It gets there from above only.
  bool isInCup(const Vec3& center, bool wasInCup) const;

  // How long, up to the path's horizon, the ball is certain to touch nothing. With `ground`, the plane that
  // it moves along, whatever lies wholly behind that plane is left out.
  double clearTime(const PathBound<Vec3>& path, bool inCup, const Plane* ground = nullptr) const;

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
  std::optional<Cup> cup_;
  std::array<Piece, 2> cupPieces_;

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
