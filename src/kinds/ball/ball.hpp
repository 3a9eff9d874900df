#pragma once

#include "model/kind.hpp"

namespace carom {

const Kind& ballKind();

}  // namespace carom
