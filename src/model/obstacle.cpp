#include "model/obstacle.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>

#include "base/error.hpp"
#include "base/text/text.hpp"
#include "geometry/levels/faces.hpp"
#include "geometry/levels/obj.hpp"
#include "model/common.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostObstacles = 200'000;
constexpr std::size_t kMostCorners = 2000;
constexpr std::size_t kMostMaterials = 1000;
constexpr std::array<std::string_view, 8> kShapes{"box",     "mesh",  "plane", "sphere",
                                                  "capsule", "torus", "tube",  "prism"};
constexpr std::array<std::string_view, 2> kUpAxes{"y", "z"};

std::string pathOf(std::size_t index, std::string_view key) {
  return fmt::format("obstacles.{}.{}", index, key);
}

void declareTurns(Fields& f, Obstacle& o) {
  f.number("yaw_deg", o.yawDeg, kAngle, "Turn about z, applied first.");
  f.number("pitch_deg", o.pitchDeg, kAngle,
           "Turn about its own y, right-handed: positive lowers its +x end.");
  f.number("roll_deg", o.rollDeg, kAngle, "Turn about its own x, applied last.");
}

// Of an obstacle or a material.
template <class Owner>
void declareSkin(Fields& f, Owner& owner, ObstacleUse use, const Sport& sport) {
  declareSurfaceKeys(f, owner, sport);
  if (use == ObstacleUse::Minigolf) f.value("hazard", owner.hazard, "Whether a touch puts the ball out.");
}

void declareMotion(Fields& f, MotionSettings& motion) {
  constexpr Quantity kFar{"m", -1e6, 1e6};
  f.number("rate_deg", motion.rateDeg, {"deg/s", -1e6, 1e6},
           "How fast it turns, right-handed about the axis.");
  const std::string_view noTurn = motion.rateDeg ? "" : "the motion has no rate_deg";
  f.idle(noTurn).number("axis", motion.axis, kDirection, "The direction of the axis of the turn.");
  f.idle(noTurn).number("pivot", motion.pivot, kFar,
                        "A point on that axis. Unset, its middle, or a mesh's position.");
  f.number("swing", motion.swing, kFar, "Its farthest offset, as it slides to and fro as a sine.");
  f.number("period", motion.period, {"s", 1e-3, 1e9}, "The time of one whole swing.");
  f.of(Part::Timing)
      .number("phase", motion.phase, kFraction,
              "The share of a whole turn or swing that it has made at t = 0.");
}

// The unit that a file declares is the default of `scale`, so the two never multiply.
void declareMeshFile(Fields& f, Obstacle& o) {
  const bool read =
      f.value("file", o.file, "A Wavefront OBJ file. Its faces are two-sided and have no thickness.");
  const DeclaredUnit unit =
      read && o.file.content ? *o.file.content->parsed(declaredObjUnit) : DeclaredUnit{};
  if (unit.line > 0) o.scale = unit.metres;
  f.word("up", o.up, kUpAxes, "The file's upward axis. With y, its x, y, z become x, -z, y.");
  const bool scaled =
      f.number("scale", o.scale, {"", 1e-6, 1e6},
               "Metres for each unit of the file. If the file declares its unit, that is the default.");
  f.number("stretch", o.stretch, {"", 1e-3, 1e3},
           "A further scale along x, y and z, with z up, before it is turned.");
  if (unit.line == 0 || scaled || (unit.isClear && o.stretch != Vec3(1, 1, 1) * unit.metres)) return;
  failAt(
      o.file.content->label(), unit.line,
      fmt::format(
          R"(it is not clear whether this unit should be applied; give the mesh a "scale" of {:g} if so, or else of 1)",
          unit.metres));
}

