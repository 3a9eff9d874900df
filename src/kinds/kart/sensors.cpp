#include "kinds/kart/sensors.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace carom::kart {
namespace {

constexpr double kFlush = 1e-9;  // m; a sensor this near to a surface is on it

// The ray's line meets a convex outline where the corners change sides.
double distanceAlongRay(Footprint footprint, const Placement& ray) {
  double enters = kInfinity;
  double leaves = -kInfinity;
  Vec2 last = ray.local(footprint.back().point);
  for (const Corner& corner : footprint) {
    const Vec2 next = ray.local(corner.point);
    if (next.y == 0 || (last.y < 0) != (next.y < 0)) {
      const double at = next.y == 0 ? next.x : next.x + (last.x - next.x) * (next.y / (next.y - last.y));
      enters = std::min(enters, at);
      leaves = std::max(leaves, at);
    }
    last = next;
  }
  return enters >= -kFlush || leaves > kFlush ? std::max(enters, 0.0) : kInfinity;
}

}  // namespace

double castRay(const Scene& scene, const Vec2& origin, const Vec2& direction, double range, double stride) {
  double nearest = range;
  for (double from = 0; from < nearest; from += stride, stride *= 2) {
    Rect stretch = Rect::around(origin + from * direction, 0);
    stretch.include(Rect::around(origin + std::min(from + stride, nearest) * direction, 0));
    scene.tree.search(stretch, [&](std::uint32_t piece) {
      nearest = std::min(nearest, distanceAlongRay(scene.footprint(piece), {origin, direction}));
    });
  }
  return nearest;
}

Sensors::Sensors(const std::vector<Sensor>& sensors, const Scene& scene, const Hull& hull, double controlHz,
                 std::uint64_t seed)
    : sensors_(sensors), scene_(scene), hull_(hull), controlHz_(controlHz), readings_(sensors.size()) {
  for (const Sensor& sensor : sensors) {
    directions_.push_back(directionDeg(sensor.angleDeg));
    errors_.emplace_back(seed, fmt::format("sensors.{}", errors_.size()));
  }
}

// A sensor that stands out from the kart is not solid, so it can be pushed through a thin wall.
bool Sensors::isPastWall(const Placement& kart, const Vec2& mount) const {
  if (hull_.signedDistance(mount) <= 0) return false;
  const double arm = length(mount) - kFlush;
  return castRay(scene_, kart.position, turned(kart.forward, mount / length(mount)), arm, arm) < arm;
}

std::span<const double> Sensors::read(const Pose& pose, double t) {
  if (sensors_.empty()) return {};
  const double nearestTick = std::round(t * controlHz_);
  const auto tick = static_cast<std::uint64_t>(nearestTick / controlHz_ > t ? nearestTick - 1 : nearestTick);
  const Placement kart = pose.placement();
  for (std::size_t i = 0; i < sensors_.size(); ++i) {
    const Sensor& sensor = sensors_[i];
    const Vec2 origin = pose.position + turned(kart.forward, sensor.position);
    double reading = isPastWall(kart, sensor.position)
                         ? 0
                         : castRay(scene_, origin, turned(kart.forward, directions_[i]), sensor.range,
                                   4 * hull_.outerRadius());
    if (sensor.noise > 0 && reading < sensor.range)
      reading = std::clamp(reading + sensor.noise * errors_[i].normal(0, tick), 0.0, sensor.range);
    readings_[i] = reading + 0.0;
  }
  return readings_;
}

}  // namespace carom::kart
