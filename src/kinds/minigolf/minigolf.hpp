#pragma once

#include "kinds/kind.hpp"

namespace carom {

const Kind& minigolfKind();

}  // namespace carom
