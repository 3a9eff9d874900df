#include "kinds/kart/driver/shorten.hpp"

namespace carom::kart {
namespace {

constexpr int kFailuresInARow = 5;

class Shortener {
 public:
  Shortener(const Path& path, double margin, bool anyLastHeading, Probe& probe)
      : path_(path), wide_(probe.track.hull.grownBy(margin)), anyLastHeading_(anyLastHeading), probe_(probe) {
    wide_.half.x = probe.track.hull.half.x + probe.margin();
  }

  Path run() {
    Path result{path_[0]};
    for (std::size_t at = 0; at + 1 < path_.size();) {
      const Pose from = result.back();
      std::size_t best = at + 1;
      Pose arrival = path_[best];
      const auto tryFor = [&](std::size_t index) {
        const std::optional<Pose> pose = stepTo(from, index);
        if (!pose) return false;
        best = index;
        arrival = *pose;
        return true;
      };
      // Ever longer jumps, and then a bisection of the one after the best.
      const std::size_t last = path_.size() - 1;
      int failures = 0;
      for (std::size_t index = best; index < last && failures < kFailuresInARow;) {
        index = std::min(index + 1 + (index - at) / 4, last);
        failures = tryFor(index) ? 0 : failures + 1;
      }
      for (std::size_t jump = (best - at) / 8; jump > 0; jump /= 2) {
        if (best + jump < last) tryFor(best + jump);
      }
      result.push_back(arrival);
      at = best;
    }
    return result;
  }

 private:
  // One step to the place of pose `index`, after which the path can go on as it did.
  std::optional<Pose> stepTo(const Pose& from, std::size_t index) {
    const Pose& target = path_[index];
    const bool isLast = index + 1 == path_.size();
    if (target.position == from.position) {
      return probe_.canFollow(from, target) ? std::optional(target) : std::nullopt;
    }
    const Path arrivals = probe_.arrivals(from, target.position);
    for (const Pose& pose : arrivals) {
      // A step that the path took anyway, in several parts, needs no margin.
      if (turnBetween(pose, target) == 0 && probe_.canFollow(from, pose)) return pose;
      if (!probe_.abilities.drives(distanceBetween(from, pose))) continue;
      if ((isLast && !anyLastHeading_) || !probe_.canFollow(from, pose, wide_)) return std::nullopt;
      if (isLast || probe_.canFollow(pose, {pose.position, path_[index + 1].headingDeg})) return pose;
      if (length(pose.position - from.position) > 2 * probe_.turningRoom()) break;
    }
    return std::nullopt;
  }

  const Path& path_;
  Hull wide_;
  bool anyLastHeading_;
  Probe& probe_;
};

}  // namespace

Path shortened(const Path& path, double margin, bool anyLastHeading, Probe& probe) {
  return Shortener(path, margin, anyLastHeading, probe).run();
}

}  // namespace carom::kart
