#pragma once

#include "geometry/shapes.hpp"
#include "support/input_file.hpp"

namespace carom {

// Every face of a Wavefront OBJ file as triangles, in the file's own axes. Throws InputError.
TriangleMesh readObj(const InputFile& file);

}  // namespace carom
