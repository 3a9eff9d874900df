// The lanes give the same bytes as scalar code, so only a count shows that they are in use.

#include <string>

#include "ball/vector_unit.hpp"
#include "catch.hpp"
#include "runner/worker.hpp"
#include "shot/shot_model.hpp"
#include "text/json.hpp"

namespace carom {
namespace {

constexpr std::uint64_t kBatchRuns = 100;

std::uint64_t runsInLanes(const std::string& keys, bool simd = true) {
  const std::string text = R"({"samples": 100, "noise": {"shot.speed": {"normal": 0.1}}, )" + keys + "}";
  const Plan plan(makeScenario(parseJson(text, nullptr), {}, std::make_shared<FileSource>()));
  Worker worker(plan, simd);
  worker.simulate(RunRange{0, kBatchRuns});
  return dynamic_cast<const ShotModel&>(*worker.load(0).model).runsInLanes();
}

TEST_CASE("all runs of a batch but the first go through the lanes") {
  const std::uint64_t wanted = ball::vectorUnit().kernel != nullptr ? kBatchRuns - 1 : 0;
  CHECK(runsInLanes(R"("kind": "basketball")") == wanted);
  CHECK(runsInLanes(R"("kind": "ball", "shot": {"speed": 9}, "world": {"wind": [1, 2, 0]})") == wanted);
  CHECK(runsInLanes(R"("kind": "basketball", "ball": {"preset": "soccer", "spin_decay": 0.01})") == wanted);
  CHECK(runsInLanes(R"("kind": "basketball")", false) == 0);
  CHECK(runsInLanes(R"("kind": "basketball", "sim": {"integrator": "euler"})") == 0);
}

}  // namespace
}  // namespace carom
