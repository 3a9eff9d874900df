#pragma once

#include "ball/arena.hpp"
#include "ball/impulse.hpp"

namespace carom::ball {

// A ball placed within this of a surface touches it, and one in contact stays so over such a gap.
inline constexpr double kHeldGap = 1e-6;  // m

// A mesh that stands for a curve has no sharper crease than this.
inline constexpr double kFacetSine = 0.2924;  // 17°

// Takes a ball from a touch, through its impacts and any lasting contact, back to free flight or to its end.
class Contact {
 public:
  explicit Contact(const Arena& arena) : arena_(arena), physics_(arena.physics) {}

  // What a ball at this place and time touches or overlaps, nearest first.
  const Touches& touchesAt(const Vec3& center, double t = 0);

  void begin(Shot& shot);  // a ball just placed
  void meet(Shot& shot);   // a ball whose flight can go no further

  // When a mover first touches a ball that stays where it is; infinity if none does before the shot's end.
  double firstWake(Shot& shot) const;

 private:
  // contact.cpp: the events of a touch.
  void play(Shot& shot);
  bool reboundsClear(Shot& shot, Touch& touch);
  void resolveImpacts(Shot& shot);
  bool bounces(const Touch& touch, double closing) const;
  bool announce(Shot& shot, Touch& touch, bool isHit, bool lasting);
  bool announceMoves(Shot& shot);
  void release(Shot& shot, Touch& touch) const;
  void dropParted(Shot& shot);
  void refreshTouches(State& state, bool inOpening, double margin);
  void closeGaps(State& state);
  Support supportOf(const Touch& touch) const;

  // contact_facets.cpp: the faces of a mesh that stand for one smooth surface.
  bool continuesContact(Shot& shot, const Touch& touch, bool lasting);
  static bool stridesOverFacets(const Shot& shot);
  bool isFacetOfTouchedCurve(const Piece& piece) const;
  bool isPartOfCurve(const Touch& touch, const Vec3& before, double angleSine);

  // contact_rest.cpp: the ways in which a ball comes to a stand.
  bool isAtRest(const State& state);
  bool comesToRest(Shot& shot);
  bool standsSpinning(const Shot& shot);
  bool rattlesOnTheSpot(Shot& shot);
  bool settlesNearby(Shot& shot, double spot);
  void rest(Shot& shot);
  bool isCrushed(const Shot& shot);

  // contact_step.cpp: the motion between them.
  bool stepOnPlane(Shot& shot);
  bool keepsOnlyFace(const Shot& shot, double widest);
  void step(Shot& shot);
  double stepLength(const Shot& shot, const Pull<Vec3>& pull);
  double untilReleased(const State& state, const Vec3& pull);
  double untilOtherTouch(const Shot& shot, const PathBound<Vec3>& path);
  double untilPiece(const Piece& piece, const PathBound<Vec3>& path, const Mover* mover,
                    const RigidPose* pose, std::uint64_t id) const;
  bool touchesMover() const;
  bool kick(State& state, const Vec3& pull, double half, bool first);
  void removeGain(const State& from, const Vec3& meanPull, State& to) const;

  const Arena& arena_;
  const Physics& physics_;
  Neighbourhood near_;
  Touches touches_;
  Touches previous_;  // after a refresh: those that have ended
  std::vector<Support> supports_;
  Neighbourhood aside_;      // for looks that must not disturb near_
  Touches nearby_;           // what they find
  Room room_;                // about a ball on one flat face
  double lastPush_ = 0;      // m/s², of a single curved surface at the last step; 0 if there was none
  double lastPushTime_ = 0;  // s
};

}  // namespace carom::ball
