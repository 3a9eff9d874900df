#include "export/scene_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "scenario/values.hpp"
#include "text/json.hpp"
#include "text/numbers.hpp"

namespace carom {
namespace {

std::string partsJson(const std::vector<MeshedScene::Part>& parts) {
  std::vector<std::string> lines;
  for (const auto& [source, mesh, offset] : parts) {
    const Paint& paint = paintOf(source.role);
    Value part = with(objectValue({{"name", source.name}, {"role", source.role}}),
                      {{"color", fmt::format("#{:06x}", paint.rgb)}, {"opacity", paint.opacity}});
    for (Value& member : shapeMembers(source.shape).items) part.items.push_back(std::move(member));
    lines.push_back(formatJsonLine(with(std::move(part), {{"mesh", mesh}, {"offset", offset}})));
  }
  return formatJsonRows(lines);
}

// As values, the 20 million numbers of the largest mesh would take 3 GB.
template <class Triple>
std::string triplesJson(const std::vector<Triple>& triples) {
  std::string out;
  for (const Triple& triple : triples) {
    for (int i = 0; i < 3; ++i)
      out.append(i > 0 ? ", " : out.empty() ? "[[" : "], [") += formatNumber(triple[i]);
  }
  return out.empty() ? "[]" : std::move(out) + "]]";
}

std::string markingsJson(const std::vector<Scenery::Marking>& markings) {
  std::vector<std::string> lines;
  lines.reserve(markings.size());
  for (const Scenery::Marking& marking : markings)
    lines.push_back(formatJsonLine(objectValue({{"role", marking.role}, {"points", marking.points}})));
  return formatJsonRows(lines);
}

std::string displayJson(const Scenery::Display& d) {
  return formatJsonLine(objectValue({{"view", d.view},
                                     {"score_event", d.scoreEvent},
                                     {"score_name", d.scoreName},
                                     {"pointer", d.pointer},
                                     {"top_speed", d.topSpeed},
                                     {"live_speed", d.liveSpeed},
                                     {"has_goal", d.hasGoal}}));
}

// OBJ has no quoting: a blank would end the name, # start a comment, and \ join the next line.
std::string objName(std::string name) {
  const auto special = [](char c) { return static_cast<unsigned char>(c) <= ' ' || c == '#' || c == '\\'; };
  std::replace_if(name.begin(), name.end(), special, '_');
  return name;
}

void appendObjVector(std::string& out, std::string_view keyword, const Vec3& vector) {
  const Vec3 v = yUp(vector);
  out += fmt::format("{} {} {} {}\n", keyword, formatNumber(v.x), formatNumber(v.y), formatNumber(v.z));
}

}  // namespace

std::string sceneJson(const MeshedScene& scene, const Value& heading) {
  std::string out = "{\n";
  for (const Value& member : heading.items)
    out += fmt::format("  \"{}\": {},\n", member.key, formatJsonLine(member));
  std::vector<std::string> meshes;
  for (const auto& [role, surface] : scene.meshes) {
    meshes.push_back(fmt::format(R"({{"vertices": {}, "triangles": {}}})", triplesJson(surface.mesh.vertices),
                                 triplesJson(surface.mesh.triangles)));
  }
  return out + fmt::format(
                   "  \"fixed\": {},\n  \"bodies\": {},\n  \"meshes\": {},\n"
                   "  \"markings\": {},\n  \"display\": {}\n}}\n",
                   partsJson(scene.fixed), partsJson(scene.bodies), formatJsonRows(meshes),
                   markingsJson(scene.markings), displayJson(scene.display));
}

std::string sceneObj(const MeshedScene& scene) {
  std::string out = "# A carom scene, in metres, with y up\n";
  std::size_t firstVertex = 1;
  std::size_t firstNormal = 1;
  for (const MeshedScene::Part& part : scene.fixed) {
    const Tessellation& surface = scene.meshes[part.mesh].surface;
    out += fmt::format("o {}\n", objName(part.source.name));
    for (const Vec3& vertex : surface.mesh.vertices) appendObjVector(out, "v", vertex + part.offset);
    for (const Vec3& normal : surface.normals) appendObjVector(out, "vn", normal);
    for (const auto& corners : surface.mesh.triangles) {
      out += 'f';
      for (const std::uint32_t corner : corners) {
        out += fmt::format(" {}", firstVertex + corner);
        if (!surface.normals.empty()) out += fmt::format("//{}", firstNormal + corner);
      }
      out += '\n';
    }
    firstVertex += surface.mesh.vertices.size();
    firstNormal += surface.normals.size();
  }
  return out;
}

}  // namespace carom
