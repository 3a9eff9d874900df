#pragma once
// What `diff` and `golden verify` share: holding rows against each other, and the account of it.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/counted.hpp"

namespace carom {

struct Tolerance {
  double absolute = 0;
  double relative = 0;  // of the larger of the two values
};

struct Cell {
  std::string_view text;
  std::optional<double> number;
};

struct Difference {
  std::string table;  // "frames", ...; empty if it is not known
  std::string run;    // this and the next two are empty where the table has no such column
  std::string time;
  std::string body;
  std::string lines;    // where it stands in the files
  std::string problem;  // the column with both values, or the row that one side lacks
  double size = 0;      // between two numbers
};

// Compares the rows of one table. Cells come in the order of `columns`.
class Comparison {
 public:
  struct Side {
    std::string name;         // follows its values: "when recorded", "now", "in a.csv"
    std::string label;        // of its file, if it has one
    long long line = 0;       // of the row in hand
    std::vector<Cell> cells;  // of the row in hand
  };

  Comparison(std::string table, std::vector<std::string> columns, Tolerance tolerance, Side firstSide,
             Side secondSide);

  bool compareRows();                 // the two in hand; true if they agree
  void addLoneRow(const Side& side);  // one that the other side lacks

  Side a;
  Side b;

  std::uint64_t differingRows = 0;  // lone rows too
  std::uint64_t loneRows = 0;
  std::uint64_t makesLost = 0;
  std::uint64_t makesGained = 0;
  std::optional<Difference> first;
  std::optional<Difference> largest;  // between numbers, among those beyond the tolerance
  double largestTolerated = 0;

  bool hasMade() const { return made_ < columns_.size(); }

 private:
  bool compareCells(std::size_t column);
  Difference locate(const Side& side, std::string lines, std::string problem) const;
  Difference describe(std::size_t column, double size) const;

  std::string table_;
  std::vector<std::string> columns_;
  std::vector<bool> exact_;
  Tolerance tolerance_;
  std::size_t run_, time_, body_, made_;  // past the last column where there is none
};

// "frames, run 3, t = 0.25, body ball, column z: ... (LINES)"
std::string describe(const Difference& difference);

std::string describeFlips(const Comparison& outcomes);

// The command that runs only the run of `difference`, and prints its table.
std::string rerunCommand(std::string_view scenario, const Difference& difference);

}  // namespace carom
