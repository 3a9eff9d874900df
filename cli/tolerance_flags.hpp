#pragma once

#include <optional>

#include "command.hpp"
#include "golden/comparison.hpp"

namespace carom {

// Adds --atol and --rtol. `tolerance` stays null unless one is above 0, and must outlive the command.
void addToleranceFlags(Command& command, std::optional<Tolerance>& tolerance);

}  // namespace carom
