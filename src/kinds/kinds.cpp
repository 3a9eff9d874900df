#include <vector>

#include "kinds/kind.hpp"

namespace carom {

std::span<const Kind* const> allKinds() {
  static const std::vector<const Kind*> kinds{};
  return kinds;
}

}  // namespace carom
