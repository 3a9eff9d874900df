#pragma once

#include "kinds/kind.hpp"

namespace carom {

const Kind& kartKind();

}  // namespace carom
