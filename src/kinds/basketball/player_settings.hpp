#pragma once

#include "model/fields.hpp"

namespace carom {

struct PlayerSettings {
  enum Style { kOverhand, kUnderhand };
  bool present = false;
  int style = kOverhand;
  double height = 1.9;  // m
  bool clearsHead = true;
};

// Declares the optional group `player`.
void declarePlayer(Fields& fields, PlayerSettings& player);

}  // namespace carom
