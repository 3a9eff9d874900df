#pragma once
// The keys that belong to no kind, and those that belong to none any longer.

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/fields.hpp"

namespace carom {

inline constexpr int kScenarioFormat = 1;
inline constexpr std::uint64_t kMaxRuns = 1'000'000'000'000'000;
inline constexpr Quantity kNoiseWidth{"", 0, 1e6};

// Saved scenarios hold these, so they are accepted. They do nothing, and are never written or listed.
inline constexpr auto kRetiredKeys = std::to_array<std::string_view>({"player.clears_head"});

inline bool isRetired(std::string_view path) { return std::ranges::count(kRetiredKeys, path) > 0; }

// The keys at the top. Those that have no variable here are found by Scenario::general().
struct BatchKeys {
  std::string schema;
  std::string name;
  bool keepGoing = false;
  std::uint64_t samples = 1;
  std::uint64_t seed = 0;

  void declare(Fields& f);
};

// One member of `noise`.
struct NoiseKeys {
  std::optional<double> normal;
  std::optional<double> uniform;
  bool relative = false;
  std::optional<bool> clamp;
  std::optional<bool> unseen;

  void declare(Fields& f);
};

void declareRange(Fields& f);  // a member of `sweep` that is no list

// The outermost keys, or only those of one part.
std::vector<std::string> keysOf(const Declare& declare, std::optional<Part> part = {});

const std::vector<std::string>& generalKeys();  // those of BatchKeys
bool isGeneral(std::string_view path);          // whether it is, or lies within, one of them

}  // namespace carom
