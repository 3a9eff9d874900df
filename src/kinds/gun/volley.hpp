#pragma once

#include "kinds/gun/projectile.hpp"
#include "kinds/gun/settings.hpp"
#include "model/controls.hpp"

namespace carom::gun {

enum Result { kHit, kMiss };
enum OwnColumn { kShotsColumn, kHitsColumn, kXColumn, kYColumn, kZColumn };

std::string ballName(std::size_t shot);

// The shots of one run. All are settled first, since none affects another; the records are then read off them
// in time order, without holding any flight in memory.
class Volley {
 public:
  explicit Volley(const Settings& settings) : settings_(settings) {}

  void fire();  // Throws BadValue.

  std::size_t shots() const { return shots_.size(); }
  void report(Outcome& outcome) const;
  void writeEvents(Recorder& recorder) const;
  void writeFrames(Recorder& recorder);

 private:
  struct Shot {
    Ray muzzle;
    double firedAt;  // s
    double endsAt;   // s
    Vec3 end;        // m; absent for a ray that never meets the wall's plane
    Vec3 velocity;   // m/s, at the end; absent for a ray
    bool hit;
  };

  const std::vector<Control>& controls() const;
  Shot shoot(double t, const Ray& muzzle);
  Projectile projectile(double t, const Ray& muzzle) const;

  const Settings& settings_;
  Range range_;
  Timeline timeline_;
  std::vector<Shot> shots_;            // as fired
  std::vector<std::size_t> arrivals_;  // their numbers, as they end
  std::int64_t steps_ = 0;
  double end_ = 0;  // s
};

}  // namespace carom::gun
