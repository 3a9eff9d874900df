// tinyobjloader is not used: it reads a bad number as 0, reports a bad index without its line, and rounds
// coordinates in a way of its own that no release promises to keep.

#include "levels/obj.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "levels/polygon.hpp"
#include "levels/words.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"
#include "text/text.hpp"

namespace carom {
namespace {

// Statements that do not shape a surface.
constexpr std::string_view kIgnored[] = {
    "vt",       "vn",         "g",         "o",      "s",      "usemtl", "mtllib", "l",
    "p",        "vp",         "mg",        "usemap", "maplib", "lod",    "bevel",  "c_interp",
    "d_interp", "shadow_obj", "trace_obj", "ctech",  "stech",  "vc",     "vw",     "cstype",
    "deg",      "curv",       "curv2",     "parm",   "end",    "bmat",   "step"};

// Calls `visit(keyword, words)` for each statement, with lines that end in a backslash joined to the next.
template <class Visit>
void forEachStatement(std::string_view text, std::string_view label, Visit visit) {
  std::string joined;
  for (Lines lines(text); lines.next();) {
    Words words{trimmed(lines.text()), label, lines.number()};
    const std::string_view keyword = words.next();
    // A name may end in a backslash, as a Windows folder does.
    if (words.rest.ends_with('\\') && keyword.size() == 1 && keyword != "g" && keyword != "o") {
      joined = words.rest;
      while (joined.ends_with('\\') && lines.next()) {
        joined.back() = ' ';
        joined += trimmed(lines.text());
      }
      words.rest = joined;
    }
    if (!keyword.empty()) visit(keyword, words);
  }
}

bool isVertex(std::string_view keyword) { return keyword == "v" || keyword == "V"; }
bool isFace(std::string_view keyword) { return keyword == "f" || keyword == "F"; }

// Checks the keywords and the limits before anything is stored.
void reserveFor(TriangleMesh& mesh, std::string_view text, std::string_view label) {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  forEachStatement(text, label, [&](std::string_view keyword, Words& words) {
    if (isVertex(keyword)) {
      if (++vertices > kMaxObjVertices)
        words.fail(fmt::format("too many vertices; the limit is {}", kMaxObjVertices));
    } else if (isFace(keyword)) {
      std::size_t corners = 0;
      while (corners <= kMaxFaceCorners && !words.next().empty()) ++corners;
      if (corners < 3) words.fail(fmt::format("a face needs at least 3 vertices, but this has {}", corners));
      if (corners > kMaxFaceCorners)
        words.fail(fmt::format("a face may have at most {} vertices", kMaxFaceCorners));
      triangles += corners - 2;
      if (triangles > kMaxObjTriangles)
        words.fail(fmt::format("too many triangles; the limit is {}", kMaxObjTriangles));
    } else if (keyword == "surf") {
      words.fail("free-form surfaces are not read; export the mesh as polygons");
    } else if (std::find(std::begin(kIgnored), std::end(kIgnored), lowered(keyword)) == std::end(kIgnored)) {
      words.failExpecting("a Wavefront OBJ statement such as v or f", keyword);
    }
  });
  mesh.vertices.reserve(vertices);
  mesh.triangles.reserve(triangles);
}

// A corner is V, V/T, V//N or V/T/N. A negative V counts back from the vertices `soFar`.
std::uint32_t vertexOf(std::string_view corner, std::int64_t soFar, std::int64_t total, const Words& words) {
  const std::size_t slash = std::min(corner.find('/'), corner.size());
  const auto index = parseInteger(corner.substr(0, slash));
  const auto inIndex = [](char c) { return isDigit(c) || c == '/' || c == '-'; };
  if (!index || !std::all_of(corner.begin() + slash, corner.end(), inIndex))
    words.failExpecting("a vertex index, like 7 or 7/2/5", corner);
  if (*index == 0 || *index > total || *index < -soFar) {
    words.fail(fmt::format(
        "the vertex index {} is out of range; the file has {} vertices, counted from 1, or back from -1",
        *index, *index < 0 ? soFar : total));
  }
  return static_cast<std::uint32_t>(*index < 0 ? soFar + *index : *index - 1);
}

}  // namespace

TriangleMesh readObj(const InputFile& file) {
  const Text text(file);
  TriangleMesh mesh;
  reserveFor(mesh, text.view(), file.label());

  // Vertices first, because a face may come before those it names. A weight or a colour may follow a point.
  forEachStatement(text.view(), file.label(), [&](std::string_view keyword, Words& words) {
    if (isVertex(keyword)) mesh.vertices.push_back(words.point());
  });

  const auto total = static_cast<std::int64_t>(mesh.vertices.size());
  std::int64_t soFar = 0;
  std::vector<std::uint32_t> corners;
  forEachStatement(text.view(), file.label(), [&](std::string_view keyword, Words& words) {
    soFar += isVertex(keyword) ? 1 : 0;
    if (!isFace(keyword)) return;
    corners.clear();
    for (std::string_view corner = words.next(); !corner.empty(); corner = words.next())
      corners.push_back(vertexOf(corner, soFar, total, words));
    addPolygon(mesh, corners);
  });
  if (mesh.triangles.empty())
    failAt(file.label(), 0, "the mesh has no faces; expected OBJ lines like f 1 2 3");
  return mesh;
}

}  // namespace carom
