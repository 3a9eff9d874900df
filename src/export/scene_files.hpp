#pragma once

#include <string>

#include "export/meshed_scene.hpp"
#include "text/value.hpp"

namespace carom {

// Every part's exact shape and its triangles, with z up. `heading` is an object whose members come first.
std::string sceneJson(const MeshedScene& scene, const Value& heading);

// The fixed parts as named objects, with y up.
std::string sceneObj(const MeshedScene& scene);

}  // namespace carom
