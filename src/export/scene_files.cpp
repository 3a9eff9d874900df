#include "export/scene_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "export/json_text.hpp"
#include "text/json.hpp"
#include "text/numbers.hpp"

namespace carom {
namespace {

std::string partsJson(const std::vector<MeshedScene::Part>& parts) {
  JsonList list(true);
  for (const MeshedScene::Part& part : parts) {
    const Paint& paint = paintOf(part.source.role);
    list.add(fmt::format(
        R"({{"name": {}, "role": {}, "color": "#{:06x}", "opacity": {}, {}, "mesh": {}, "offset": {}}})",
        jsonText(part.source.name), jsonText(part.source.role), paint.rgb, formatNumber(paint.opacity),
        shapeMembers(part.source.shape), part.mesh, jsonVector(part.offset)));
  }
  return list.text();
}

std::string meshJson(const TriangleMesh& mesh) {
  JsonList vertices;
  JsonList triangles;
  for (const Vec3& vertex : mesh.vertices) vertices.add(jsonVector(vertex));
  for (const auto& corners : mesh.triangles)
    triangles.add(fmt::format("[{}, {}, {}]", corners[0], corners[1], corners[2]));
  return fmt::format(R"({{"vertices": {}, "triangles": {}}})", vertices.text(), triangles.text());
}

std::string markingsJson(const std::vector<Scenery::Marking>& markings) {
  JsonList list(true);
  for (const Scenery::Marking& marking : markings) {
    JsonList points;
    for (const Vec3& point : marking.points) points.add(jsonVector(point));
    list.add(fmt::format(R"({{"role": {}, "points": {}}})", jsonText(marking.role), points.text()));
  }
  return list.text();
}

std::string displayJson(const Scenery::Display& d) {
  return fmt::format(R"({{"view": {}, "score_event": {}, "score_name": {}, "pointer": {}, "top_speed": {}, )"
                     R"("live_speed": {}, "has_goal": {}}})",
                     jsonText(d.view), jsonText(d.scoreEvent), jsonText(d.scoreName), jsonText(d.pointer),
                     formatNumber(d.topSpeed), d.liveSpeed, d.hasGoal);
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
    out += fmt::format("  {}: {},\n", jsonText(member.key), formatJsonLine(member));
  JsonList meshes(true);
  for (const MeshedScene::Mesh& mesh : scene.meshes) meshes.add(meshJson(mesh.surface.mesh));
  return out + fmt::format(
                   "  \"fixed\": {},\n  \"bodies\": {},\n  \"meshes\": {},\n"
                   "  \"markings\": {},\n  \"display\": {}\n}}\n",
                   partsJson(scene.fixed), partsJson(scene.bodies), meshes.text(),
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
