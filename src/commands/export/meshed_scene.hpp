#pragma once
// Scenery with triangles and colours, which every export format starts from.

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/solids.hpp"
#include "model/scenery.hpp"

template <>
struct nlohmann::adl_serializer<carom::Vec3> {
  // NOLINTNEXTLINE(readability-identifier-naming): the library calls it by this name
  static void to_json(ordered_json& json, const carom::Vec3& v) { json = {v.x + 0.0, v.y + 0.0, v.z + 0.0}; }
};

namespace carom {

using Json = nlohmann::ordered_json;

// A name from the command line need not be UTF-8.
inline std::string jsonText(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

inline Vec3 middleOf(const Bounds& box) { return box.empty() ? Vec3() : (box.low + box.high) / 2.0; }
inline double radiusOf(const Bounds& box) { return box.empty() ? 0 : length(box.high - box.low) / 2; }

// Triangles that turn anticlockwise seen from outside. Every vertex lies on the true surface.
struct Tessellation {
  TriangleMesh mesh;
  std::vector<Vec3> normals;  // one for each vertex of a curved shape; none for a shape with flat faces
};

// A plane becomes a square of half-side `planeReach` (m) around its point.
Tessellation tessellate(const Shape& shape, double planeReach);

// Parts of one role that differ only in their place share a mesh.
struct MeshedScene {
  struct Mesh {
    std::string role;
    Tessellation surface;
  };
  struct Part {
    Scenery::Part source;
    std::size_t mesh = 0;
    Vec3 offset;  // m, to add to the mesh's vertices
  };
  std::vector<Mesh> meshes;
  std::vector<Part> fixed;
  std::vector<Part> bodies;
  Bounds bounds;  // of the action and the fixed parts other than planes
};

// Planes are cut to squares that reach well past the other parts and `action`.
MeshedScene meshScenery(const Scenery& scenery, const Bounds& action = {});

// A shape's own members: {"shape": "sphere", "center": ...}
Json shapeMembers(const Shape& shape);

struct Paint {
  std::string_view role;
  std::uint32_t rgb;  // sRGB, as 0xRRGGBB
  double opacity = 1;
};

const Paint& paintOf(std::string_view role);

// From the world's axes to those of OBJ and glTF, in which y is up.
inline Vec3 yUp(const Vec3& v) { return {v.x, v.z, -v.y}; }

}  // namespace carom
