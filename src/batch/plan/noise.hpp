#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "batch/scenario/scenario.hpp"

namespace carom {

struct Noise {
  struct Term {
    std::size_t noise;  // among the plan's
    double weight;
  };

  std::string path;
  std::string key;  // in `noise`, so perhaps with `*`; empty if only `noise_from` names it
  bool uniform = false;
  bool relative = false;
  std::optional<bool> clamp;  // these two are the key's traits unless they are given
  std::optional<bool> unseen;
  double width = 0;  // a standard deviation, or half a uniform range
  Value written;     // for its place

  std::vector<double> measured;  // from `noise_from`, by row, to be drawn in place of a distribution
  std::vector<Term> mixture;     // if it is correlated, its draw as a sum of independent ones
  bool byRow = false;            // `measured` has one error for each row of the batch's table

  std::string widthPath() const { return "noise." + key + (uniform ? ".uniform" : ".normal"); }

  // For comparing batches: all that shapes its draws beyond its form and width. Empty if nothing does.
  std::string refinements() const;
};

// A column of errors, as read from a table.
struct RecordedErrors {
  std::string path;
  std::string header;
  std::string place;  // its file and header, for messages
  std::vector<double> values;
  std::optional<bool> relative;  // where the table shows whether they are
  bool areDraws = false;         // of a table of outcomes
  bool areInRelease = false;     // the table gives the value with its error too, so they are 0 where it does
};

// In a list in the order of its paths: the noise on the path of `added`, which is added if there is none.
Noise& findOrAdd(std::vector<Noise>& noise, const Noise& added);

// The scenario's `noise`, in the order of its paths. Throws InputError.
std::vector<Noise> readNoise(const Scenario& scenario);

// For "noise.PATH.normal" or "noise.PATH.uniform", noise of that form and no width.
std::optional<Noise> noiseOfWidthPath(std::string_view path);

// The scenario with each width of noise that has a unit, like "2 mph" or "1%", made a plain number in the
// unit of its path. A percentage is relative. Throws InputError.
Scenario withPlainNoise(Scenario scenario);

}  // namespace carom
