#pragma once

#include "api/batch.hpp"
#include "api/outputs.hpp"

namespace carom {

struct SensitivityRequest {
  BatchRequest batch;
  TableTarget output;
  TableLayout style;
};

Flags flagsOf(SensitivityRequest& request);

// Throws InputError.
void rankNoises(const SensitivityRequest& request, Listener& listener);

}  // namespace carom
