#pragma once

#include <vector>

#include "api/batch.hpp"
#include "api/outputs.hpp"
#include "solve/answers.hpp"

namespace carom {

struct SolveRequest {
  BatchRequest batch;
  std::vector<Change> froms;  // for each --for, its path and first value
  std::vector<Value> tos;
  solve::Question question;
  TableTarget output;
  TableLayout style;
};

Flags flagsOf(SolveRequest& request);

// Throws InputError.
solve::AnswerTotals solveBatch(const SolveRequest& request, Listener& listener);

}  // namespace carom
