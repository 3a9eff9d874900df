#include "kinds/minigolf/hole.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace carom::minigolf {
namespace {

// The surfaces' order in the scene; obstacles follow.
enum HoleSurface { kGreen, kWall, kCupSide, kCupBottom };

// That of a hard liner. With none, a ball can roll round the cup's side for ever and never sink.
constexpr double kCupRolling = 0.01;

Plane openGreen(const GreenSettings& green) {
  const SinCos slope = sinCosDeg(green.slopeDeg);
  return {{}, {0, slope.sin, slope.cos}};
}

double rollingOf(const GreenSettings& green, const ball::Air& air) {
  constexpr double kStimpSpeed = 1.83;  // m/s
  constexpr double kFoot = 0.3048;      // m
  if (green.rolling) return *green.rolling;
  return square(kStimpSpeed) / (2 * green.stimpFt * kFoot * std::max(air.gravity, 0.01));
}

std::array<Vec3, 4> wallOn(const Edge& edge, double height) {
  return {edge.from, edge.to, edge.to + height * kUnitZ, edge.from + height * kUnitZ};
}

// The same plane, by its point straight above or below a place.
Plane extendedTo(const Plane& plane, const Vec2& place) {
  const double rise = dot(Vec3(place.x, place.y, plane.point.z) - plane.point, plane.normal) / plane.normal.z;
  return {{place.x, place.y, plane.point.z - rise}, plane.normal};
}

// The point and normal of the surface under a spot. It is found by lowering a bead, which is small enough to
// reach any place that a ball can, and too big for the cracks between mesh pieces.
std::optional<Plane> surfaceAt(const Spot& spot, const ball::Arena& arena) {
  const ball::Scene& scene = *arena.scene;
  const double bead = 0.02 * arena.physics.radius;
  double top = scene.bounds().high.z;
  for (const Plane& plane : scene.planes()) {
    const Vec3 beside = Vec3(spot.place.x, spot.place.y, 0) - plane.point;
    if (plane.normal.z > 0.1) top = std::max(top, -dot(beside, plane.normal) / plane.normal.z);
  }
  Vec3 center(spot.place.x, spot.place.y, spot.height.value_or(top) + 0.5 * arena.physics.radius);
  constexpr double kDeepest = 1e6;  // m, at 1 m/s
  double drop = std::isfinite(center.z) ? 1 : kDeepest;
  for (int i = 0; i < 1000 && drop > 0 && drop < kDeepest; ++i) {
    drop = scene.clearTime({center, -kUnitZ, {}, 0, kDeepest, bead});
    center.z -= drop;
  }
  ball::Neighbourhood near;
  ball::Touches touches;
  if (drop == 0) near.findTouches(scene, center, bead, ball::kHeldGap, false, {}, touches);
  for (const ball::Touch& touch : touches) {
    Plane surface{center - touch.near.distance * touch.normal(), touch.normal()};
    if (const auto* facet = std::get_if<Facet>(&touch.piece->solid)) {
      surface = {facet->corners[0], facet->normal.z < 0 ? -facet->normal : facet->normal};
    } else if (!touch.near.flat) {
      center = surface.point;
    }
    if (surface.normal.z < 0.1) continue;
    return extendedTo(surface, {center.x, center.y});
  }
  return std::nullopt;
}

[[noreturn]] void refuseSpot(const Spot& spot) {
  const std::string problem = fmt::format(
      "is off the course: there is no surface to stand on at x = {}, y = {}{}", spot.place.x + 0.0,
      spot.place.y + 0.0, spot.height ? fmt::format(", at or under z = {}", *spot.height + 0.0) : "");
  if (spot.origin.empty()) throw BadValue(spot.path, problem);
  throw InputError(fmt::format("{}the {} {}", spot.origin, spot.path.substr(0, 3), problem));
}

// The surface that the cup is cut in. Where a flagstick stands in its middle, that is the one around it.
Plane mouthAt(const Spot& spot, double radius, const ball::Arena& arena) {
  const std::optional<Plane> middle = surfaceAt(spot, arena);
  std::vector<Plane> lower;
  for (const Vec2& side : {Vec2(1, 0), Vec2(0, 1), Vec2(-1, 0), Vec2(0, -1)}) {
    Spot beside = spot;
    beside.place += 0.9 * radius * side;
    const std::optional<Plane> surface = surfaceAt(beside, arena);
    if (surface && (!middle || extendedTo(*surface, spot.place).point.z < middle->point.z - radius))
      lower.push_back(extendedTo(*surface, spot.place));
  }
  if (lower.size() >= 3) return lower[0];
  if (!middle) refuseSpot(spot);
  return *middle;
}

// The centre of a ball on the tee. Beside the foot of a slope, it leans on that slope.
Vec3 startAt(const Spot& spot, const ball::Arena& arena) {
  const std::optional<Plane> tee = surfaceAt(spot, arena);
  if (!tee) refuseSpot(spot);
  const double radius = arena.physics.radius;
  const Vec3 center = tee->point + radius * tee->normal;
  ball::Touches touches;
  ball::Neighbourhood().findTouches(*arena.scene, center, radius, -ball::kHeldGap, false, {}, touches);
  double lift = 0;
  for (const ball::Touch& touch : touches) {
    if (touch.near.flat && touch.normal().z > 0.5) lift = std::max(lift, -touch.gap / touch.normal().z);
  }
  return center + lift * kUnitZ;
}

// A ball that has rested against a wall on a slope has its centre, not its foot, over the place that was
// reported. A tee that is too near the wall for the one is tried as the other, and may be nudged clear by a
// hair.
Vec3 clearOfWalls(const Vec3& start, const Spot& spot, const ball::Arena& arena) {
  const double radius = arena.physics.radius;
  ball::Touches overlaps;
  const auto isClear = [&](const Vec3& center) {
    ball::Neighbourhood().findTouches(*arena.scene, center, radius, -ball::kHeldGap, false, {}, overlaps);
    return overlaps.empty();
  };
  const std::optional<Plane> tee = isClear(start) ? std::nullopt : surfaceAt(spot, arena);
  if (!tee) return start;
  Vec3 center = tee->point + (radius / tee->normal.z) * kUnitZ;
  for (int turn = 0; turn < 16; ++turn) {
    if (isClear(center))
      return length(tangentPart(center - tee->point, kUnitZ)) <= 0.01 * radius ? center : start;
    std::vector<ball::Support> supports;
    for (const ball::Touch& touch : overlaps) supports.push_back({touch.normal(), -touch.gap});
    center += pushClear({}, supports);
  }
  return start;
}

}  // namespace

