#pragma once
// A recorded score, with all that is needed to play it again.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "commands/store/scoring.hpp"
#include "commands/store/stored_files.hpp"

namespace carom {

// As it was typed, so that a replay reads it the same way.
struct GivenFlag {
  std::string name;  // "--set"
  std::string value;
};

struct Entry {
  std::int64_t id = 0;
  std::int64_t player = 0;
  std::optional<std::int64_t> course;
  std::optional<std::string> scenario;  // its path among `files`; none if it is the course's own
  std::vector<GivenFlag> flags;
  FileSet files;  // all that was read besides the course's

  std::string kind;
  std::int64_t direction = 0;  // see directionOf()
  std::string engine;
  std::int64_t revision = 0;
  Score score;
  std::optional<std::string> unranked;  // why
};

// Scores times this go up from the best.
inline int directionOf(const Kind& kind) { return kind.score.race ? 1 : -1; }

// Stores it whole or not at all, and sets its id. Throws InputError.
void addEntry(Connection& database, Entry& entry);

// The entry with the next id after this one.
std::optional<Entry> entryAfter(Connection& database, std::int64_t id);

// Its place on its course, from 1. It must be ranked.
std::int64_t rankOf(Connection& database, const Entry& entry);

}  // namespace carom
