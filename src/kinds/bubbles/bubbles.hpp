#pragma once

#include "model/kind.hpp"

namespace carom {

const Kind& bubblesKind();

}  // namespace carom
