#pragma once

#include "model/kind.hpp"

namespace carom {

const Kind& kartKind();

}  // namespace carom
