// A mesh stands for a curve by many flat faces, and for a plane by faces whose corners are rounded. A ball
// meets each of them as it is. But while it only hops from one to the next, it is said to be in one lasting
// contact.

#include <algorithm>

#include "ball/contact.hpp"

namespace carom::ball {
namespace {

constexpr double kHopGravity = 10;  // m/s², under which a hop stays lower than a quarter of the radius

// Of the angle between two normals, up to a right angle.
double sineBetween(const Vec3& a, const Vec3& b) { return dot(a, b) > 0 ? length(cross(a, b)) : 1; }

}  // namespace

// Whether a touch that is about to be told only goes on with the last one. It notes the touch for the next.
bool Contact::continuesContact(Shot& shot, const Touch& touch, bool lasting) {
  Footing& footing = shot.footing;
  if (!lasting && footing.surface < 0) return false;
  const double hopSpeed = std::sqrt(0.5 * kHopGravity * physics_->radius);
  const auto continuesFrom = [&](const Vec3& before, bool amongFacets) {
    const double sine = sineBetween(before, touch.normal());
    if (sine > kFacetSine) return false;
    if (amongFacets) return true;
    if (sine < 1e-9) return false;
    if (!touch.piece->isOfMesh()) return sine <= kTileRoundingSine;
    return sine <= kMeshRoundingSine || isPartOfCurve(touch, before, sine);
  };
  bool continues = false;
  if (std::holds_alternative<Facet>(touch.piece->solid) &&
      -touch.parting(shot.state) * scene_->surface(touch.surface).restitution <= hopSpeed) {
    const bool same = footing.surface == touch.surface;
    continues = std::ranges::any_of(touches_, [&](const Touch& other) {
      return &other != &touch && other.hold == Touch::Hold::Held && other.surface == touch.surface &&
             continuesFrom(other.normal(), same && footing.amongFacets);
    });
    continues = continues || (same && shot.state.t - footing.t <= 2 * hopSpeed / kHopGravity &&
                              continuesFrom(footing.normal, footing.amongFacets));
  }
  shot.progress.facetsCrossed += continues ? 1 : 0;
  footing = {lasting || continues ? touch.surface : -1, continues, shot.state.t, touch.normal()};
  return continues;
}

// Finding the instant of every crease is dear, and a ball that circles in a funnel may cross tens of
// thousands. So after the first hundreds, it steps across them as it would over a smooth surface, and is put
// back on the mesh.
bool Contact::stridesOverFacets(const Shot& shot) {
  constexpr int kMostFacets = 600;
  constexpr std::int64_t kLeastSteps = 20'000;
  return shot.progress.facetsCrossed > kMostFacets && shot.steps > kLeastSteps && shot.footing.amongFacets;
}

bool Contact::isFacetOfTouchedCurve(const Piece& piece) const {
  const auto* facet = std::get_if<Facet>(&piece.solid);
  return facet != nullptr && std::ranges::any_of(touches_, [&](const Touch& touch) {
           return touch.surface == piece.surface &&
                  length(cross(touch.normal(), facet->normal)) <= kFacetSine;
         });
}

// A crease is one of a curve if some face beside the touched one turns gently yet another way. Between two
// planes it is a real one.
bool Contact::isPartOfCurve(const Touch& touch, const Vec3& before, double angleSine) {
  const Facet facet = std::get<Facet>(touch.piece->solid);
  const Vec3 earlier = touch.mover != nullptr ? toLocal(touch.pose->axes, before) : before;
  const auto turnsOn = [&](const Piece* piece) {
    const auto* beside = std::get_if<Facet>(&piece->solid);
    if (beside == nullptr || piece->surface != touch.surface) return false;
    const double turn = length(cross(beside->normal, facet.normal));
    return turn <= kFacetSine && std::min(turn, length(cross(beside->normal, earlier))) > 0.25 * angleSine;
  };
  for (int i = 0; i < facet.count; ++i) {
    aside_.forget();
    aside_.cover(touch.mover != nullptr ? *touch.mover->atRest : *scene_, facet.corners[i], kHeldGap);
    const auto isBeside = [&](const Piece* piece) {
      return turnsOn(piece) && proximity(piece->solid, facet.corners[i]).distance <= kHeldGap;
    };
    if (std::ranges::any_of(aside_.pieces(), isBeside)) return true;
  }
  return false;
}

}  // namespace carom::ball
