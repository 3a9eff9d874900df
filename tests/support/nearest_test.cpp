#include "support/nearest.hpp"

#include "catch.hpp"

using carom::nearestNames;

TEST_CASE("the nearest name mends a slip, a wrong case or a missing unit") {
  const std::vector<std::string> known{"speed", "spin", "elevation_deg", "velocity"};
  CHECK(nearestNames("sped", known, 1).at(0) == "speed");
  CHECK(nearestNames("SPIN", known, 1).at(0) == "spin");
  CHECK(nearestNames("elevation", known, 1).at(0) == "elevation_deg");
  CHECK(nearestNames("x", known, 9).size() == 4);
}
