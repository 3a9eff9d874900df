#include <algorithm>
#include <string>

#include "base/text/json.hpp"
#include "catch.hpp"
#include "commands/store/scoring.hpp"

namespace carom {
namespace {

Plan planOf(const std::string& keys) {
  return Plan(makeScenario(parseJson("{" + keys + "}", nullptr), {}, std::make_shared<FileSource>()));
}

Score scoreOfAll(const Plan& plan) { return scoreOf(plan, selectRuns("", plan.runs()), {}); }

TEST_CASE("every column that a kind's score or miss names exists") {
  for (const Kind* kind : allKinds()) {
    const auto has = [kind](std::string_view name) {
      return std::any_of(kind->columns.begin(), kind->columns.end(),
                         [name](const Column& column) { return column.name == name; });
    };
    INFO(kind->name);
    CHECK((kind->score.column == "made" || kind->score.column == "time" || has(kind->score.column)));
    CHECK((kind->score.tries.empty() || has(kind->score.tries)));
    CHECK(std::all_of(kind->missColumns.begin(), kind->missColumns.end(), has));
  }
}

TEST_CASE("a score adds its column over the runs") {
  const Score score = scoreOfAll(
      planOf(R"("kind": "basketball", "shot": {"points": 3}, "sweep": {"shot.aim.left": [0, 0.01, 1]})"));
  CHECK(score.value == 6.0);
  CHECK(score.runs == 3);
  CHECK(score.made == 2);
}

TEST_CASE("a race that is not finished has no score") {
  const Plan plan = planOf(R"("kind": "kart", "sim": {"max_time": 1})");
  const Score score = scoreOfAll(plan);
  CHECK(!score.value);
  CHECK(whyUnranked(plan, score, nullptr, {}) == "unfinished in 1 of 1 run");
}

TEST_CASE("a player may change the shot, but not the course") {
  const Plan course = planOf(R"("kind": "basketball")");
  const auto why = [&course](const std::string& keys) {
    const Plan played = planOf(R"("kind": "basketball", )" + keys);
    return whyUnranked(played, scoreOfAll(played), &course, {}).value_or("ranked");
  };
  CHECK(why(R"("shot": {"backspin_hz": 1})") == "ranked");
  CHECK(why(R"("world": {"gravity": 9})") == "changed world.gravity");
}

}  // namespace
}  // namespace carom
