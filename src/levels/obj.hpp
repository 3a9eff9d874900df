#pragma once

#include <cstddef>
#include <string>

#include "geometry/shapes.hpp"
#include "support/input_file.hpp"

namespace carom {

inline constexpr std::size_t kMaxObjTriangles = 5'000'000;
inline constexpr std::size_t kMaxObjVertices = 15'000'000;
inline constexpr std::size_t kMaxFaceCorners = 2000;

// A comment at the top of the file that says its lengths are not metres.
struct DeclaredUnit {
  int line = 0;  // 0 if there is none
  std::string name;
  double metres = 1;
};
DeclaredUnit declaredObjUnit(const InputFile& file);

// Every face of a Wavefront OBJ file as triangles, in the file's own axes. Throws InputError.
TriangleMesh readObj(const InputFile& file);

}  // namespace carom
