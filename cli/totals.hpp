#pragma once
// What `run` says about a finished batch.

#include <string>

#include "api/tables.hpp"

namespace carom {

struct Expectation {
  enum class Form { Made, Missed, Rate };
  std::string text;  // as given
  Form form = Form::Made;
  double low = 0;
  double high = 1;
};

// Throws InputError.
Expectation parseExpectation(const std::string& word);

// Says so if it is not met, even under -q.
bool checkExpectation(const Expectation& expectation, const Kind& kind, const Tally& tally);

void printTotals(const Kind& kind, const Totals& totals);

}  // namespace carom
