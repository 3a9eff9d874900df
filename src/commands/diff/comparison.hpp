#pragma once
// What `diff` and `golden verify` share: holding rows against each other, and the account of it.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/counted.hpp"

namespace carom {

struct Tolerance {
  double absolute = 0;
  double relative = 0;                     // of the larger of the two values
  std::map<std::string, double> byColumn;  // in place of `absolute`; the names are in lower case

  bool isExact() const {
    return absolute == 0 && relative == 0 &&
           std::ranges::all_of(byColumn, [](const auto& own) { return own.second == 0; });
  }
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
  std::string clock = "t";  // what `time` is called
  std::string lines;        // where it stands in the files
  std::string problem;      // the column with both values, or the row that one side lacks
  std::string column;       // this and the rest are for two cells
  std::string values;       // "1 -> 2"
  double size = 0;          // between two numbers
  double share = 0;  // of a column's largest: its size over the greatest of the numbers that differ there
};

// Lines up the rows of two sides, which both come in the order of their places. Rows of one place are paired
// in turn, so a run with more rows on one side shifts nothing after it.
class RowDiffer {
 public:
  virtual ~RowDiffer() = default;

 protected:
  using Place = std::pair<double, std::size_t>;  // a row's run, and its table among those of the run
  enum class Rows { First, Second, Both };

  // Call the one for each row of the second side, and then the other.
  void pairWith(const Place& second);
  void finishFirst();

 private:
  virtual std::optional<Place> placeOfFirst() const = 0;  // empty past its last row
  virtual void nextOfFirst() = 0;
  virtual void judge(Rows rows) = 0;  // the two in hand, or one that the other side lacks
};

// Compares the rows of one table. Cells come in the order of `columns`.
class Comparison {
 public:
  struct Side {
    std::string name;            // follows its values: "when recorded", "now", "in a.csv"
    std::string label;           // of its file, if it has one
    long long line = 0;          // of the row in hand
    std::vector<Cell> cells;     // of the row in hand
    std::optional<double> time;  // of the row in hand, where it is read apart from the cells
  };

  Comparison(std::string table, std::vector<std::string> columns, const Tolerance& tolerance, Side firstSide,
             Side secondSide);

  bool compareRows();                 // the two in hand; true if they agree
  void addLoneRow(const Side& side);  // one that the other side lacks

  // q and -q are one orientation. Gives each quaternion in `cells` the sign that is nearer to the model's.
  void faceAlike(std::span<const Cell> model, std::span<Cell> cells) const;

  Side a;
  Side b;
  std::string clock = "t";  // what the sides' `time` is called

  std::uint64_t differingRows = 0;  // lone rows too
  std::uint64_t makesLost = 0;
  std::uint64_t makesGained = 0;
  std::vector<std::string> firstFlips;  // "run 3 (swish -> rim_out)"
  std::optional<Difference> first;
  std::vector<std::optional<Difference>> largest;  // by column: between numbers, and beyond the tolerance
  double largestTolerated = 0;

  bool has(std::string_view column) const { return find(column) < columns_.size(); }
  bool hasMade() const { return made_ < columns_.size(); }

 private:
  std::size_t find(std::string_view name) const;  // past the last column if there is none
  bool compareCells(std::size_t column);
  void countFlip();
  Difference locate(const Side& side, std::string lines, std::string problem) const;
  Difference describe(std::size_t column, double size) const;

  std::string table_;
  std::vector<std::string> columns_;
  std::vector<bool> exact_;
  std::vector<double> absolute_;
  double relative_;
  std::vector<double> scales_;                         // by column, the greatest of the numbers that differ
  std::vector<std::vector<std::size_t>> quaternions_;  // the columns of each
  std::size_t run_ = find("run");
  std::size_t time_ = find(has("t") ? "t" : "time");
  std::size_t body_ = find("body");
  std::size_t made_ = find("made");
  std::size_t result_ = find("result");
};

// "frames, run 3, t = 0.25, body ball, column z: ... (LINES)"
std::string describe(const Difference& difference);

// "run 3, t = 0.25, body ball", or as much of it as is known.
std::string describeRow(const Difference& difference);

std::string describeFlips(const Comparison& outcomes);

// The chance of flips this uneven or more, if each were as likely to go either way. It is McNemar's exact
// test, two-sided (McNemar 1947).
double pairedChance(std::uint64_t lost, std::uint64_t gained);

std::string shellWord(std::string_view word);  // a file's name, safe to paste

// The command that runs only the run of `difference`, and prints its table.
std::string rerunCommand(std::string_view scenario, const Difference& difference);

// What the names of all the parts of a vector start with, in lower case: "" for x, "v" for vz, "rot_" for
// rot_w and "shot.position." for shot.position.2. Null for a name that cannot be a part's.
std::optional<std::string> stemOf(std::string_view name);

}  // namespace carom
