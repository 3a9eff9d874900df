#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "ball/lanes/kernel.hpp"
#include "geometry/mesh_tree.hpp"
#include "geometry/motion.hpp"
#include "model/words.hpp"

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
};

// Where an arc must end.
struct Stop {
  double time;           // s
  bool touches = false;  // or else it has only been searched so far
  int probes = 0;
};

// Everything that a ball can touch. Add to it, then finish() it.
class Scene {
 public:
  Scene() = default;
  Scene(const Scene&) = delete;  // loose() points into it
  Scene& operator=(const Scene&) = delete;

  void clear();
  int addSurface(const Surface& surface);
  void add(const Solid& solid, int surface, int patch = -1);
  void addPolygon(std::span<const Vec3> corners, int surface, int patch = -1);  // convex
  // `ofGroup`, unless it is empty, has a surface for each of the mesh's groups.
  void addMesh(MeshInstance mesh, int surface, std::vector<int> ofGroup = {});
  Scene& addMover(std::string body, const RigidMotion& motion, const Vec3& anchor);  // to add its pieces to
  void cutOpening(const Ring& rim) { rim_ = rim; }  // a round one, down into the ground
  void addLining(const Solid& solid, int surface);  // what only a ball in that opening can touch
  void finish();

  const Surface& surface(int index) const { return surfaces_[index]; }
  double wordOf(int index) const {
    return numberOfWord(index < 0 ? std::string_view() : surfaces_[index].name);
  }
  std::span<const Mover> movers() const { return movers_; }
  bool hasOpening() const { return rim_.has_value(); }
  const Bounds& bounds() const { return bounds_; }  // of all but the planes, at any time
  std::span<const Plane> planes() const { return planes_; }

  // The few pieces that the kernels search, and a bit for each of them that a ball need not be tested
  // against: those that an opening takes away, and those wholly behind a flat face that it moves along.
  const LooseScene& loose() const { return loose_; }
  const Piece& loosePiece(int index) const { return pieces_[index]; }
  std::uint64_t absent(bool inOpening) const { return absent_[inOpening ? 1 : 0]; }
  std::uint64_t behind(const Piece& ground, const Plane& face) const;

  // Whether balls in two scenes can go side by side in lanes: they differ only in the numbers of a few
  // solids.
  bool hasFormOf(const Scene& other) const { return this == &other || (isPlain() && form_ == other.form_); }
  bool isPlain() const { return !form_.empty(); }

  // Whether a flush face could take the place of this surface.
  bool mayOverlie(int surface) const { return leastSize_ < surfaces_[surface].size; }

  // Whether a ball's centre is over or in the opening. It gets there from above only.
  bool isInOpening(const Vec3& center, bool wasInside) const {
    if (!rim_) return false;
    const Vec3 local = toLocal(rim_->axes, center - rim_->center);
    return local.x * local.x + local.y * local.y <= square(rim_->radius + kFaceMargin) &&
           (local.z > 0 || wasInside);
  }

  // How long, up to the path's horizon, a ball outside any opening is certain to touch nothing fixed.
  double clearTime(const PathBound<Vec3>& path) const;

  // Searches an arc, up to `limit` (s), for all that the kernels do not. With `ground`, whatever lies wholly
  // behind its plane is left out, but for flush faces that overlie it.
  Stop stopAlong(const Arc& arc, double limit, double radius, bool inOpening, const Ground* ground) const;

  // Lists every fixed piece within `distance` (m) of the point, and perhaps more.
  void collect(const Vec3& point, double distance, std::vector<const Piece*>& pieces) const;

  // The faces of meshes are placed when they are first met. If there are many by now, this forgets them.
  void trim() const;

  // How far (m), up to `widest`, a ball can move without touching any piece but the one of this id.
  double roomAt(const Vec3& center, double radius, bool inOpening, std::uint64_t id, double widest) const;

 private:
  struct Mesh {
    MeshInstance instance;
    int surface;
    std::vector<int> ofGroup;
  };

  const Piece* meshPiece(std::size_t mesh, std::uint32_t face) const;  // null if it has no area
  template <class Visit>
  void forEachNear(const Vec3& point, const double& distance, const Visit& visit) const;
  template <class Backward, class Visit>
  void forEachAlong(const PathBound<Vec3>& path, const double& time, const Backward& backward,
                    const Visit& visit) const;
  void sortPieces();
  void listLoose();
  Piece::Presence presenceOf(const Solid& solid) const;

  std::vector<Surface> surfaces_;
  std::vector<Piece> added_;
  std::vector<Mesh> meshes_;
  std::optional<Ring> rim_;
  std::vector<Mover> movers_;
  double leastSize_ = kInfinity;  // m, of any surface

  // Once it is finished:
  std::vector<Piece> pieces_;  // the loose ones, any further planes, and from `firstInTree_` the rest
  std::size_t firstInTree_ = 0;
  BoundsTree tree_;  // over the rest, and then the meshes unless their faces are loose
  Bounds bounds_;
  std::vector<Plane> planes_;
  std::vector<LooseSolid> solids_;
  std::vector<Bounds> aside_;
  LooseScene loose_;
  std::vector<int> form_;  // empty unless the loose solids are all that there is, and none is a facet
  std::array<std::uint64_t, 2> absent_{};
  mutable std::unordered_map<std::uint64_t, std::optional<Piece>> placed_;  // by mesh and face
  mutable std::vector<std::pair<Vec3, std::uint64_t>> behind_;  // by loose piece, for its last normal
};

// Whether no part of the solid rises above the plane.
inline bool isBehind(const Solid& solid, const Plane& plane) {
  return extent(solid, plane.normal) <= dot(plane.point, plane.normal) + kTouchGap;
}

}  // namespace carom::ball
