#pragma once

#include "model/kind.hpp"

namespace carom {

const Kind& gunKind();

}  // namespace carom
