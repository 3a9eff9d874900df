#include "ball/scene.hpp"

#include <algorithm>
#include <utility>

namespace carom::ball {
namespace {

constexpr std::size_t kMostLoose = 16;  // with more, the tree is faster than testing each

template <class Form>
FewSolids::Array<Form> gather(std::span<const Piece> pieces, std::vector<Form>& forms) {
  forms.clear();
  for (const Piece& piece : pieces) {
    if (const auto* form = std::get_if<Form>(&piece.solid)) forms.push_back(*form);
  }
  return {forms.data(), static_cast<int>(forms.size())};
}

bool isBehind(const Bounds& bounds, const Plane& plane, double depth) {
  const Vec3& n = plane.normal;
  const Vec3 top(n.x > 0 ? bounds.high.x : bounds.low.x, n.y > 0 ? bounds.high.y : bounds.low.y,
                 n.z > 0 ? bounds.high.z : bounds.low.z);
  return dot(top - plane.point, n) <= -depth;
}

// False only if the centre stays well outside the cylinder over the rim. It takes no square root.
bool mayReachRim(const Ring& rim, const PathBound<Vec3>& path) {
  const Vec3 offset = tangentPart(path.position - rim.center, rim.axes.z);
  return dot(offset, offset) <= square(1.01 * rim.radius + travelOf(path));
}

}  // namespace

double Mover::clearTime(const PathBound<Vec3>& path, double t) const {
  if (!PathReach(path).includes(swept, path.horizon)) return path.horizon;
  return atRest->clearTime(motion.pathAtRest(motion.at(t), path), false);
}

void Scene::clear() {
  movers_.clear();
  leastSize_ = kInfinity;
  surfaces_.clear();
  pieces_.clear();
  meshes_.clear();
  rim_.reset();
  lining_.clear();
}

int Scene::addSurface(const Surface& surface) {
  leastSize_ = std::min(leastSize_, surface.size);
  surfaces_.push_back(surface);
  return static_cast<int>(surfaces_.size()) - 1;
}

void Scene::add(const Solid& solid, int surface, int patch) {
  pieces_.push_back({solid, surface, patch, Piece::Presence::Always, pieces_.size()});
}

void Scene::addPolygon(std::span<const Vec3> corners, int surface, int patch) {
  const auto addFacet = [&](std::span<const Vec3> some) {
    const std::optional<Facet> facet = makeFacet(some);
    if (!facet || std::abs(dot(some.back() - some[0], facet->normal)) > 0.1 * kTouchGap) return false;
    add(*facet, surface, patch);
    return true;
  };
  // A fan of quadrilaterals; of triangles where four corners are not quite in one plane.
  for (std::size_t i = 1; i + 1 < corners.size(); ++i) {
    if (i + 2 < corners.size() &&
        addFacet(std::array{corners[0], corners[i], corners[i + 1], corners[i + 2]})) {
      ++i;
    } else if (const auto triangle = makeFacet(std::array{corners[0], corners[i], corners[i + 1]})) {
      add(*triangle, surface, patch);
    }
  }
}

void Scene::addMesh(MeshInstance mesh, int surface, std::vector<int> ofGroup) {
  if (!mesh.shared->tree.empty()) meshes_.push_back({std::move(mesh), surface, std::move(ofGroup)});
}

Scene& Scene::addMover(std::string body, const RigidMotion& motion, const Vec3& anchor) {
  movers_.push_back({std::move(body), motion, anchor, std::make_unique<Scene>(), {}});
  return *movers_.back().atRest;
}

void Scene::finish() {
  const bool few = pieces_.size() <= kMostLoose;
  const auto isLoose = [few](const Piece& piece) {
    return std::holds_alternative<Plane>(piece.solid) ||
           (few && !std::holds_alternative<Facet>(piece.solid) && !std::holds_alternative<Tube>(piece.solid));
  };
  if (!std::all_of(pieces_.begin(), pieces_.end(), isLoose))
    std::stable_partition(pieces_.begin(), pieces_.end(), isLoose);
  looseCount_ = static_cast<std::size_t>(std::count_if(pieces_.begin(), pieces_.end(), isLoose));
  const auto loose = std::span<const Piece>(pieces_).first(looseCount_);
  few_ = {gather(loose, planes_), gather(loose, boxes_), gather(loose, capsules_), gather(loose, rings_)};

  bounds_ = {};
  looseBounds_.clear();
  std::vector<Bounds> items;
  for (std::size_t i = 0; i < pieces_.size(); ++i) {
    const Bounds bounds = boundsOf(pieces_[i].solid);
    (i < looseCount_ ? looseBounds_ : items).push_back(bounds);
    if (!std::holds_alternative<Plane>(pieces_[i].solid)) bounds_.add(bounds);
  }
  for (const Mesh& mesh : meshes_) bounds_.add(items.emplace_back(mesh.instance.bounds()));
  if (!items.empty() || !tree_.empty()) tree_ = BoundsTree(items, 1);
  placeMeshes();
  for (Mover& mover : movers_) {
    mover.atRest->finish();
    mover.swept = mover.motion.sweep(mover.atRest->bounds());
    bounds_.add(mover.swept);
  }
}

void Scene::cutOpening(const Ring& rim) {
  rim_ = rim;
  for (Piece& piece : pieces_) piece.presence = presenceOf(piece.solid);
  placeMeshes();
}

void Scene::addLining(const Solid& solid, int surface) {
  lining_.push_back({solid, surface, -1, Piece::Presence::Inside, pieces_.size() + lining_.size()});
}

Piece::Presence Scene::presenceOf(const Solid& solid) const {
  if (!rim_) return Piece::Presence::Always;
  // On curved ground, the faces round the opening rise a little above its rim.
  const auto* facet = std::get_if<Facet>(&solid);
  const bool cut = ball::isBehind(solid, {rim_->center, rim_->axes.z}) ||
                   (facet != nullptr && std::abs(dot(facet->normal, rim_->axes.z)) > 0.8 &&
                    proximity(*facet, rim_->center).distance < rim_->radius);
  return cut ? Piece::Presence::Outside : Piece::Presence::Always;
}

std::optional<Piece> Scene::meshPiece(std::size_t mesh, std::uint32_t face) const {
  const std::optional<Facet> facet = meshes_[mesh].instance.facet(face);
  if (!facet) return std::nullopt;
  const std::uint32_t triangle = meshes_[mesh].instance.shared->tree.itemAt(face);
  const std::vector<int>& ofGroup = meshes_[mesh].ofGroup;
  const int surface =
      ofGroup.empty() ? meshes_[mesh].surface : ofGroup[meshes_[mesh].instance.shared->groupOf(triangle)];
  Piece piece{*facet, surface, -1, Piece::Presence::Always, std::uint64_t{mesh + 1} << 32 | triangle};
  piece.presence = presenceOf(piece.solid);
  return piece;
}

// A small mesh is placed once, and not at every step: that is a quarter of the time of a ball in a funnel.
void Scene::placeMeshes() {
  std::size_t room = kSmallMesh;  // for all, since noise may have the scene built anew for every run
  for (std::size_t i = 0; i < meshes_.size(); ++i) {
    const std::size_t count = meshes_[i].instance.shared->mesh.triangles.size();
    meshes_[i].placed.clear();
    if (count > room) continue;
    room -= count;
    for (std::uint32_t face = 0; face < count; ++face) meshes_[i].placed.push_back(meshPiece(i, face));
  }
}

[[gnu::flatten]] double Scene::clearTime(const PathBound<Vec3>& path, bool inOpening,
                                         const Ground* ground) const {
  double time = path.horizon;
  const bool mayBeOverlaid = ground != nullptr && leastSize_ < surfaces_[ground->surface].size;
  const auto test = [&](const Piece& piece) {
    if (!piece.isPresent(inOpening)) return;
    if (ground == nullptr || !ball::isBehind(piece.solid, ground->plane)) {
      const auto* facet = std::get_if<Facet>(&piece.solid);
      time = std::min(time, facet != nullptr ? carom::clearTime(*facet, path, time)
                                             : carom::clearTime(piece.solid, path));
    } else if (mayBeOverlaid && surfaces_[piece.surface].overlies(surfaces_[ground->surface])) {
      const auto& [point, normal] = ground->plane;
      if (extent(piece.solid, normal) >= dot(point, normal) - kTouchGap)
        time = std::min(time, timeOffFace(piece.solid, normal, path));
    }
  };
  if (ground == nullptr && !inOpening) {
    forEachSolid(few_, [&](const auto& solid) { time = lesser(carom::clearTime(solid, path), time); });
  } else {
    for (std::size_t i = 0; i < looseCount_; ++i) test(pieces_[i]);
  }
  if (rim_ && inOpening) {
    for (const Piece& piece : lining_) test(piece);
    time = std::min(time, timeInCylinder(*rim_, rim_->radius + 2 * kFaceMargin, true, path));
  } else if (rim_ && ground != nullptr && dot(path.position - rim_->center, rim_->axes.z) > 0 &&
             mayReachRim(*rim_, path)) {
    time = std::min(time, timeInCylinder(*rim_, rim_->radius, false, path));
  }

  if (tree_.empty()) return time;
  if (ground != nullptr && ground->alone != nullptr && !mayBeOverlaid &&
      ball::isBehind(ground->alone->solid, ground->plane))
    return time;
  const std::size_t treePieces = pieces_.size() - looseCount_;
  const PathReach reach(path);
  tree_.search(
      path.position,
      [&](const Bounds& bounds) {
        return !(ground != nullptr && isBehind(bounds, ground->plane, mayBeOverlaid ? 2 * kTouchGap : 0)) &&
               reach.includes(bounds, time);
      },
      [&](std::uint32_t place) {
        const std::uint32_t item = tree_.itemAt(place);
        if (item < treePieces) return test(pieces_[looseCount_ + item]);
        const std::size_t mesh = item - treePieces;
        const MeshInstance& instance = meshes_[mesh].instance;
        const PathBound<Vec3> inFile = instance.pathInFile(path);
        const PathReach reachInFile(inFile);
        instance.shared->tree.search(
            inFile.position,
            [&](const Bounds& bounds) { return time > 0 && reachInFile.includes(bounds, time); },
            [&](std::uint32_t face) {
              if (!instance.shared->mayReach(face, inFile, time)) return;
              if (const auto& placed = meshes_[mesh].placed; !placed.empty()) {
                if (placed[face]) test(*placed[face]);
              } else if (mayBeOverlaid ||
                         !instance.shared->isBeyond(face, inFile.position,
                                                    reach.farthest(time) / instance.placement.leastScale())) {
                if (const auto piece = meshPiece(mesh, face)) test(*piece);
              }
            },
            std::span(instance.shared->corners));
      });
  return time;
}

// Calls `visit(piece, lasts)` for every piece within `distance` (m) of the point, and perhaps more, but not
// for the lining. `visit` may shorten the distance. A piece that does not last was made for that call.
template <class Visit>
void Scene::forEachNear(const Vec3& point, const double& distance, const Visit& visit) const {
  for (std::size_t i = 0; i < looseCount_; ++i) {
    if (isWithin(looseBounds_[i], point, distance)) visit(pieces_[i], true);
  }
  const std::size_t treePieces = pieces_.size() - looseCount_;
  tree_.search(
      point, [&](const Bounds& bounds) { return isWithin(bounds, point, distance); },
      [&](std::uint32_t place) {
        const std::uint32_t item = tree_.itemAt(place);
        if (item < treePieces) return visit(pieces_[looseCount_ + item], true);
        const std::size_t mesh = item - treePieces;
        const MeshInstance& instance = meshes_[mesh].instance;
        const Vec3 inFile = instance.pointInFile(point);
        double reach = distance / instance.placement.leastScale();
        instance.shared->tree.search(
            inFile, [&](const Bounds& bounds) { return isWithin(bounds, inFile, reach); },
            [&](std::uint32_t face) {
              const double before = distance;
              if (const auto& placed = meshes_[mesh].placed; !placed.empty()) {
                if (placed[face]) visit(*placed[face], true);
              } else if (!instance.shared->isBeyond(face, inFile, reach)) {
                if (const auto piece = meshPiece(mesh, face)) visit(*piece, false);
              }
              if (distance < before) reach = distance / instance.placement.leastScale();
            });
      });
}

[[gnu::flatten]] void Scene::collect(const Vec3& point, double distance, std::vector<const Piece*>& pieces,
                                     std::vector<Piece>& store) const {
  pieces.clear();
  store.clear();
  for (const Piece& piece : lining_) pieces.push_back(&piece);
  forEachNear(point, distance, [&](const Piece& piece, bool lasts) {
    lasts ? pieces.push_back(&piece) : store.push_back(piece);
  });
  for (const Piece& piece : store) pieces.push_back(&piece);
}

[[gnu::flatten]] Room Scene::roomAt(const Vec3& center, double radius, std::uint64_t id,
                                    double widest) const {
  constexpr double kSpare = 2e-6;  // m, twice the widest gap of a touch
  double nearest = radius + kSpare + widest;
  forEachNear(center, nearest, [&](const Piece& piece, bool /*lasts*/) {
    const Solid& solid = piece.solid;
    const auto* facet = std::get_if<Facet>(&solid);
    if (piece.id == id || (facet != nullptr && isBeyond(*facet, center, nearest))) return;
    // What is not convex may shorten a step from afar, but only once the path can reach its box.
    const bool hollow = std::holds_alternative<Ring>(solid) || std::holds_alternative<Tube>(solid);
    nearest = std::min(nearest, hollow ? length(offsetFrom(boundsOf(solid), center))
                                       : std::max(proximity(solid, center).distance, 0.0));
  });
  return {center, nearest - radius - kSpare, id};
}

}  // namespace carom::ball
