#pragma once
// What a batch scores.

#include <cstdint>
#include <optional>

#include "runner/runner.hpp"

namespace carom {

struct Score {
  std::optional<double> value;  // none for an unfinished race
  std::uint64_t runs = 0;
  std::uint64_t made = 0;
  double tries = 0;
};

class Scorer {
 public:
  explicit Scorer(const Kind& kind) : kind_(kind) {}

  // Any thread may call it, with a block that has all its columns. The deliveries add in run order, so a
  // sum of times does not depend on where the blocks were cut.
  Delivery observe(const Block& block);

  Score score() const;

 private:
  const Kind& kind_;
  Tally tally_;
  double total_ = 0;
  double tries_ = 0;
};

// Simulates the runs for their score alone. Throws InputError.
Score scoreOf(const Plan& plan, const Selection& selection, const Machine& machine);

}  // namespace carom
