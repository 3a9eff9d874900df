// tinyobjloader is not used: it reads a bad number as 0, reports a bad index without its line, and rounds
// coordinates in a way of its own that no release promises to keep.

#include "geometry/levels/obj.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>

#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/text.hpp"
#include "base/text/units.hpp"
#include "geometry/levels/faces.hpp"
#include "geometry/levels/words.hpp"

namespace carom {
namespace {

constexpr std::size_t kLongestName = 200;

// Statements that do not shape a surface, and those of a material file, which some tools put in line.
constexpr std::string_view kIgnored =
    "vt vn g o s usemtl usemat mtllib l p vp mg usemap maplib lod bevel c_interp d_interp shadow_obj "
    "trace_obj "
    "ctech stech vc vw cstype deg curv curv2 parm end bmat step newmtl ka kd ks ke tf tr ns ni illum";

// What stands round a unit's name, as in Maya's "This file uses centimeters as units for non-parametric
// coordinates".
constexpr std::string_view kUnitWords =
    "unit units 1 one this the all file model mesh obj export exported output scene length lengths linear "
    "distance measure measurement dimensions coordinates vertex vertices non parametric uses used is are as "
    "in of for with";

// Without a comment of any of the kinds that tools and people write. In 1//2 the slashes are none.
std::string_view withoutComment(std::string_view line) {
  std::size_t end = std::min(line.find_first_of("#;\x1A"), line.size());
  for (std::size_t at = line.find("//"); at < end; at = line.find("//", at + 2)) {
    if (at == 0 || !isDigit(line[at - 1])) end = at;
  }
  return trimmed(line.substr(0, end));
}

bool isName(std::string_view keyword) {
  return keyword == "o" || keyword == "g" || equalIgnoringCase(keyword, "usemtl") || keyword == "usemat";
}

// Calls `visit(keyword, words)` for each statement, with lines that end in a backslash joined to the next.
template <class Visit>
void forEachStatement(std::string_view text, std::string_view label, Visit visit) {
  std::string joined;
  for (Lines lines(text); lines.next();) {
    Words words{withoutComment(lines.text()), label, lines.number()};
    const std::string_view keyword = words.next();
    // A name may hold a #, as 3ds Max's do, and may end in a backslash, as a Windows folder does.
    if (isName(keyword)) {
      const std::string_view name =
          lines.text().substr(keyword.data() + keyword.size() - lines.text().data());
      words.rest = trimmed(name.substr(0, name.find(" # ")));
    } else if (words.rest.ends_with('\\') && keyword.size() == 1) {
      joined = words.rest;
      while (joined.ends_with('\\') && lines.next()) {
        joined.back() = ' ';
        joined += withoutComment(lines.text());
      }
      words.rest = joined;
    }
    if (!keyword.empty()) visit(keyword, words);
  }
}

// Whether a statement that carom does not read is sure to be no damaged vertex or face.
bool isHarmless(std::string_view keyword, Words words) {
  const auto isLetter = [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; };
  const auto isNumeric = [](std::string_view word) {
    return !word.empty() && (isDigit(word[0]) || word[0] == '-' || word[0] == '.');
  };
  const std::string name = lowered(keyword);
  if (!std::all_of(name.begin(), name.end(), isLetter)) return false;
  if (name.size() <= 3 && name.find_first_of("vf") != name.npos) return false;
  // OpenSubdiv's tags, as in "t crease 2/1/0 0 1 2.0", and a material's maps have a word before any number.
  if (name.starts_with("map_") || (name == "t" && !isNumeric(Words(words).next()))) return true;
  int numbers = 0;
  for (std::string_view word = words.next(); !word.empty(); word = words.next()) numbers += isNumeric(word);
  return numbers < 3;
}

bool isVertex(std::string_view keyword) { return keyword == "v" || keyword == "V"; }
bool isFace(std::string_view keyword) { return keyword == "f" || keyword == "F"; }

// Checks the keywords and the limits before anything is stored.
void reserveFor(TriangleMesh& mesh, std::string_view text, std::string_view label) {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  constexpr std::string_view kStatement = "a Wavefront OBJ statement such as v or f";
  Words firstUnknown;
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
    } else if (!isAmongWords(keyword, kIgnored)) {
      if (!isHarmless(keyword, words)) words.failExpecting(kStatement, keyword);
      if (firstUnknown.rest.empty()) firstUnknown = {keyword, label, words.line};
    }
  });
  // With no vertex at all, it is a file of another kind.
  if (vertices == 0 && !firstUnknown.rest.empty()) firstUnknown.failExpecting(kStatement, firstUnknown.rest);
  mesh.vertices.reserve(vertices);
  mesh.triangles.reserve(triangles);
}

struct Marks {
  bool point = false;
  bool comma = false;
};

