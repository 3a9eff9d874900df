#pragma once

#include "model/kind.hpp"

namespace carom {

const Kind& minigolfKind();

}  // namespace carom