void declareShape(Fields& f, Obstacle& o) {
  switch (o.shape) {
    case Obstacle::kBox:
      f.number("center", o.center, kCoordinate, "Its middle.");
      f.number("size", o.size, kLength, "Its sides along its own x, y and z.");
      declareTurns(f, o);
      break;
    case Obstacle::kMesh:
      declareMeshFile(f, o);
      f.number("position", o.center, kCoordinate, "Where the file's origin goes.");
      declareTurns(f, o);
      break;
    case Obstacle::kPlane:
      f.number("point", o.center, kCoordinate, "A point on it.");
      f.number("normal", o.axis, kDirection, "Points to the open side; behind it is solid.");
      break;
    case Obstacle::kSphere:
      f.number("center", o.center, kCoordinate, "Its middle.");
      f.number("radius", o.radius, kLength, "Its radius.");
      break;
    case Obstacle::kCapsule:
      f.number("from", o.center, kCoordinate, "One end of its axis.");
      f.number("to", o.to, kCoordinate, "The other end.");
      f.number("radius", o.radius, kLength, "Its radius.");
      break;
    case Obstacle::kTube:
      f.number("from", o.center, kCoordinate, "One end of its axis.");
      f.number("to", o.to, kCoordinate, "The other end.");
      f.number("radius", o.radius, {"m", 0, kLength.max},
               "Its radius at from. It is open, with no thickness.");
      f.number("to_radius", o.toRadius, {"m", 0, kLength.max}, "Its radius at to. Unset, the same.");
      break;
    case Obstacle::kPrism:
      f.points("points", {&o.points, 2, kMostCorners, true}, kCoordinate,
               "Its outline, seen from above. It may be concave.");
      f.number("bottom", o.bottom, kCoordinate, "The height of its lower end.");
      f.number("top", o.top, kCoordinate, "The height of its upper end.");
      f.value("closed", o.closed, "If false, it is only a thin wall along the points.");
      break;
    default:
      f.number("center", o.center, kCoordinate, "Its middle.");
      f.number("axis", o.axis, kDirection, "The direction through its hole.");
      f.number("radius", o.radius, kLength, "From its middle to the middle of the tube.");
      f.number("tube_radius", o.tubeRadius, kLength, "The tube's radius.");
  }
}

const InputFile& meshFile(const Obstacle& o, std::size_t index) {
  if (o.file.content) return *o.file.content;
  throw BadValue(pathOf(index, "file"), "is missing; a mesh needs the name of an OBJ file");
}

MeshPlacement placementOf(const Obstacle& o, std::size_t index, const Bounds& inFile) {
  const double farthest = o.scale * std::max({o.stretch.x, o.stretch.y, o.stretch.z}) *
                          std::max(length(inFile.low), length(inFile.high));
  if (!inFile.empty() && !(farthest <= 10 * kCoordinate.max)) {
    throw BadValue(pathOf(index, "scale"),
                   fmt::format("makes {} reach {:g} m from its origin; at most {:g} is allowed", o.file.name,
                               farthest, 10 * kCoordinate.max));
  }
  const bool reshaped = o.stretch != Vec3(1, 1, 1) || o.pitchDeg != 0 || o.rollDeg != 0;
  return {o.up == 0, o.scale,   sinCosDeg(o.yawDeg),
          o.center,  o.stretch, yawPitchRollDeg(0, o.pitchDeg, o.rollDeg),
          reshaped};
}

Tube tubeOf(const Obstacle& o, std::size_t index) {
  const double size = length(o.to - o.center);
  if (size < kLength.min)
    throw BadValue(pathOf(index, "to"),
                   fmt::format("must be at least {:g} m away from the tube's from", kLength.min));
  const double toRadius = o.toRadius.value_or(o.radius);
  if (std::max(o.radius, toRadius) < kLength.min)
    throw BadValue(pathOf(index, "radius"),
                   fmt::format("must be at least {:g} m at one end of a tube", kLength.min));
  return {o.center, size, o.radius, toRadius, axesAbout((o.to - o.center) / size)};
}

[[noreturn]] void refuseMaterial(const Obstacle& o, std::size_t index, const std::string& name,
                                 const TriangleMesh& mesh) {
  constexpr std::size_t kMostListed = 100;
  std::set<std::string> names;
  for (const TriangleMesh::Group& group : mesh.groups)
    names.insert({group.material, group.object, group.group});
  names.erase("");
  std::vector<std::string> listed(names.begin(), names.end());
  if (listed.size() > kMostListed) {
    listed.resize(kMostListed);
    listed.push_back(fmt::format("and {} more", names.size() - kMostListed));
  }
  throw BadValue(pathOf(index, "materials." + name),
                 fmt::format("names no faces of {}, which has {}", o.file.name,
                             names.empty() ? "no usemtl, o or g names"
                                           : fmt::format("these names: {}", fmt::join(listed, ", "))));
}

