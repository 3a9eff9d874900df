#pragma once
// A drive set up and recorded without a scenario file.

#include <string>
#include <vector>

#include "box_pairs.hpp"
#include "kinds/kart/drive.hpp"

namespace carom::testing {

struct Trace {
  kart::Lap lap;
  std::vector<Frame> frames;
  std::string bytes;  // every number of the outcome, the frames and the events
};

struct Trial {
  Vec3 size{2, 1, 0.6};
  kart::Pose start;
  kart::Handling handling;
  SimSettings sim{.fps = 20, .maxTime = 600};
  std::vector<Box> boxes;
  bool asMeshes = false;
  bool triesEveryPiece = false;  // the reference for the quadtree
  std::vector<kart::Pickup> pickups;
  std::vector<kart::Gate> gates;
  int laps = 1;
  std::vector<kart::Control> controls;

  void addBox(const Vec2& center, const Vec2& sides, double yawDeg = 0);
  void addRoom(double side, double yawDeg = 0);

  // Boxes of any tilt and height, clear of the start.
  void scatterBoxes(Dice& dice, int count, double reach);

  void driveAtRandom(Dice& dice, int changes);

  // Replaces the controls by the driver's. False if it finds no route.
  bool plan();

  Trace run() const;

  // How many frames show the kart more than a nanometre inside a box.
  int overlaps(const Trace& trace) const;
};

}  // namespace carom::testing
