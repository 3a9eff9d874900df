#include <algorithm>

#include "box_pairs.hpp"
#include "catch.hpp"
#include "geometry/quadtree.hpp"

using namespace carom;
using namespace carom::testing;

TEST_CASE("the box test agrees with edge clipping on a million pairs") {
  const Tally anyhow = comparePairs(Pairing::Anyhow, 400'000);
  CHECK(anyhow.disagreements == 0);
  CHECK(std::min(anyhow.meeting, anyhow.apart) > 100'000);

  const Tally edges = comparePairs(Pairing::EdgeToEdge, 300'000);
  CHECK(edges.disagreements == 0);
  CHECK(std::min(edges.meeting, edges.apartByCrossAxisOnly) > 140'000);

  const Tally touching = comparePairs(Pairing::ExactlyTouching, 100'000);
  CHECK(touching.disagreements == 0);
  CHECK(touching.apart == 0);

  const Tally parallel = comparePairs(Pairing::NearlyParallel, 200'000);
  CHECK(parallel.disagreements == 0);
  CHECK(std::min(parallel.meeting, parallel.apart) > 80'000);
}

TEST_CASE("a quadtree finds each rectangle that meets an area, once") {
  Dice dice(1);
  const auto anyRect = [&](double largest) {
    const Vec3 at = dice.within({-100, -100, 0}, {100, 100, largest});
    return Rect::around({at.x, at.y}, Vec2{at.z, dice.between(0, largest)});
  };
  std::vector<Rect> rects(50, Rect::around({3, 4}, 0));  // no split can part these
  for (int i = 0; i < 2000; ++i) rects.push_back(anyRect(i % 100 == 0 ? 80 : 2));
  const Quadtree tree(rects);

  for (int i = 0; i < 100; ++i) {
    const Rect area = i == 0 ? Rect{{3, 4}, {5, 6}} : anyRect(20);
    std::vector<std::uint32_t> expected;
    for (std::uint32_t k = 0; k < rects.size(); ++k) {
      if (rects[k].meets(area)) expected.push_back(k);
    }
    std::vector<std::uint32_t> found;
    tree.search(area, [&](std::uint32_t index) { found.push_back(index); });
    std::sort(found.begin(), found.end());
    REQUIRE(found == expected);
  }
}
