#pragma once
// What a batch scores, and whether that counts.

#include <cstdint>
#include <optional>
#include <string>

#include "batch/results/batch_tables.hpp"

namespace carom {

struct Score {
  std::optional<double> value;  // none for an unfinished race
  std::uint64_t runs = 0;
  std::uint64_t made = 0;
  double tries = 0;
};

// Adds in run order, so a sum of times does not depend on where the blocks were cut.
class Scorer final : public TableSink {
 public:
  explicit Scorer(const Kind& kind) : kind_(kind) {}

  OutcomeReader reader();
  void begin(const TableSchema& /*schema*/) override {}
  Delivery take(const ColumnBlock& block) override;

  Score score() const;

 private:
  const Kind& kind_;
  Score sums_{0.0};
};

// Simulates the runs for their score alone. Throws InputError.
Score scoreOf(const Plan& plan, const Selection& selection, const Machine& machine);

// Why a score is no high score; nothing if it is one. `course` may be null. Plans are compared by the values
// that they come to, however those were spelt. Throws InputError.
std::optional<std::string> whyUnranked(const Plan& played, const Score& score, const Plan* course,
                                       const Machine& machine);

}  // namespace carom
