// The files of tracking programs, whose columns are named over several lines.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "support/input_file.hpp"

namespace carom::fit {

struct CaptureTable {
  std::shared_ptr<const InputFile> file;  // with one line of names, and every row on the line that it had
  std::string followed;              // the object whose columns are plain x, y and z, if there are others
  std::vector<std::string> objects;  // the columns of each of the others are "OBJECT x" and so on
};

// Reads the exports of Tracker, OptiTrack Motive, Vicon Nexus and Qualisys, and TRC files. Any other file is
// passed on as it is. Throws InputError.
CaptureTable flattenCapture(const std::shared_ptr<const InputFile>& file);

}  // namespace carom::fit
