#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "scenario/paths.hpp"
#include "scenario/setup.hpp"

namespace carom {

// The paths that a batch may vary: those of the scenario's kind, the widths of noise on them, and `seed`.
class Catalog {
 public:
  explicit Catalog(const Scenario& scenario) : scenario_(scenario) {}

  std::optional<PathInfo> find(const std::string& path);  // with `*`, what all the paths that it fits allow
  std::vector<std::pair<std::string, PathInfo>> fitting(const std::string& pattern);
  bool isAimed(const std::string& path);  // whether it applies, and aiming may settle it

  // For each name, the path that it is or else the first few that it ends. Groups that are switched off
  // count only for a name that matches nothing else, and paths newer than release 1.0 only after them.
  std::vector<std::vector<std::string>> match(const std::vector<std::string>& names);

  // "did you mean ...?", or where to look if no path is near.
  std::string suggest(const std::string& name);

 private:
  Declare declarations();

  const Scenario& scenario_;
  std::unique_ptr<Setup> setup_;
};

}  // namespace carom
