#include "ball/scene.hpp"

#include <algorithm>
#include <utility>

namespace carom::ball {
namespace {

constexpr std::size_t kMostAside = 8;  // boxes, after which the last grows

bool isEndless(const Piece& piece) {
  return std::holds_alternative<Plane>(piece.solid) || std::holds_alternative<Bore>(piece.solid);
}

}  // namespace

void Scene::clear() {
  movers_.clear();
  leastSize_ = kInfinity;
  surfaces_.clear();
  added_.clear();
  meshes_.clear();
  rim_.reset();
}

int Scene::addSurface(const Surface& surface) {
  leastSize_ = std::min(leastSize_, surface.size);
  surfaces_.push_back(surface);
  return static_cast<int>(surfaces_.size()) - 1;
}

void Scene::add(const Solid& solid, int surface, int patch) {
  added_.push_back({solid, surface, patch, Piece::Presence::Always, added_.size()});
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

void Scene::addLining(const Solid& solid, int surface) {
  added_.push_back({solid, surface, -1, Piece::Presence::Inside, added_.size()});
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

const Piece* Scene::meshPiece(std::size_t mesh, std::uint32_t face) const {
  const auto [entry, isNew] = placed_.try_emplace(std::uint64_t{mesh} << 32 | face);
  std::optional<Piece>& piece = entry->second;
  const auto& [instance, own, ofGroup] = meshes_[mesh];
  if (const std::optional<Facet> facet = isNew ? instance.facet(face) : std::nullopt) {
    const std::uint32_t triangle = instance.shared->tree.itemAt(face);
    piece = {*facet, ofGroup.empty() ? own : ofGroup[instance.shared->groupOf(triangle)], -1,
             presenceOf(*facet), std::uint64_t{mesh + 1} << 32 | triangle};
  }
  return piece ? &*piece : nullptr;
}

void Scene::trim() const {
  constexpr std::size_t kMostPlaced = 1 << 15;
  if (placed_.size() > kMostPlaced) placed_.clear();
  for (const Mover& mover : movers_) mover.atRest->trim();
}

// With more than a few pieces, a tree is faster than testing each.
void Scene::sortPieces() {
  constexpr std::ptrdiff_t kFewShapes = 16;
  std::size_t count = added_.size();
  for (const Mesh& mesh : meshes_) count += mesh.instance.shared->mesh.triangles.size();
  const bool few = count <= kMostLoose;
  const auto isFacet = [](const Piece& piece) { return std::holds_alternative<Facet>(piece.solid); };
  const bool fewShapes = few || std::ranges::count(added_, false, isFacet) <= kFewShapes;
  enum Rank { kEndless, kShape, kFacet, kInTree };
  const auto rankOf = [&](const Piece& piece) {
    if (isEndless(piece)) return kEndless;
    if (isFacet(piece)) return few ? kFacet : kInTree;
    return fewShapes && !std::holds_alternative<Tube>(piece.solid) ? kShape : kInTree;
  };
  // Under noise on the scene this is done for every run, and a stable sort would allocate.
  const auto take = [&](Rank rank) {
    for (const Piece& piece : added_) {
      if (rankOf(piece) == rank) pieces_.push_back(piece);
    }
  };
  pieces_.clear();
  for (const Rank rank : {kEndless, kShape, kFacet}) take(rank);
  for (std::size_t i = 0; i < meshes_.size() && few; ++i) {
    for (std::uint32_t face = 0; face < meshes_[i].instance.shared->mesh.triangles.size(); ++face) {
      if (const Piece* piece = meshPiece(i, face)) pieces_.push_back(*piece);
    }
  }
  firstInTree_ = pieces_.size();
  take(kInTree);
  for (Piece& piece : pieces_) {
    if (piece.presence != Piece::Presence::Inside) piece.presence = presenceOf(piece.solid);
  }

  std::vector<Bounds> items;
  aside_.clear();
  for (const Piece& piece : std::span(pieces_).subspan(firstInTree_)) items.push_back(boundsOf(piece.solid));
  if (!items.empty()) aside_.emplace_back();
  for (const Bounds& bounds : items) aside_[0].add(bounds);
  for (std::size_t i = 0; i < meshes_.size() && !few; ++i)
    aside_.push_back(items.emplace_back(meshes_[i].instance.bounds()));
  if (!items.empty() || !tree_.empty()) tree_ = BoundsTree(items, 1);
}

void Scene::listLoose() {
  solids_.clear();
  planes_.clear();
  absent_ = {};
  loose_ = {};
  for (const Piece& piece : std::span(pieces_).first(firstInTree_)) {
    const Bounds bounds = boundsOf(piece.solid);
    const auto* plane = std::get_if<Plane>(&piece.solid);
    if (plane != nullptr && piece.presence != Piece::Presence::Inside) planes_.push_back(*plane);
    if (!isEndless(piece)) bounds_.add(bounds);
    if (solids_.size() == kMostLoose) {
      aside_.push_back(bounds);
      continue;
    }
    for (const bool inOpening : {false, true})
      absent_[inOpening ? 1 : 0] |= std::uint64_t{!piece.isPresent(inOpening)} << solids_.size();
    solids_.push_back({static_cast<LooseSolid::Shape>(piece.solid.index()),
                       std::visit([](const auto& form) -> const void* { return &form; }, piece.solid), bounds,
                       surfaces_.empty() ? nullptr : &surfaces_[piece.surface]});
    if (solids_.back().shape == LooseSolid::Shape::Facet) {
      loose_.ofFacets.add(bounds);
    } else {
      ++loose_.firstFacet;
    }
  }
  behind_.assign(solids_.size(), {});
}

void Scene::finish() {
  placed_.clear();
  sortPieces();
  for (Mover& mover : movers_) {
    mover.atRest->finish();
    aside_.push_back(mover.swept = mover.motion.sweep(mover.atRest->bounds()));
  }
  bounds_ = {};
  for (const Bounds& bounds : aside_) bounds_.add(bounds);
  listLoose();
  if (rim_) aside_.push_back({rim_->center - rim_->radius, rim_->center + rim_->radius});
  for (; aside_.size() > kMostAside; aside_.pop_back()) aside_[kMostAside - 1].add(aside_.back());
  loose_.solids = solids_.data();
  loose_.count = static_cast<int>(solids_.size());
  loose_.aside = aside_.data();
  loose_.asideCount = static_cast<int>(aside_.size());
  form_.clear();
  if (!aside_.empty() || loose_.firstFacet < loose_.count) return;
  for (const Piece& piece : pieces_) {
    const auto isTurned = [](const auto& form) {
      if constexpr (requires { form.axes; }) return !form.axes.aligned;
      return false;
    };
    form_.push_back(static_cast<int>(2 * piece.solid.index()) + (std::visit(isTurned, piece.solid) ? 1 : 0));
  }
  form_.push_back(-1);
}

std::uint64_t Scene::behind(const Piece& ground, const Plane& face) const {
  const bool isLoose =
      !std::less()(&ground, pieces_.data()) && std::less()(&ground, pieces_.data() + solids_.size());
  std::pair<Vec3, std::uint64_t> fresh;
  auto& [normal, bits] = isLoose ? behind_[&ground - pieces_.data()] : fresh;
  if (normal == face.normal) return bits;
  normal = face.normal;
  bits = 0;
  for (std::size_t i = 0; i < solids_.size(); ++i)
    bits |= std::uint64_t{isBehind(pieces_[i].solid, face)} << i;
  return bits;
}

}  // namespace carom::ball
