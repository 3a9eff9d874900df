#include <fmt/core.h>

#include <algorithm>

#include "geometry/levels/tile_course.hpp"
#include "kinds/minigolf/hole.hpp"

namespace carom::minigolf {
namespace {

// Coordinates typed to three or four decimals leave a tile this far from flat, as a share of its size.
constexpr double kTileTolerance = 1e-3;
constexpr double kSameEdge = 1e-6;  // m

// Along a polygon's normal, and twice as long as its area.
Vec3 areaOf(const std::vector<Vec3>& corners) {
  Vec3 area;
  for (std::size_t i = 2; i < corners.size(); ++i)
    area += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  return area;
}

// What is wrong with a tile, or nothing. It may wind either way.
std::string tileFault(const std::vector<Vec3>& corners) {
  const std::size_t count = corners.size();
  if (count < 3) return "has fewer than three vertices";
  const Vec3 area = areaOf(corners);
  double size = 0;
  for (const Vec3& corner : corners) size = std::max(size, length(corner - corners[0]));
  if (!(length(area) > 1e-10 * size * size))
    return "has no area, or its edges cross; list its vertices in order round it";
  const Vec3 normal = area / length(area);
  for (std::size_t i = 0; i < count; ++i) {
    const double off = std::abs(dot(corners[i] - corners[0], normal));
    if (off <= kTileTolerance * size) continue;
    return fmt::format("is not flat: vertex {} is {:.3g} m off its plane, where {:.3g} m is allowed", i + 1,
                       off, kTileTolerance * size);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 inward = unitOr(cross(normal, corners[(i + 1) % count] - corners[i]), Vec3{});
    for (std::size_t k = 0; k < count; ++k) {
      if (dot(corners[k] - corners[i], inward) >= -kTileTolerance * size) continue;
      return fmt::format("is not convex: vertex {} lies outside the edge from vertex {}; split it in two",
                         k + 1, i + 1);
    }
  }
  return {};
}

Layout fromFile(const CourseSettings& settings) {
  const InputFile& file = *settings.file.content;
  const auto course = file.parsed(readTileCourse);
  if (static_cast<std::size_t>(settings.hole) > course->holes.size()) {
    throw BadValue("course.hole", fmt::format("is {}, but {} has holes 1 to {}", settings.hole, file.label(),
                                              course->holes.size()));
  }
  const TileCourse::Hole& hole = course->holes[settings.hole - 1];
  const auto origin = [&](int line) { return fmt::format("{}:{}: ", file.label(), line); };
  const auto toWorld = [&](const Vec3& point, int line) {
    const Vec3 world = MeshPlacement{true, settings.scale}.toWorld(point);
    if (length(world) <= 10 * kCoordinate.max) return world;
    throw InputError(fmt::format("{}a point lies {:g} m from the origin; at most {:g} is allowed",
                                 origin(line), length(world), 10 * kCoordinate.max));
  };
  Layout layout;
  for (const TileCourse::Tile& tile : hole.tiles) {
    std::vector<Vec3>& corners = layout.tiles.emplace_back();
    for (const Vec3& vertex : tile.vertices) corners.push_back(toWorld(vertex, tile.line));
    if (const std::string fault = tileFault(corners); !fault.empty()) {
      throw InputError(fmt::format("{}tile {} {}", origin(tile.line), tile.id, fault));
    }
    for (std::size_t k = 0; k < corners.size(); ++k) {
      if (tile.neighbours[k] == TileCourse::kWall)
        layout.walls.push_back({corners[k], corners[(k + 1) % corners.size()]});
    }
  }
  // Its tile says which level a spot is on; the height written beside it is often only rough.
  const auto spotOf = [&](const TileCourse::Spot& spot, const char* path) {
    const Vec3 point = toWorld(spot.position, spot.line);
    const std::vector<Vec3>& corners = layout.tiles[spot.tile];
    const Vec3 normal = areaOf(corners);
    const double height = normal.z == 0 ? point.z : point.z - dot(point - corners[0], normal) / normal.z;
    return Spot{{point.x, point.y}, height, path, origin(spot.line)};
  };
  layout.tee = spotOf(hole.tee, "tee");
  layout.cup = spotOf(hole.cup, "cup.position");
  layout.par = hole.par;
  return layout;
}

// The parts of the edges that no other edge runs along. A long edge may be shared with several short ones.
std::vector<Edge> unsharedParts(const std::vector<Edge>& edges) {
  std::vector<Bounds> boxes(edges.size());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    boxes[i].add(edges[i].from);
    boxes[i].add(edges[i].to);
  }
  const BoundsTree tree(boxes, 4);
  std::vector<Edge> parts;
  std::vector<std::pair<double, double>> shared;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    const Edge& edge = edges[i];
    const double size = length(edge.to - edge.from);
    if (size <= kSameEdge) continue;
    const Vec3 along = (edge.to - edge.from) / size;
    const Vec3 middle = 0.5 * (edge.from + edge.to);
    shared.assign(1, {size, size});
    tree.search(
        middle, [&](const Bounds& box) { return isWithin(box, middle, size / 2 + kSameEdge); },
        [&](std::uint32_t place) {
          const std::uint32_t other = tree.itemAt(place);
          const Vec3 a = edges[other].from - edge.from;
          const Vec3 b = edges[other].to - edge.from;
          if (other == i || length(tangentPart(a, along)) > kSameEdge ||
              length(tangentPart(b, along)) > kSameEdge)
            return;
          shared.emplace_back(std::min({dot(a, along), dot(b, along), size}),
                              std::max(dot(a, along), dot(b, along)));
        });
    std::sort(shared.begin(), shared.end());
    double reached = 0;
    const auto at = [&](double distance) {
      return distance == size ? edge.to : edge.from + distance * along;
    };
    for (const auto& [start, end] : shared) {
      if (start > reached + kSameEdge) parts.push_back({at(reached), at(start)});
      reached = std::max(reached, end);
    }
  }
  return parts;
}

Layout fromTiles(const CourseSettings& settings) {
  Layout layout;
  std::vector<Edge> edges;
  for (const CourseSettings::Tile& tile : settings.tiles) {
    const std::vector<Vec3>& corners = tile.vertices;
    if (const std::string fault = tileFault(corners); !fault.empty()) {
      throw BadValue(fmt::format("course.tiles.{}.vertices", layout.tiles.size()), "the tile " + fault);
    }
    layout.tiles.push_back(corners);
    for (std::size_t k = 0; k < corners.size(); ++k)
      edges.push_back({corners[k], corners[(k + 1) % corners.size()]});
  }
  layout.walls = unsharedParts(edges);
  return layout;
}

void overrideSpot(const std::vector<double>& given, const char* path, Spot& spot) {
  if (given.empty()) return;
  spot = {{given[0], given[1]}, given.size() > 2 ? std::optional(given[2]) : std::nullopt, path, {}};
}

}  // namespace

Layout layoutOf(const Settings& settings) {
  const CourseSettings& course = settings.course;
  if (course.present && settings.green.slopeDeg != 0) {
    throw BadValue("green.slope_deg", "only tilts an open green; with a course, tilt its tiles");
  }
  Layout layout = !course.present ? Layout{} : course.file.content ? fromFile(course) : fromTiles(course);
  overrideSpot(settings.tee, "tee", layout.tee);
  overrideSpot(settings.cup.position, "cup.position", layout.cup);
  if (settings.par) layout.par = settings.par;
  return layout;
}

}  // namespace carom::minigolf
