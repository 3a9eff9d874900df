// The second implementation against the two tables of shots, which a third one made.
#include <algorithm>
#include <array>
#include <fstream>
#include <string>

#include "catch.hpp"
#include "reference/plain_ball.hpp"

namespace plain {
namespace {

constexpr double kRingHeight = 3.048 - 0.0079;
constexpr double kRingRadius = 0.2286 + 0.0079;

enum Cell {
  kX,
  kY,
  kZ,
  kSpeed,
  kElevation,
  kAzimuth,
  kBackspin,
  kSidespin,
  kMade,
  kRimHits,
  kBoardHits,
  kLasting,
  kTime,
  kEndX,
  kEndY,
  kCells
};
using Row = std::array<double, kCells>;

std::vector<Row> rowsOf(const std::string& name) {
  std::ifstream file(REFERENCE_TABLES "/" + name + ".csv");
  std::string header;
  std::getline(file, header);
  std::vector<Row> rows;
  for (Row row; file >> row[0]; rows.push_back(row)) {
    for (int i = 1; i < kCells; ++i) file.ignore() >> row[i];
  }
  return rows;
}

Scene courtOf(const std::string& name) {
  Scene scene;
  scene.solids = {{Torus{{0, 0, kRingHeight}, {0, 0, 1}, kRingRadius, 0.0079}, 0.6, 0.6},
                  {Box{{-0.406, 0, 3.4295}, {0.05, 1.8288, 1.067}}, 0.75, 0.6}};
  scene.endHeight = 2.6;
  scene.maxTime = 10;
  if (name == "free-throws") {
    scene.ball.lift = [](const Flow&) { return 0.0; };
    scene.ball.buoyancy = false;
  }
  return scene;
}

State startOf(const Row& row) {
  const double heading = std::atan2(-row[kY], -row[kX]) + row[kAzimuth] * kPi / 180;
  const double up = row[kElevation] * kPi / 180;
  const Vec ahead{std::cos(heading), std::sin(heading), 0};
  const Vec sky{0, 0, 1};
  return {0,
          {row[kX], row[kY], row[kZ]},
          row[kSpeed] * (std::cos(up) * ahead + std::sin(up) * sky),
          2 * kPi * (row[kBackspin] * cross(ahead, sky) + row[kSidespin] * sky)};
}

// Every shot here ends far below the ring, so it is made if it last came down through it.
bool isMade(const Flight& flight) {
  const auto above = std::find_if(flight.path.rbegin(), flight.path.rend(),
                                  [](const State& state) { return state.position.z > kRingHeight; });
  return above != flight.path.rend() && std::hypot(above->position.x, above->position.y) < kRingRadius;
}

double hitsOn(const Flight& flight, std::size_t solid) {
  return static_cast<double>(std::ranges::count(flight.hits, solid, &Hit::solid));
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(static_cast<std::size_t>(share * static_cast<double>(values.size() - 1)));
}

TEST_CASE("the second implementation gives the reference tables") {
  const std::string name = GENERATE("free-throws", "field-goals");
  const Scene scene = courtOf(name);
  const std::vector<Row> rows = rowsOf(name);
  REQUIRE(rows.size() == 1000);
  std::vector<double> untouched, bounced, rolled;  // how far apart the two end
  int otherResults = 0;
  int otherHits = 0;
  for (const Row& row : rows) {
    const Flight flight = play(scene, startOf(row));
    const State& end = flight.path.back();
    const double apart = std::hypot(end.position.x - row[kEndX], end.position.y - row[kEndY]);
    (row[kLasting] != 0 ? rolled : flight.hits.empty() ? untouched : bounced).push_back(apart);
    otherResults += isMade(flight) != (row[kMade] != 0);
    otherHits +=
        row[kLasting] == 0 && (hitsOn(flight, 0) != row[kRimHits] || hitsOn(flight, 1) != row[kBoardHits]);
  }
  CHECK(otherResults <= 1);
  CHECK(otherHits <= 5);
  CHECK(quantile(untouched, 1) < 1e-5);
  CHECK(quantile(bounced, 0.99) < 1e-3);
  CHECK(quantile(rolled, 0.5) < 5e-3);
}

}  // namespace
}  // namespace plain
