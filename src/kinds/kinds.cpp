#include "kinds/kinds.hpp"

#include <vector>

#include "kinds/ball/ball.hpp"
#include "kinds/basketball/basketball.hpp"
#include "kinds/bubbles/bubbles.hpp"
#include "kinds/gun/gun.hpp"
#include "kinds/kart/kart.hpp"
#include "kinds/minigolf/minigolf.hpp"

namespace carom {

std::span<const Kind* const> allKinds() {
  static const std::vector<const Kind*> kinds{
      &basketballKind(), &ballKind(), &minigolfKind(), &kartKind(), &gunKind(), &bubblesKind(),
  };
  return kinds;
}

}  // namespace carom
