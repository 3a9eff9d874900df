#include "model/controls.hpp"

#include "catch.hpp"

using namespace carom;

TEST_CASE("controls come in time order, and those of one instant in the order of the list") {
  struct Control {
    double t;
  };
  std::vector<std::size_t> taken;
  const auto take = [&](std::size_t i) { taken.push_back(i); };
  Timeline timeline;
  timeline.start(std::vector<Control>{{2}, {1}, {2}, {0}, {1}, {3}});

  timeline.takeThrough(-1, take);
  CHECK(taken.empty());
  timeline.takeThrough(2, take);
  CHECK(taken == std::vector<std::size_t>{3, 1, 4, 0, 2});
  CHECK(timeline.nextTime() == 3);
  timeline.takeThrough(kInfinity, take);
  CHECK(timeline.done());
  CHECK(timeline.nextTime() == kInfinity);
  timeline.rewind();
  CHECK(timeline.nextTime() == 0);
}