// Some tools write the locale's decimal comma. Beside decimal points, a comma could set thousands apart.
Vec3 vertexIn(Words words, Marks& marks) {
  std::string_view rest = words.rest;
  for (int i = 0; i < 3; ++i) takeWord(rest);
  if (rest.find_first_of("vf") != rest.npos) {
    for (std::string_view after = rest; !after.empty();) {
      const std::string_view word = takeWord(after);
      if (isVertex(word) || isFace(word)) words.failExpecting("the end of the line", word);
    }
  }
  words.rest.remove_suffix(rest.size());
  marks.point |= words.rest.find('.') != rest.npos;
  if (words.rest.find(',') == rest.npos && !(marks.point && marks.comma)) return words.point();
  marks.comma = true;
  if (marks.point) words.fail("the vertices have both decimal points and commas; use one of them");
  std::string text(words.rest);
  std::replace(text.begin(), text.end(), ',', '.');
  words.rest = text;
  return words.point();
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

// The words of a comment in lower case, with its numbers set apart and its punctuation left out.
std::string plainWords(std::string_view comment) {
  std::string words;
  for (const char c : lowered(comment)) {
    const bool isKept = isDigit(c) || (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) > 127;
    if (!words.empty() && isDigit(c) != isDigit(words.back())) words += ' ';
    words += isKept ? c : ' ';
  }
  return words;
}

// Metres in one of them, if the word is a length.
std::optional<double> lengthNamed(std::string_view word) {
  if (const auto conversion = unitConversion(word, "m")) return (*conversion)(1);
  if (const auto plural = unitConversion(fmt::format("{}s", word), "m"); plural && word.size() > 3)
    return (*plural)(1);
  if (word.starts_with("kilomet")) return 1e3;
  if (word.starts_with("decimet") || word == "dm") return 0.1;
  if (word.starts_with("micromet") || word.starts_with("micron") || word == "um" || word == "µm") return 1e-6;
  return std::nullopt;
}

}  // namespace

// A declaration is clear if no other length is named, and it holds only the words that tools write there.
DeclaredUnit declaredObjUnit(const InputFile& file) {
  constexpr int kHeadLines = 50;
  const Text text(file);
  DeclaredUnit declared;
  std::set<double> named;
  for (Lines lines(text.view()); lines.next() && lines.number() <= kHeadLines;) {
    if (!withoutComment(lines.text()).empty()) continue;
    const std::string words = plainWords(lines.text().substr(0, 200));
    if (!isAmongWords("unit", words) && !isAmongWords("units", words)) continue;
    bool isPlain = true;
    for (std::string_view rest = trimmed(words); !rest.empty();) {
      const std::string_view word = takeWord(rest);
      if (word.size() == 2 && word[1] == 'm') requireUtf8(word, file.label(), lines.number());  // may be µm
      const std::optional<double> metres = word == "in" && !rest.empty() ? std::nullopt : lengthNamed(word);
      isPlain = isPlain && (metres || isAmongWords(word, kUnitWords));
      if (metres) named.insert(*metres);
      if (metres && *metres != 1) declared = {*metres, lines.number(), declared.isClear};
    }
    if (declared.line == lines.number() && !isPlain) declared.isClear = false;
  }
  declared.isClear = declared.isClear && named.size() <= 1;
  return declared;
}

TriangleMesh readObj(const InputFile& file) {
  const Text text(file);
  TriangleMesh mesh;
  reserveFor(mesh, text.view(), file.label());

  Marks marks;
  // Vertices first, because a face may come before those it names. A weight or a colour may follow a point.
  forEachStatement(text.view(), file.label(), [&](std::string_view keyword, Words& words) {
    if (isVertex(keyword)) mesh.vertices.push_back(vertexIn(words, marks));
  });

  const auto total = static_cast<std::int64_t>(mesh.vertices.size());
  std::int64_t soFar = 0;
  std::vector<std::uint32_t> corners;
  mesh.groups.emplace_back();
  forEachStatement(text.view(), file.label(), [&](std::string_view keyword, Words& words) {
    soFar += isVertex(keyword) ? 1 : 0;
    if (isName(keyword)) {
      if (mesh.groups.back().firstTriangle < mesh.triangles.size()) mesh.groups.push_back(mesh.groups.back());
      TriangleMesh::Group& part = mesh.groups.back();
      part.firstTriangle = static_cast<std::uint32_t>(mesh.triangles.size());
      (keyword == "o"   ? part.object
       : keyword == "g" ? part.group
                        : part.material) = words.rest.substr(0, kLongestName);
    }
    if (!isFace(keyword)) return;
    corners.clear();
    for (std::string_view corner = words.next(); !corner.empty(); corner = words.next())
      corners.push_back(vertexOf(corner, soFar, total, words));
    addFace(mesh, corners);
  });
  if (mesh.triangles.empty())
    failAt(file.label(), 0, "the mesh has no faces; expected OBJ lines like f 1 2 3");
  if (mesh.groups.back().firstTriangle == mesh.triangles.size()) mesh.groups.pop_back();
  return mesh;
}

}  // namespace carom
