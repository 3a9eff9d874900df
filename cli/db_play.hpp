#pragma once
// The database's part in `carom run`: stored courses, and recording a score.

#include <optional>
#include <string>

#include "batch_flags.hpp"
#include "store/roster.hpp"
#include "store/scores.hpp"
#include "tables/output_file.hpp"

namespace carom {

struct PlayOptions {
  std::string database;
  std::optional<std::string> player;
  std::optional<std::string> course;
  std::vector<GivenFlag> flags;  // those that shape the batch
};

// Call it after addBatchFlags(), whose uses it notes down. `options` must outlive the command.
void addPlayFlags(Command& command, PlayOptions& options);

// What no output may be named. SQLite deletes whatever has its journal's name.
inline std::vector<NamedPath> filesOfDatabase(const std::string& path) {
  return {{"the database", path}, {"the database's journal", path + "-journal"}};
}

// What those flags make of a batch. Throws InputError.
BatchOptions batchOf(const std::vector<GivenFlag>& flags);

// One batch's dealings with a database; without --db it only loads the scenario. Throws InputError.
class Play {
 public:
  // Refuses now whatever would keep the score from being recorded later. `scenario` may be empty.
  Play(const PlayOptions& options, const std::string& scenario, const BatchOptions& batch, bool sharded);

  const Plan& plan() const { return *plan_; }

  // For BatchHooks; empty if no score is kept.
  std::function<Delivery(const Block&)> observer();

  // Call it once the whole batch has succeeded.
  void record();

 private:
  void judge(const Score& score);
  std::string standing();

  const BatchOptions& batch_;
  std::optional<Connection> database_;
  std::optional<Course> course_;
  std::optional<Plan> plan_;
  std::optional<Scorer> scorer_;
  Entry entry_;
};

}  // namespace carom
