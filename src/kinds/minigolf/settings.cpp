#include "kinds/minigolf/settings.hpp"

#include <algorithm>

#include "geometry/levels/tile_course.hpp"

namespace carom::minigolf {
namespace {

constexpr Quantity kStrokeCount{"", 1, kMostStrokes};

void declareGreen(Fields& f, GreenSettings& green) {
  f.number("rolling", green.rolling, kRolling,
           "Rolling resistance, as a share of the normal acceleration. It overrides stimp_ft.");
  if (f.offers(!green.rolling, "green.rolling overrides it")) {
    f.number("stimp_ft", green.stimpFt, {"ft", 0.1, 1000},
             "A ball rolling at 1.83 m/s on the level stops in this distance.");
  }
  declareSurface(f, green.surface);
  f.number("slope_deg", green.slopeDeg, {"deg", -80, 80}, "How steeply an open green falls toward +y.");
}

void declareCourse(Fields& f, CourseSettings& course) {
  const bool file = f.value("file", course.file, "A text tile course, with its tee, cup and par.");
  if (f.offers(course.file.content != nullptr)) {
    const bool hole = f.number("hole", course.hole, {"", 1, 1e6}, "Which hole of the file, from 1.");
    const bool scale = f.number("scale", course.scale, {"", 1e-4, 1e4}, "Metres for each unit of the file.");
    if ((hole || scale) && !file)
      throw BadValue(hole ? "course.hole" : "course.scale", "only applies to a course.file");
  }
  if (!f.offers(course.file.content == nullptr)) return;
  const bool tiles =
      f.list("tiles", course.tiles, kMaxCourseTiles, "Tiles given in place. Each unshared edge has a wall.",
             [](Fields& item, CourseSettings::Tile& tile) {
               item.points("vertices", {&tile.vertices, 3, kMaxTileVertices}, kCoordinate,
                           "The corners of a flat, convex polygon, in order.");
             });
  if (file && tiles) refuseBoth(f, "tiles", "file");
}

void declareStroke(Fields& f, Stroke& stroke) {
  const bool power = f.stopping().number("power", stroke.power, kFraction,
                                         "Its speed as a share of max_speed, in place of speed.");
  if (f.offers(!stroke.power, "the stroke's power overrides it") &&
      f.as(KeyRole::Speed).number("speed", stroke.speed, kStrokeSpeed, "Its speed along the surface.") &&
      power) {
    refuseBoth(f, "speed", "power");
  }
  f.idleIf(!stroke.power, "the stroke has no power", true);
  f.number("max_speed", stroke.maxSpeed, kStrokeSpeed,
           "Its speed at full power. Unset, the scenario's max_speed.");
  f.as(KeyRole::Azimuth).number("azimuth_deg", stroke.azimuthDeg, kAngle, "Angle to the left of the cup.");
  f.stopping().number("roll", stroke.roll, {"", -1, 1},
                      "1 starts rolling, 0 skidding, and less with backspin.");
  f.stopping().number("wait", stroke.wait, {"s", 0, 1e4},
                      "How long the player lets pass before it, while obstacles move on.");
}

void declareGolfer(Fields& f, GolferSettings& golfer) {
  f.number("aim_sd_deg", golfer.aimSdDeg, {"deg", 0, 90}, "The standard deviation of a stroke's direction.");
  f.number("speed_sd", golfer.speedSd, kFraction, "The standard deviation of its speed, as a share of that.");
  f.number("past", golfer.past, {"m", 0, 100}, "How far beyond the cup a straight putt is meant to run.");
  f.number("max_strokes", golfer.maxStrokes, kStrokeCount,
           "After so many, with penalties, the ball is picked up.");
}

}  // namespace

void declare(Fields& fields, Settings& s) {
  const Unused unused = unusedKeys(fields, s.world, s.ball);
  declareCommon(fields, s.world, s.sim, unused);
  declareBall(fields, s.ball, unused);
  fields.group("green", "The playing surface.", [&](Fields& f) { declareGreen(f, s.green); });
  fields.idleIf(!s.course.present || (!s.course.file.content && s.course.tiles.empty()),
                "there are no tiles");
  fields.group("walls", "They rise vertically from the edges of tiles.", [&](Fields& f) {
    declareSurface(f, s.walls, f.staysZero(s.wallHeight) ? "walls.height is 0" : "");
    f.number("height", s.wallHeight, {"m", 0, 100}, "Their height; 0 for none.");
  });
  fields.optionalGroup("course", s.course.present,
                       "Absent, an open green. With no file or tiles, the obstacles alone.",
                       [&](Fields& f) { declareCourse(f, s.course); });
  if (!s.course.file.content) {
    if (s.tee.empty()) s.tee = {-2, 0};
    if (s.cup.position.empty()) s.cup.position = {0, 0};
  }
  fields.as(KeyRole::Position)
      .numbers(
          "tee", {&s.tee, 2, 3}, kCoordinate,
          "On the highest surface at [x, y], or the one at or under [x, y, z]. By default a course file's.");
  fields.group("cup", "A real hole, with a lip.", [&](Fields& f) {
    f.numbers("position", {&s.cup.position, 2, 3}, kCoordinate, "Its centre, placed as the tee is.");
    f.number("radius", s.cup.radius, {"m", 0.001, 100}, "Its radius.");
    f.number("depth", s.cup.depth, {"m", 0.001, 100}, "Its depth.");
    f.number("restitution", s.cup.restitution, kFraction, "Of its lip and side.");
  });
  fields.number("par", s.par, {"", 1, 1000}, "Copied to the outcomes. By default a course file's.");
  declareObstacles(fields, s.obstacles, ObstacleUse::Minigolf, {sportOf(s.ball, "golf").name});
  declareGates(fields, s.gates);
  const auto usesMaxSpeed = [](const Stroke& stroke) { return stroke.power && !stroke.maxSpeed; };
  fields.idleIf(!s.golfer.present && std::ranges::none_of(s.strokes, usesMaxSpeed),
                "no stroke is given as a power of it");
  fields.number("max_speed", s.maxSpeed, kStrokeSpeed, "The speed of a stroke at full power.");
  fields.optionalGroup("golfer", s.golfer.present, "A player who chooses the strokes, in place of `strokes`.",
                       [&](Fields& f) { declareGolfer(f, s.golfer); });
  fields.number(
      "penalty", s.penalty, {"", 0, 1000},
      "Strokes added when the ball is out or crushed, after which play goes on from the last lie. Unset, "
      "that ends scripted strokes, and costs a golfer 1.");
  if (!fields.offers(!s.golfer.present, "golfer chooses the strokes")) return;
  fields.of(Part::Play)
      .list("strokes", s.strokes, kMostStrokes, "Each is played from where the last one stopped.",
            declareStroke);
  fields.number("max_strokes", s.maxStrokes, kStrokeCount,
                "As golfer.max_strokes, for scripted strokes. Unset, no limit.");
}

}  // namespace carom::minigolf
