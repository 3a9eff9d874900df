#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "geometry/shapes.hpp"
#include "support/input_file.hpp"

namespace carom {

inline constexpr std::size_t kMaxObjTriangles = 5'000'000;
inline constexpr std::size_t kMaxObjVertices = 15'000'000;
inline constexpr std::size_t kMaxFaceCorners = 2000;

struct ObjModel {
  // From `firstTriangle` up to the next part's, these names were in force. Any may be empty.
  struct Part {
    std::size_t firstTriangle = 0;
    std::string material;  // usemtl
    std::string object;    // o
    std::string group;     // g
  };

  TriangleMesh mesh;
  std::vector<Part> parts;  // none is empty, and the first starts at 0
};

// A comment at the top of the file that says its lengths are not metres.
struct DeclaredUnit {
  int line = 0;  // 0 if there is none
  std::string name;
  double metres = 1;
};
DeclaredUnit declaredObjUnit(const InputFile& file);

// Every face of a Wavefront OBJ file as triangles, in the file's own axes. Throws InputError.
ObjModel readObjModel(const InputFile& file);
TriangleMesh readObj(const InputFile& file);  // without the names

}  // namespace carom
