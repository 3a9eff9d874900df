#pragma once

#include "model/kind.hpp"

namespace carom {

const Kind& basketballKind();

}  // namespace carom
