#pragma once

#include "kinds/kind.hpp"

namespace carom {

const Kind& gunKind();

}  // namespace carom
