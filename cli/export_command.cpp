#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "batch_flags.hpp"
#include "console.hpp"
#include "export/gltf.hpp"
#include "export/scene_files.hpp"
#include "flags.hpp"
#include "scenario/values.hpp"
#include "scenario/writer.hpp"
#include "tables/output_file.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

constexpr std::array<std::string_view, 4> kFormats{"json", "obj", "gltf", "glb"};

struct ExportOptions {
  std::string scenario;
  std::string output = "-";
  std::string format;
  BatchOptions batch;
};

bool isFormat(std::string_view word) {
  return std::find(kFormats.begin(), kFormats.end(), word) != kFormats.end();
}

std::string formatOf(const ExportOptions& options) {
  const std::size_t dot = options.output.rfind('.');
  std::string extension = dot == std::string::npos ? "" : lowered(options.output.substr(dot + 1));
  if (isFormat(extension)) return extension;
  if (!options.format.empty()) return options.format;
  if (options.output == "-" || options.output.starts_with("/dev/")) return "json";
  refuseFlag("-o", options.output, "a name that ends in .json, .obj, .gltf or .glb, or else --format");
}

std::uint64_t chosenRun(const Plan& plan, const std::string& runs) {
  const Selection selection = selectRuns(runs, plan.runs());
  if (!runs.empty() && countRuns(selection) != 1) refuseFlag("--runs", runs, "a single run");
  return selection[0].begin;
}

std::string sceneFile(const Plan& plan, std::uint64_t run, bool noisy, const std::string& format) {
  Worker worker(plan);
  Setup& setup = worker.load(run, noisy);
  const MeshedScene scene = meshScenery(setup.model->scenery());
  if (format == "obj") return sceneObj(scene);
  Value heading = objectValue();
  addMember(heading, "carom_scene", wholeValue(1));
  Value& scenario = addMember(heading, "scenario", objectValue());
  addMember(scenario, "kind", textValue(plan.kind().name));
  if (const Value* name = plan.scenario.general("name")) addMember(scenario, "name", textValue(name->text));
  for (Value& item : writeSetup(setup, [](const FileName& file) { return file.name; }).items)
    scenario.items.push_back(std::move(item));
  return sceneJson(scene, heading);
}

std::string replayFile(const Plan& plan, std::uint64_t run, const BatchOptions& batch,
                       const std::string& format) {
  const Replay replay = recordReplay(plan, run, batch.machine.simd);
  if (!batch.quiet && batch.runs.empty() && plan.runs() > 1)
    printNote(fmt::format("this is run 0 of {}; --runs N picks another", plan.runs()));
  if (!batch.quiet && replay.tracks.empty())
    printNote(fmt::format("run {} has no frames, so nothing moves", run));
  const GltfDocument document = replayGltf(replay);
  return format == "glb" ? document.binary() : document.text();
}

int exportFile(const ExportOptions& options) {
  const std::string format = formatOf(options);
  const Plan plan(loadScenario(options.scenario, options.batch.changes));
  printNotes(plan, options.batch);
  const std::uint64_t run = chosenRun(plan, options.batch.runs);
  const std::string bytes = format.starts_with("gl")
                                ? replayFile(plan, run, options.batch, format)
                                : sceneFile(plan, run, !options.batch.runs.empty(), format);
  checkOutputIsNoInput(plan, options.output);
  writeFile(options.output, bytes);
  return kDone;
}

}  // namespace

Command exportCommand() {
  const auto options = std::make_shared<ExportOptions>();
  Command command{"export", "Write the scene as JSON or OBJ, or one run as an animated glTF"};
  command.arguments = {
      {"SCENARIO", "A JSON file, or - for stdin", Argument::Count::One, storeIn(options->scenario)}};
  command.flags = {
      fileFlag("-o,--output", "The scene as .json or .obj, or a replay as .gltf or .glb (default: stdout)",
               options->output),
      {"--format", "json|obj|gltf|glb", "For stdout and unknown extensions (default: json)",
       [options](const std::string& word) {
         options->format = lowered(word);
         if (!isFormat(options->format)) refuseFlag("--format", word, "json, obj, gltf or glb");
       }},
  };
  addBatchFlags(command, options->batch);
  command.examples = {
      "carom export shot.json -o court.obj",
      "carom export shot.json --samples 1000 --runs 17 -o replay.glb",
      "carom export level.json | jq '.fixed[].name'",
  };
  command.run = [options] { return exportFile(*options); };
  return command;
}

}  // namespace carom
