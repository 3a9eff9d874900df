#pragma once
// Finding what a ball touches.

#include <vector>

#include "ball/scene.hpp"

namespace carom::ball {

inline constexpr int kSeatPlaces = 4;  // which stand for the circle on which a ball sits in a ring or cone

struct Touch {
  enum class Hold {
    Fresh,     // not yet part of a lasting contact
    Held,      // in lasting contact
    Released,  // the force has ended, but the ball has not yet moved away
  };

  Proximity near;
  double gap = 0;                // m
  const Piece* piece = nullptr;  // until the scene is next trimmed
  std::uint64_t id = 0;
  int surface = 0;
  int patch = -1;
  Hold hold = Hold::Fresh;
  int heldSurface = 0;  // the one that the last `contact` event named
  bool inSeat = false;
  double impulse = 0;  // m/s along the normal, in the last solve

  // Of a moving surface; else null, null and zero.
  const Mover* mover = nullptr;
  const RigidPose* pose = nullptr;
  Vec3 velocity{};  // m/s, at the touching point

  const Vec3& normal() const { return near.normal; }
  bool moves() const { return mover != nullptr && !mover->motion.isStill(); }
  double parting(const State& ball) const { return dot(ball.velocity - velocity, near.normal); }  // m/s
};

using Touches = std::vector<Touch>;

// The pieces near a ball, kept while it stays near them.
class Neighbourhood {
 public:
  void forget();

  // Makes pieces() hold all fixed ones within `reach` (m) of the point. If they must be found anew, `spare`
  // (m) is added.
  void cover(const Scene& scene, const Vec3& point, double reach, double spare = 0);
  const std::vector<const Piece*>& pieces() const { return pieces_; }

  // Lists the places whose gap at time t is at most `margin` (m), nearest first. Of the faces that meet in a
  // seam or a convex edge only one is listed, by preference one in `previous`. With no finite time, the
  // movers are left out.
  void findTouches(const Scene& scene, const Vec3& center, double radius, double margin, bool inOpening,
                   const Touches& previous, Touches& touches, double t = kInfinity);

  double seatRadius = kSeatRadius;  // m

 private:
  void addFixed(const Scene& scene, const Vec3& center, double radius, double margin, bool inOpening,
                Touches& touches);
  void addMoving(const Scene& scene, const Vec3& center, double radius, double margin, double t,
                 Touches& touches);

  Vec3 anchor_;
  double reach_ = -1;
  std::vector<const Piece*> pieces_;
  std::vector<Neighbourhood> ofMovers_;  // each in its rest frame
  RigidPose pose_;                       // in that of a mover: where it was at the last search
};

// What is added to the ids of a mover's pieces, in its touches.
inline std::uint64_t moverId(std::size_t index) {
  return std::uint64_t{1} << 59 | std::uint64_t{index} << 34;
}

}  // namespace carom::ball