Hole buildHole(const Settings& settings, ball::Arena& arena) {
  Hole hole{layoutOf(settings), {}, {}, kWall, kCupBottom};
  arena.physics = physicsOf(settings.world, settings.sim, settings.ball);
  ball::Scene& scene = *arena.scene;
  scene.clear();
  ball::Surface green = settings.green.surface;
  green.rolling = rollingOf(settings.green, arena.physics.air);
  const ball::Surface cup{"cup", settings.cup.restitution, green.friction,
                          std::min(green.rolling, kCupRolling)};
  for (const ball::Surface& surface : {green, settings.walls, cup, cup}) scene.addSurface(surface);

  if (!settings.course.present) scene.add(openGreen(settings.green), kGreen);
  int tile = 0;
  for (const std::vector<Vec3>& corners : hole.layout.tiles) scene.addPolygon(corners, kGreen, tile++);
  addObstacles(settings.obstacles, scene, green.rolling);
  scene.finish();
  hole.start = startAt(hole.layout.tee, arena);
  const Plane mouth = mouthAt(hole.layout.cup, settings.cup.radius, arena);

  for (const Edge& edge : hole.layout.walls) scene.addPolygon(wallOn(edge, settings.wallHeight), kWall);
  scene.finish();
  hole.start = clearOfWalls(hole.start, hole.layout.tee, arena);
  hole.lip = {mouth.point, settings.cup.radius, 0, axesAbout(mouth.normal)};
  scene.cutOpening(hole.lip);
  scene.addLining(Bore{hole.lip}, kCupSide);
  scene.addLining(Plane{mouth.point - settings.cup.depth * mouth.normal, mouth.normal}, kCupBottom);
  scene.finish();

  const bool hasFloor =
      std::ranges::any_of(scene.planes(), [](const Plane& plane) { return plane.normal.z > 0; });
  const double cupBottom = mouth.point.z - settings.cup.depth - settings.cup.radius;
  arena.endHeight =
      hasFloor ? -kInfinity : std::min(scene.bounds().low.z, cupBottom) - 2 * settings.ball.radius;
  arena.setWatch({});
  return hole;
}

Scenery sceneryOf(const Settings& settings, const Hole& hole) {
  Scenery scenery;
  if (!settings.course.present) scenery.fixed.push_back({"green", "green", openGreen(settings.green)});
  const auto addPart = [&](const char* name, TriangleMesh mesh) {
    if (!mesh.triangles.empty())
      scenery.fixed.push_back({name, name, std::make_shared<TriangleMesh>(std::move(mesh))});
  };
  TriangleMesh tiles;
  for (const std::vector<Vec3>& corners : hole.layout.tiles) addPolygon(tiles, corners);
  addPart("green", std::move(tiles));
  TriangleMesh walls;
  for (const Edge& edge : hole.layout.walls) addPolygon(walls, wallOn(edge, settings.wallHeight));
  if (settings.wallHeight > 0) addPart("wall", std::move(walls));

  // The green is drawn whole, so the cup's mouth is a disc just above it.
  const Ring& lip = hole.lip;
  TriangleMesh mouth;
  addPolygon(mouth,
             circlePoints(lip.center + 5e-4 * lip.axes.z, lip.radius * lip.axes.x, lip.radius * lip.axes.y));
  addPart("cup", std::move(mouth));
  addObstacles(settings.obstacles, scenery);
  addBall(settings.ball, scenery);
  const double topSpeed =
      settings.strokes.empty() ? settings.maxSpeed : settings.strokes[0].maxSpeed.value_or(settings.maxSpeed);
  scenery.display = {.view = "top", .scoreEvent = "stroke", .scoreName = "strokes", .topSpeed = topSpeed};
  return scenery;
}

}  // namespace carom::minigolf
