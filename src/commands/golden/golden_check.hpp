#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "commands/diff/comparison.hpp"
#include "commands/golden/golden_format.hpp"
#include "commands/golden/verdict.hpp"

namespace carom {

inline constexpr const char* kDiffersFromGolden = "differs from its golden file";

// Counts the makes in one side's outcomes.
struct MakeCounter {
  explicit MakeCounter(std::string_view columns);
  void add(std::string_view cells);
  std::string percent() const;  // of the valid runs, as `carom run` gives it
  std::string counts() const;

  std::size_t madeColumn = 0;  // `result` follows it
  std::uint64_t runs = 0;
  std::uint64_t made = 0;
  std::uint64_t invalid = 0;
};

// Holds the lines that would be recorded now against those of a golden file. Every call may throw InputError.
class GoldenCheck final : RowDiffer {
 public:
  // With a tolerance, digests are skipped.
  GoldenCheck(GoldenReader& recorded, GoldenHeader now, Tolerance tolerance);

  void take(std::string_view lines);  // whole rows, in order
  void take(const GoldenRow& row);

  // Reads what is left of the file, so that damage is never taken for a difference or a match.
  Verdict finish(const std::string& scenario);

 private:
  // The recorded columns that still exist, by their place in each side's rows.
  struct Pairing {
    std::vector<std::size_t> recorded;
    std::vector<std::size_t> now;
    bool identical = false;
  };
  struct Finding {
    std::uint64_t run;
    Difference difference;
  };

  void pairColumns(GoldenTable table);
  std::optional<Place> placeOfFirst() const override;
  void nextOfFirst() override;
  void judge(Rows rows) override;
  void compareDigests();
  bool bothHold(GoldenTable table, std::uint64_t run) const;
  void noteFirst(GoldenTable table, std::uint64_t run);
  std::string describeCauses() const;
  std::string describeOutcomes() const;
  std::string describeLargest() const;
  std::string describeCaveats() const;

  GoldenReader& recorded_;
  GoldenHeader now_;
  Tolerance tolerance_;
  MakeCounter makesThen_;
  MakeCounter makesNow_;
  std::vector<std::string> changedInputs_;
  std::vector<Comparison> tables_;
  std::array<Pairing, kGoldenTables> pairings_;
  std::array<std::vector<std::string>, 2> cells_;  // of the two rows in hand
  GoldenRow row_;                                  // the one in hand, of those that would be recorded now
  std::string lostColumns_;
  std::uint64_t run_ = 0;
  std::uint64_t differingDigests_ = 0;  // runs
  std::optional<Finding> first_;
};

// What verifying would have said, had `after` been simulated. `scenario` is for the command that reruns a
// run.
Verdict diffGolden(const InputFile& before, const InputFile& after, const Tolerance& tolerance,
                   const std::string& scenario);

}  // namespace carom
