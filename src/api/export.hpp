#pragma once

#include <string>

#include "api/batch.hpp"

namespace carom {

struct ExportRequest {
  BatchRequest batch;
  std::string output = "-";
  std::string format;  // for where the extension does not decide
};

Flags flagsOf(ExportRequest& request);

// Writes the scene, or the replay of one run. Throws InputError.
void exportScene(const ExportRequest& request, Listener& listener);

}  // namespace carom
