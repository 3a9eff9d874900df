#include "ball/scene.hpp"

#include <algorithm>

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
