#pragma once

#include "plan/catalog.hpp"
#include "plan/plan.hpp"

namespace carom {

// Adds a noise for each column of the scenario's `noise_from`. One that the path had already gives way, all
// but its `clamp` and `unseen`. Throws InputError.
void addMeasuredNoise(Plan& plan, Catalog& catalog);

}  // namespace carom
