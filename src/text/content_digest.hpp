#pragma once

#include <cstdint>

#include "support/input_file.hpp"

namespace carom {

// A digest of a file that is the same for any encoding and line ends, such as git gives it on another system.
std::uint64_t contentDigest(const InputFile& file);

}  // namespace carom