bool crossesItself(const std::vector<Vec3>& outline) {
  const auto parts = [](const Vec3& from, const Vec3& to, const Vec3& a, const Vec3& b) {
    return cross(to - from, a - from).z * cross(to - from, b - from).z < 0;
  };
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec3& next = outline[(i + 1) % outline.size()];
    for (std::size_t j = 1; j < i; ++j) {
      if (parts(outline[i], next, outline[j - 1], outline[j]) &&
          parts(outline[j - 1], outline[j], outline[i], next))
        return true;
    }
  }
  return false;
}

TriangleMesh prismOf(const Obstacle& o, std::size_t index) {
  std::vector<Vec3> outline = o.points;
  outline.erase(std::unique(outline.begin(), outline.end()), outline.end());
  if (o.closed && outline.size() > 1 && outline.front() == outline.back()) outline.pop_back();
  if (outline.size() < (o.closed ? 3 : 2))
    throw BadValue(pathOf(index, "points"),
                   R"(needs three points [x, y] that differ, or two with "closed": false)");
  if (o.closed && crossesItself(outline))
    throw BadValue(pathOf(index, "points"),
                   "is an outline that crosses itself; list the points in their order round it");
  if (o.top < o.bottom || (o.top == o.bottom && !o.closed))
    throw BadValue(pathOf(index, "top"),
                   fmt::format("is {}; it must be above the bottom, {}", o.top, o.bottom));
  TriangleMesh mesh;
  const auto count = static_cast<std::uint32_t>(outline.size());
  for (const double z : {o.top, o.bottom}) {
    for (const Vec3& point : outline) mesh.vertices.emplace_back(point.x, point.y, z);
  }
  const bool thick = o.top > o.bottom;
  for (std::uint32_t end = 0; o.closed && end < (thick ? 2 : 1); ++end) {
    std::vector<std::uint32_t> corners(count);
    std::iota(corners.begin(), corners.end(), end * count);
    addFace(mesh, corners);
  }
  for (std::uint32_t i = o.closed ? 0 : 1; i < count && thick; ++i) {
    const std::uint32_t last = (i + count - 1) % count;
    addFace(mesh, std::array{last, last + count, i + count, i});
  }
  return mesh;
}

MeshTree readMeshTree(const InputFile& file) { return MeshTree(readObj(file)); }

}  // namespace

void declareObstacles(Fields& fields, std::vector<Obstacle>& obstacles, ObstacleUse use, const Sport& sport) {
  fields.list(
      "obstacles", obstacles, kMostObstacles, "Shapes in the way.", [use, sport](Fields& f, Obstacle& o) {
        f.value("name", o.name, "Its name in the events; by default obstacle.INDEX.");
        f.word("shape", o.shape, std::span(kShapes).first(use == ObstacleUse::Kart ? 2 : kShapes.size()),
               "Its form, which decides the other keys.", true);
        declareShape(f, o);
        if (use == ObstacleUse::Kart) return;
        declareSkin(f, o, use, sport);
        o.restitution = o.restitution.value_or(0.5);
        o.friction = o.friction.value_or(0.5);
        if (use == ObstacleUse::Shot && !o.rolling) o.rolling = 0;
        if (use == ObstacleUse::Shot) f.value("foul", o.foul, "Whether a touch ends the run as a foul.");
        if (o.shape == Obstacle::kMesh) {
          f.namedList(
              "materials", o.materials, kMostMaterials,
              "Surfaces for the file's usemtl, o or g names. What they leave unset is the obstacle's.",
              [use, sport](Fields& item, Material& material) {
                declareSkin(item, material, use, {sport.name});
              });
        }
        if (o.shape != Obstacle::kPlane) {
          f.optionalGroup("motion", o.motion.present,
                          "Moves it on a fixed schedule: a turn, a swing or both.",
                          [&o](Fields& motion) { declareMotion(motion, o.motion); });
        }
      });
}

std::string obstacleName(const Obstacle& obstacle, std::size_t index) {
  return obstacle.name.empty() ? fmt::format("obstacle.{}", index) : obstacle.name;
}

bool isObstacleNamed(const Obstacle& o, std::size_t index, const std::string& name) {
  return obstacleName(o, index) == name || std::ranges::count(o.materials, name, &Material::name) > 0;
}

