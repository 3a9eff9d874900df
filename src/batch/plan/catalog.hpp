#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "batch/scenario/paths.hpp"
#include "batch/scenario/setup.hpp"

namespace carom {

// The paths that a batch may vary: those of the scenario's kind, the widths of noise on them, and `seed`.
class Catalog {
 public:
  explicit Catalog(const Scenario& scenario) : scenario_(scenario) {}

  std::optional<PathInfo> find(const std::string& path);  // with `*`, what all the paths that it fits allow
  PathInfo infoOf(const std::string& path) { return find(path).value_or(PathInfo()); }
  PathSlots fitting(const std::string& pattern) { return slotsSetBy(declarations(), pattern); }
  bool isAimed(const std::string& path);  // whether it applies, and aiming may settle it

  struct Match {
    std::vector<std::string> paths;
    bool onlyScenery = false;  // the name is the mere end of paths that all move the scenery
  };

  // For each name, the path that it is or else the first few that it ends. Groups that are switched off
  // count only for a name that matches nothing else.
  std::vector<Match> match(const std::vector<std::string>& names);

  // Those of `paths` that have no effect when all are given a value; all, if they cannot stand together.
  std::set<std::string> idleAmong(const std::set<std::string>& paths);

  // "did you mean ...?", or where to look if no path is near.
  std::string suggest(const std::string& name);

 private:
  Declare declarations();

  const Scenario& scenario_;
  std::unique_ptr<Setup> setup_;
};

}  // namespace carom
