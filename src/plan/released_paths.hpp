#pragma once

#include <string_view>

namespace carom {

// Whether release 1.0 had this path. A table's header that it resolved must never come to mean another.
bool isReleasedPath(std::string_view path);

}  // namespace carom