Shape obstacleShape(const Obstacle& o, std::size_t index) {
  switch (o.shape) {
    case Obstacle::kBox:
      return turnedBox(o.center, o.size, yawPitchRollDeg(o.yawDeg, o.pitchDeg, o.rollDeg));
    case Obstacle::kMesh: {
      const auto mesh = meshFile(o, index).parsed(readObj);
      Bounds bounds;
      for (const Vec3& vertex : mesh->vertices) bounds.add(vertex);
      return std::make_shared<const TriangleMesh>(placedMesh(*mesh, placementOf(o, index, bounds)));
    }
    case Obstacle::kPlane:
      return Plane{o.center, requireDirection(o.axis, pathOf(index, "normal"))};
    case Obstacle::kPrism:
      return std::make_shared<const TriangleMesh>(prismOf(o, index));
    case Obstacle::kSphere:
      return Sphere{o.center, o.radius};
    case Obstacle::kCapsule:
      return Capsule{o.center, o.to, o.radius};
    case Obstacle::kTube:
      return std::make_shared<const TriangleMesh>(meshOf(tubeOf(o, index)));
    default:
      return Torus{o.center, requireDirection(o.axis, pathOf(index, "axis")), o.radius, o.tubeRadius};
  }
}

Solid obstacleSolid(const Obstacle& o, std::size_t index) {
  return o.shape == Obstacle::kTube ? tubeOf(o, index) : solidOf(obstacleShape(o, index));
}

Vec3 obstacleAnchor(const Obstacle& o) {
  if (o.shape == Obstacle::kPrism) {
    Bounds bounds;
    for (const Vec3& point : o.points) bounds.add(point);
    return 0.5 * Vec3(Vec2(bounds.low + bounds.high), o.bottom + o.top);
  }
  return o.shape == Obstacle::kCapsule || o.shape == Obstacle::kTube ? 0.5 * (o.center + o.to) : o.center;
}

std::optional<RigidMotion> obstacleMotion(const Obstacle& o, std::size_t index) {
  const MotionSettings& given = o.motion;
  if (!given.present) return std::nullopt;
  if (!given.rateDeg && !given.swing)
    throw BadValue(pathOf(index, "motion"), "needs a rate_deg to turn, or a swing and a period to slide");
  if (given.swing.has_value() != given.period.has_value()) {
    throw BadValue(
        pathOf(index, given.swing ? "motion.swing" : "motion.period"),
        given.swing ? "needs a period beside it" : "needs a swing beside it; a turn has a rate_deg");
  }
  RigidMotion motion;
  motion.pivot = given.pivot.value_or(obstacleAnchor(o));
  if (given.rateDeg) {
    motion.axis = requireDirection(given.axis, pathOf(index, "motion.axis"));
    motion.rateDeg = *given.rateDeg;
    motion.startDeg = 360 * given.phase;
  }
  if (given.swing && given.period && *given.swing != Vec3{}) {
    motion.swing = *given.swing;
    motion.frequency = 1 / *given.period;
    motion.swingPhase = given.phase;
  }
  if (motion.isStill() && motion.startDeg == 0) return std::nullopt;
  return motion;
}

std::vector<int> materialsOfGroups(const Obstacle& o, std::size_t index, const TriangleMesh& mesh) {
  if (o.materials.empty()) return {};
  std::map<std::string_view, int> byName;
  for (const Material& material : o.materials) byName.emplace(material.name, byName.size());
  std::vector<bool> found(o.materials.size());
  std::vector<int> chosen;
  for (const TriangleMesh::Group& group : mesh.groups) {
    int& material = chosen.emplace_back(-1);
    for (const std::string* name : {&group.object, &group.group, &group.material}) {  // the last one wins
      const auto match = byName.find(*name);
      if (match == byName.end()) continue;
      material = match->second;
      found[material] = true;
    }
  }
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (!found[i]) refuseMaterial(o, index, o.materials[i].name, mesh);
  }
  return chosen;
}

MeshInstance obstacleMesh(const Obstacle& o, std::size_t index) {
  if (o.shape == Obstacle::kPrism) return {std::make_shared<const MeshTree>(prismOf(o, index)), {false}};
  auto tree = meshFile(o, index).parsed(readMeshTree);
  const MeshPlacement placement = placementOf(o, index, tree->bounds);
  return {std::move(tree), placement};
}

}  // namespace carom
