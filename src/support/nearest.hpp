#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

// Up to `count` of `known`, the most like `name` first. Case is ignored.
std::vector<std::string> nearestNames(std::string_view name, std::vector<std::string> known,
                                      std::size_t count);

}  // namespace carom
