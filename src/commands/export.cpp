// carom export: the scene as JSON or OBJ, or a replay as glTF.

#include <fmt/core.h>

#include <algorithm>

#include "base/system/system.hpp"
#include "base/text/json.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "batch/scenario/writer.hpp"
#include "commands/commands.hpp"
#include "commands/export/replay.hpp"

namespace carom {
namespace {

constexpr std::array<std::string_view, 4> kSceneFormats{"json", "obj", "gltf", "glb"};

bool isSceneFormat(std::string_view word) { return std::ranges::count(kSceneFormats, word) > 0; }

std::string formatOf(const ExportRequest& request) {
  const std::size_t dot = request.output.rfind('.');
  std::string extension = dot == std::string::npos ? "" : lowered(request.output.substr(dot + 1));
  if (isSceneFormat(extension)) return extension;
  if (!request.format.empty()) return request.format;
  if (request.output == "-" || os::isDeviceName(request.output)) return "json";
  refuseFlag("-o", request.output, "a name that ends in .json, .obj, .gltf or .glb, or else --format");
}

Json partsJson(const std::vector<MeshedScene::Part>& parts) {
  Json list = Json::array();
  for (const auto& [source, mesh, offset] : parts) {
    const Paint& paint = paintOf(source.role);
    Json part{{"name", source.name},
              {"role", source.role},
              {"color", fmt::format("#{:06x}", paint.rgb)},
              {"opacity", paint.opacity}};
    part.update(shapeMembers(source.shape));
    part.update({{"mesh", mesh}, {"offset", offset}});
    list.push_back(std::move(part));
  }
  return list;
}

// Every part's exact shape and its triangles, with z up.
std::string sceneJson(const Scenery& scenery, Json scenario) {
  const MeshedScene scene = meshScenery(scenery);
  const Scenery::Display& d = scenery.display;
  // Every key comes before the meshes are filled, since adding one copies the others.
  Json file{{"carom_scene", 1},
            {"scenario", std::move(scenario)},
            {"fixed", partsJson(scene.fixed)},
            {"bodies", partsJson(scene.bodies)},
            {"meshes", Json::array()},
            {"markings", Json::array()},
            {"display",
             {{"view", d.view},
              {"score_event", d.scoreEvent},
              {"score_name", d.scoreName},
              {"pointer", d.pointer},
              {"top_speed", d.topSpeed},
              {"live_speed", d.liveSpeed},
              {"has_goal", d.hasGoal}}}};
  for (const auto& [role, surface] : scene.meshes)
    file["meshes"].push_back({{"vertices", surface.mesh.vertices}, {"triangles", surface.mesh.triangles}});
  for (const Scenery::Marking& marking : scenery.markings)
    file["markings"].push_back({{"role", marking.role}, {"points", marking.points}});
  return jsonText(file);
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

// The fixed parts as named objects, with y up.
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

std::string sceneFile(const Plan& plan, std::uint64_t run, bool noisy, const std::string& format) {
  Worker worker(plan);
  Setup& setup = worker.load(run, noisy);
  const Scenery scenery = setup.model->scenery();
  if (format == "obj") return sceneObj(meshScenery(scenery));
  Json scenario{{"kind", plan.kind().name}};
  if (const Value* name = plan.scenario.general("name")) scenario["name"] = name->text;
  scenario.update(
      Json::parse(formatJsonLine(writeSetup(setup, [](const FileName& file) { return file.name; }))));
  return sceneJson(scenery, std::move(scenario));
}

std::string replayFile(const Plan& plan, std::uint64_t run, const BatchRequest& batch, Listener& listener,
                       const std::string& format) {
  const Replay replay = recordReplay(plan, run, batch.machine.simd);
  if (batch.runs.empty() && plan.runs() > 1)
    listener.note(fmt::format("this is run 0 of {}; --runs N picks another", plan.runs()));
  if (replay.tracks.empty()) listener.note(fmt::format("run {} has no frames, so nothing moves", run));
  return replayGltf(replay, format == "glb");
}

}  // namespace

Flags flagsOf(ExportRequest& request) {
  const Flags own{
      fileFlag("-o,--output", "The scene as .json or .obj, or a replay as .gltf or .glb (default: stdout)",
               request.output),
      {"--format", "json|obj|gltf|glb", "For stdout and unknown extensions (default: json)",
       [&request](const std::string& word) {
         request.format = lowered(word);
         if (!isSceneFormat(request.format)) refuseFlag("--format", word, "json, obj, gltf or glb");
       }},
  };
  return own + flagsOf(request.batch);
}

std::string sceneOf(const BatchRequest& batch) {
  Listener deaf;
  const Plan plan = planOf(batch, deaf);
  return sceneFile(plan, selectRuns(batch.runs, plan.runs())[0].begin, false, "json");
}

void exportScene(const ExportRequest& request, Listener& listener) {
  const std::string format = formatOf(request);
  const Plan plan = planOf(request.batch, listener);
  const std::string& runs = request.batch.runs;
  const Selection selection = selectRuns(runs, plan.runs());
  if (!runs.empty() && countRuns(selection) != 1) refuseFlag("--runs", runs, "a single run");
  const std::uint64_t run = selection[0].begin;
  const std::string bytes = format.starts_with("gl") ? replayFile(plan, run, request.batch, listener, format)
                                                     : sceneFile(plan, run, !runs.empty(), format);
  Outputs outputs;
  outputs.protect(plan);
  outputs.file("-o", request.output).write(bytes);
  outputs.commit();
}

}  // namespace carom
