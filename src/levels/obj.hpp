#pragma once

#include <cstddef>

#include "geometry/shapes.hpp"
#include "support/input_file.hpp"

namespace carom {

inline constexpr std::size_t kMaxObjTriangles = 5'000'000;
inline constexpr std::size_t kMaxObjVertices = 15'000'000;
inline constexpr std::size_t kMaxFaceCorners = 2000;

// Every face of a Wavefront OBJ file as triangles, in the file's own axes. Throws InputError.
TriangleMesh readObj(const InputFile& file);

}  // namespace carom
