#pragma once

#include "kinds/kind.hpp"

namespace carom {

const Kind& bubblesKind();

}  // namespace carom
