#pragma once

#include "model/camera_settings.hpp"
#include "model/controls.hpp"
#include "model/records.hpp"

namespace carom {

// A pinhole camera during one run. It looks along its own -z, with its +y up and its +x to the right.
//
// A writer calls start() for each run. At each new instant of the frames it calls advanceTo() and writes
// frame(), and it gives every body, the camera included, the pixel() of its position.
class Camera {
 public:
  // `settings` must outlive the run. Throws as validateCamera() does.
  void start(const CameraSettings& settings);

  // Applies the controls up to and including `t` (s), which may be negative but never falls.
  void advanceTo(double t);

  // The body `camera` at the instant last advanced to.
  Frame frame() const;

  // From the picture's top left corner, rightward and downward. Both parts are kAbsent unless the point is
  // in front of the camera; a point in front but out of view lies outside the picture.
  Vec2 pixel(const Vec3& point) const;

  // The direction in which a pixel is seen, of unit length.
  Vec3 ray(const Vec2& pixel) const;

 private:
  void apply(const CameraControl& control);
  void turn(const Vec3& ownAxis, double degrees);

  const CameraSettings* settings_ = nullptr;
  Timeline timeline_;
  double t_ = 0;   // s
  Vec3 position_;  // m
  Quat orientation_;
  Quat startOrientation_;
  double focalLength_ = 0;  // pixels
};

}  // namespace carom
