#pragma once

#include <functional>
#include <string>

#include "batch/scenario/setup.hpp"

namespace carom {

// What to write for a file that a scenario names.
using FileNamer = std::function<std::string(const FileName&)>;

std::string absoluteFileName(const FileName& file);

// An object with every key of the kind that applies, defaults included. It reads back as the same values.
Value writeSetup(Setup& setup, const FileNamer& nameFile = absoluteFileName);

// One field's present value. Null if it is unset or empty.
Value writeField(const Field& field);

}  // namespace carom
