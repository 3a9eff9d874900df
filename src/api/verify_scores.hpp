#pragma once

#include <cstdint>

#include "api/listener.hpp"
#include "runner/runner.hpp"
#include "store/listing.hpp"

namespace carom {

struct Verification {
  Listing mismatches;
  std::uint64_t scores = 0;
  std::uint64_t mismatched = 0;
};

// Plays every score again from the database alone. It holds no lock while it simulates.
Verification verifyScores(Connection& database, const TableLayout& style, const Machine& machine,
                          Listener& listener);

}  // namespace carom
