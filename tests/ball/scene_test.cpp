#include "ball/scene.hpp"

#include <algorithm>

#include "ball/touches.hpp"
#include "catch.hpp"
#include "shape_dice.hpp"

using namespace carom;

TEST_CASE("the trees of a placed mesh never hide a triangle that the ball reaches") {
  ShapeDice dice(1);
  TriangleMesh soup;
  for (int i = 0; i < 60; ++i) {
    const Vec3 middle = dice.inCube(2);
    addPolygon(soup,
               std::array{middle + dice.inCube(0.6), middle + dice.inCube(0.6), middle + dice.inCube(0.6)});
  }
  const auto shared = std::make_shared<const MeshTree>(soup);
  // Beside this one, far away, there is no room to keep the facets of the other.
  const auto filler = std::make_shared<const MeshTree>(
      TriangleMesh{{{99, 0, 0}, {99, 1, 0}, {99, 0, 1}}, std::vector(kSmallMesh, std::array{0U, 1U, 2U})});
  int stopped = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const MeshInstance mesh{shared,
                            {trial % 2 == 0,
                             dice.sized(0.3, 3),
                             sinCosDeg(dice.between(0, 360)),
                             dice.inCube(1),
                             {dice.sized(0.5, 2), dice.sized(0.5, 2), dice.sized(0.5, 2)},
                             turnBy(dice.inCube(3)),
                             trial % 3 == 0}};
    ball::Scene scene;
    if (trial % 5 < 2) scene.addMesh({filler, {}}, scene.addSurface({}));
    scene.addMesh(mesh, scene.addSurface({}));
    scene.finish();
    const PathBound<Vec3> path{dice.inCube(2),       dice.inCube(10), dice.inCube(10), 0, 0.5,
                               dice.sized(0.01, 0.1)};
    const auto gapAt = [&](double t) {
      const Vec3 center = path.position + t * (path.velocity + 0.5 * t * path.acceleration);
      double distance = kInfinity;
      for (std::uint32_t i = 0; i < soup.triangles.size(); ++i)
        distance = std::min(distance, proximity(mesh.facet(i).value(), center).distance);
      return distance - path.radius;
    };
    if (gapAt(0) <= 0) continue;
    ball::Touches touches;
    ball::Neighbourhood().findTouches(scene, path.position, path.radius, gapAt(0) + kTouchGap, false, {},
                                      touches);
    REQUIRE(!touches.empty());
    const double clear = scene.clearTime(path, false);
    stopped += clear < path.horizon ? 1 : 0;
    for (int i = 1; i <= 12; ++i) REQUIRE(gapAt(clear * i / 12) > -kTouchGap);
  }
  CHECK(stopped > 100);
}

TEST_CASE("a ball over an opening meets its lining in place of the ground") {
  ball::Scene scene;
  const int surface = scene.addSurface({});
  scene.add(Plane{}, surface);
  scene.finish();
  scene.cutOpening({{}, 0.5, 0, {}});
  scene.addLining(Plane{{0, 0, -2}}, surface);
  const auto fallTime = [&](const Vec3& from) {
    return scene.clearTime({from, -kUnitZ, {}, 0, 10, 0.1}, scene.isInOpening(from, false));
  };
  CHECK(fallTime({1, 0, 1}) == Approx(0.9));
  CHECK(fallTime({0.2, 0, 1}) == Approx(2.9));
  CHECK_FALSE(scene.isInOpening({0, 0, -1}, false));  // it is entered from above only
  CHECK(scene.isInOpening({0, 0, -1}, true));
}

TEST_CASE("within its room a ball touches no other piece, and none shortens its step") {
  ShapeDice dice(2);
  int roomy = 0;
  int cramped = 0;
  for (int trial = 0; trial < 400; ++trial) {
    ball::Scene scene;
    const int surface = scene.addSurface({});
    scene.add(Plane{}, surface);
    TriangleMesh soup;
    for (int i = 0; i < 6; ++i) {
      const Vec3 place = dice.inCube(2);
      addPolygon(soup, std::array{place, place + dice.inCube(1), place + dice.inCube(1)});
      scene.add(Capsule{dice.inCube(2), dice.inCube(2), 0.02}, surface);
      scene.add(Ring{dice.inCube(2), 0.4, 0.02, {}}, surface);
      scene.add(Tube{dice.inCube(2), 0.3, 0.4, 0.2, {}}, surface);
    }
    scene.addMesh({std::make_shared<const MeshTree>(soup), {false, dice.sized(0.5, 2)}}, surface);
    scene.finish();
    const double radius = 0.05;
    const ball::Room room = scene.roomAt({dice.within(2), dice.within(2), radius}, radius, 0, 0.5);
    (room.radius > 0 ? roomy : cramped) += 1;
    if (room.radius <= 0) continue;

    const Vec3 heading = unitOr(Vec3(dice.within(1), dice.within(1), 0), kUnitX);
    ball::Touches touches;
    ball::Neighbourhood().findTouches(scene, room.center + room.radius * heading, radius, 1e-6, false, {},
                                      touches);
    REQUIRE(touches.size() == 1);
    PathBound<Vec3> path{room.center, heading, {}, 0.1, room.radius, radius};
    while (!room.holds(path.position, travelOf(path))) path.horizon *= 0.99;
    const ball::Ground ground{{}, surface};
    REQUIRE(scene.clearTime(path, false, &ground) == path.horizon);
  }
  CHECK(roomy > 100);
  CHECK(cramped > 10);
}

TEST_CASE("a touch finds its face of a large mesh again when the neighbourhood has grown") {
  TriangleMesh strip;
  for (int i = 0; i < 600; ++i)
    addPolygon(strip, std::array{Vec3(i, 0, 0), Vec3(i + 1, 0, 0), Vec3(i, 1, 0)});
  ball::Scene scene;
  scene.addMesh({std::make_shared<const MeshTree>(strip), {false}}, scene.addSurface({}));
  scene.finish();
  const Vec3 center(300.3, 0.3, 0.1);
  ball::Neighbourhood near;
  ball::Touches touches;
  near.findTouches(scene, center, 0.1, 1e-6, false, {}, touches);
  REQUIRE(touches.size() == 1);
  near.cover(scene, center, 20);
  near.relink(touches);
  REQUIRE(std::count(near.pieces().begin(), near.pieces().end(), touches[0].piece) == 1);
  CHECK(std::get<Facet>(touches[0].piece->solid).corners[0].x == 300);
}
