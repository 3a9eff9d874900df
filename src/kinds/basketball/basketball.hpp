#pragma once

#include "kinds/kind.hpp"

namespace carom {

const Kind& basketballKind();

}  // namespace carom
