#pragma once
// The scenario's `camera`, which every kind has.

#include <vector>

#include "model/fields.hpp"

namespace carom {

struct CameraControl {
  double t = 0;  // s
  bool reset = false;
  double forward = 0;    // m
  double backward = 0;   // m
  double left = 0;       // m
  double right = 0;      // m
  double up = 0;         // m
  double down = 0;       // m
  double lookLeft = 0;   // deg
  double lookRight = 0;  // deg
  double lookUp = 0;     // deg
  double lookDown = 0;   // deg
  double tiltCw = 0;     // deg
  double tiltCcw = 0;    // deg
};

struct CameraSettings {
  bool present = false;
  Vec3 position{10, 0, 2};  // m
  Vec3 look{-1, 0, 0};
  Vec3 up = kUnitZ;
  double fovDeg = 60;          // vertical
  Vec2 resolution{1280, 720};  // pixels
  std::vector<CameraControl> controls;
};

// Declares the optional group `camera`.
void declareCamera(Fields& fields, CameraSettings& camera);

// Throws BadValue for what ranges cannot catch. An absent camera is always valid.
void validateCamera(const CameraSettings& camera);

}  // namespace carom
