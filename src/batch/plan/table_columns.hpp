#pragma once
// What each column of a batch's table is for: it feeds a path, or is kept, or is an error.

#include <optional>
#include <string>
#include <vector>

#include "batch/plan/axis.hpp"
#include "batch/plan/header_paths.hpp"

namespace carom {

struct TableColumns {
  struct Fed {
    MappedColumn column;
    std::string path;
    PathInfo info;
    std::string advice;                    // for a cell of the wrong type
    bool isReleased = false;               // it is a result, which has the run's error in it
    std::optional<MappedColumn> intended;  // then the path's own column, for a run that released nothing
  };

  std::vector<Fed> fed;  // in the order of the table
  std::vector<KeptColumn> kept;
  std::vector<HeaderMatch> draws;  // of outcomes
  bool areOutcomes = false;
};

std::vector<Value> keptNames(const Scenario& scenario);  // its `keep`, checked

// By the scenario's `map` and `keep`, and then by the headers. Throws InputError.
TableColumns assignColumns(const TableReader& table, const Scenario& scenario, Catalog& catalog,
                           std::vector<std::string>& notes);

}  // namespace carom
