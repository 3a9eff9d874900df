#pragma once

#include "export/gltf_document.hpp"
#include "export/replay.hpp"

namespace carom {

// The run's scene and its motion, with a light and a camera.
GltfDocument replayGltf(const Replay& replay);

}  // namespace carom
