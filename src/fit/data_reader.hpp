// From a table to the measurements of a fit. Every call may throw InputError.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "fit/measurements.hpp"
#include "model/kind.hpp"
#include "support/input_file.hpp"
#include "tables/up_axis.hpp"

namespace carom::fit {

struct TrackFormat {
  std::map<std::string, std::string> columns;  // by --map: for t, x, y, z, px or py
  UpAxis up = UpAxis::Z;
  std::string body;
  bool prefersPixels = false;  // where the table has both
};

Measurements readTracks(const std::shared_ptr<const InputFile>& file, const std::string& by,
                        const TrackFormat& format);

// One --match.
struct Match {
  std::string outcome;
  std::string column;
  std::string deviation;  // a number, perhaps with a unit; empty if none is given
};

// `matched` takes the headers of the matched columns.
Measurements readShots(const InputFile& file, const std::string& by, const std::vector<Match>& matches,
                       const Kind& kind, std::vector<std::string>& matched);

}  // namespace carom::fit
