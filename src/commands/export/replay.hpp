#pragma once
// One run, gathered body by body.

#include <map>
#include <string>
#include <vector>

#include "batch/plan/plan.hpp"
#include "commands/export/meshed_scene.hpp"

namespace carom {

struct Track {
  struct Key {
    double t;       // s
    Vec3 position;  // m
    Quat orientation;
  };
  std::vector<Key> keys;
  bool jumps = true;  // it never has a velocity, so whatever moves it does so at once
};

struct Replay {
  std::string name;
  Scenery scenery;  // with a mark for each of a gun's hits
  CameraSettings camera;
  std::map<std::string, Track, std::less<>> tracks;
  std::map<std::string, double> collected;  // s, when each pickup goes
  std::vector<double> marked;               // s, when each mark comes
  double start = kInfinity;                 // s, the first frame's time
  double end = -kInfinity;                  // s, the last one's
  Bounds action;                            // of every body but the camera
};

// Throws InputError for an invalid run, or one with too many frames.
Replay recordReplay(const Plan& plan, std::uint64_t run, bool simd);

// The run's scene and its motion, with a light and a camera, as the bytes of a .glb or a .gltf.
std::string replayGltf(const Replay& replay, bool binary);

}  // namespace carom
