#pragma once

#include "model/kind.hpp"

namespace carom {

// Every kind, in the order that help lists them.
std::span<const Kind* const> allKinds();

}  // namespace carom
