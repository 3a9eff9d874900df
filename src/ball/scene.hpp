#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "ball/flight.hpp"
#include "geometry/mesh_tree.hpp"
#include "geometry/motion.hpp"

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
  bool isOfMesh() const { return id >> 32 != 0; }
};

class Scene;

// An obstacle that moves.
struct Mover {
  std::string body;  // its name in the frames
  RigidMotion motion;
  Vec3 anchor;                    // m, at rest: the point that the frames follow
  std::unique_ptr<Scene> atRest;  // its pieces, whose surfaces are those of the scene that holds it
  Bounds swept;

  // How long from time t, up to the path's horizon, the ball is certain not to touch it.
  double clearTime(const PathBound<Vec3>& path, double t) const;
};

// The flat face that a ball moves along.
struct Ground {
  Plane plane;
  int surface;
  const Piece* alone = nullptr;  // if the path stays within a room about it
};

// A sphere for the centre of a ball, within which it can touch only one of the fixed pieces.
struct Room {
  Vec3 center;           // m
  double radius = -1;    // m
  std::uint64_t id = 0;  // of that piece

  // Whether it holds all that is within `reach` (m) of the point.
  bool holds(const Vec3& point, double reach) const {
    const Vec3 moved = point - center;
    return reach <= radius && dot(moved, moved) <= square(radius - reach);
  }
};

// Everything that a ball can touch. Add to it, then finish() it.
class Scene {
 public:
  Scene() = default;
  Scene(const Scene&) = delete;  // `few` points into it
  Scene& operator=(const Scene&) = delete;

  void clear();
  int addSurface(const Surface& surface);
  void add(const Solid& solid, int surface, int patch = -1);
  void addPolygon(std::span<const Vec3> corners, int surface, int patch = -1);  // convex
  // `ofGroup`, unless it is empty, has a surface for each of the mesh's groups.
  void addMesh(MeshInstance mesh, int surface, std::vector<int> ofGroup = {});
  Scene& addMover(std::string body, const RigidMotion& motion, const Vec3& anchor);  // to add its pieces to
  void finish();
  void cutOpening(const Ring& rim);                 // a round one, down into a finished scene
  void addLining(const Solid& solid, int surface);  // what only a ball in that opening can touch

  const Surface& surface(int index) const { return surfaces_[index]; }
  Surface& surface(int index) { return surfaces_[index]; }
  int surfaceCount() const { return static_cast<int>(surfaces_.size()); }
  std::span<const Mover> movers() const { return movers_; }
  bool hasOpening() const { return rim_.has_value(); }
  const Bounds& bounds() const { return bounds_; }  // of all but the planes, at any time
  std::span<const Plane> planes() const { return planes_; }

  // All of the scene, if it is simple enough for vector lanes; otherwise null.
  const FewSolids* onlyFewSolids() const {
    return tree_.empty() && !rim_ && movers_.empty() ? &few_ : nullptr;
  }

  // Whether a ball's centre is over or in the opening. It gets there from above only.
  bool isInOpening(const Vec3& center, bool wasInside) const {
    if (!rim_) return false;
    const Vec3 local = toLocal(rim_->axes, center - rim_->center);
    return local.x * local.x + local.y * local.y <= square(rim_->radius + kFaceMargin) &&
           (local.z > 0 || wasInside);
  }

  // How long, up to the path's horizon, the ball is certain to touch nothing fixed. With `ground`, whatever
  // lies wholly behind its plane is left out, but for flush faces that overlie it.
  double clearTime(const PathBound<Vec3>& path, bool inOpening, const Ground* ground = nullptr) const;

  // The same from time t, with the movers.
  double clearTimeAt(double t, const PathBound<Vec3>& path, bool inOpening,
                     const Ground* ground = nullptr) const {
    double time = clearTime(path, inOpening, ground);
    for (const Mover& mover : movers_) time = lesser(mover.clearTime(path, t), time);
    return time;
  }

  // Lists every fixed piece within `distance` (m) of the point, and perhaps more. Those of meshes are kept in
  // `store`.
  void collect(const Vec3& point, double distance, std::vector<const Piece*>& pieces,
               std::vector<Piece>& store) const;

  // The room, of at most `widest` (m), about a ball that is outside any opening and touches the piece `id`.
  Room roomAt(const Vec3& center, double radius, std::uint64_t id, double widest) const;

 private:
  struct Mesh {
    MeshInstance instance;
    int surface;
    std::vector<int> ofGroup;
    std::vector<std::optional<Piece>> placed{};  // of each face, if there are few
  };

  std::optional<Piece> meshPiece(std::size_t mesh, std::uint32_t face) const;
  template <class Visit>
  void forEachNear(const Vec3& point, const double& distance, const Visit& visit) const;
  void placeMeshes();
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
  std::vector<Mover> movers_;
  double leastSize_ = kInfinity;  // m, of any surface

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
