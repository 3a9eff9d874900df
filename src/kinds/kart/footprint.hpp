#pragma once
// The kart is an upright prism, so it meets a convex solid exactly where its outline on the floor meets the
// solid's footprint: the shadow of the part that is level with the kart.

#include <span>
#include <vector>

#include "geometry/shapes.hpp"

namespace carom::kart {

struct Corner {
  Vec2 point;     // m
  Vec2 normal;    // outward, of the edge to the next corner
  double offset;  // m; how far the footprint reaches along that normal
};

// A convex polygon, counter-clockwise. It may be a mere segment or point.
using Footprint = std::span<const Corner>;

// Appends the footprint of the convex hull of `vertices` (at most eight) for a kart of that height (m).
// Nothing is added for a solid that lies in or under the floor, or overhead.
void appendFootprint(std::span<const Vec3> vertices, double height, std::vector<Corner>& corners);

Vec2 nearestOnOutline(Footprint footprint, const Vec2& point);

double signedDistance(Footprint footprint, const Vec2& point);  // m, negative inside

}  // namespace carom::kart
