#include "kinds/basketball/player_settings.hpp"

#include <array>

namespace carom {

void declarePlayer(Fields& fields, PlayerSettings& player) {
  const auto declare = [&player](Fields& f) {
    static constexpr std::array<std::string_view, 2> kStyles{"overhand", "underhand"};
    f.word("style", player.style, kStyles, "Whether the wind-up starts above the head or below the waist.");
    f.number("height", player.height, {"m", 0.5, 3}, "Standing height; every bone is in proportion.");
    f.value("clears_head", player.clearsHead,
            "Whether the wind-up keeps the ball out of the head. In release 1.0 it did not.");
  };
  fields.optionalGroup(
      "player", player.present,
      "A jointed shooter in the frames, with a wind-up before t = 0. It never changes the flight.", declare);
}

}  // namespace carom
