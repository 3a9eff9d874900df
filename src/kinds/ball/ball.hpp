#pragma once

#include "kinds/kind.hpp"

namespace carom {

const Kind& ballKind();

}  // namespace carom
