#include "export/gltf.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "export/gltf_animation.hpp"
#include "model/camera.hpp"
#include "text/numbers.hpp"

namespace carom {
namespace {

constexpr double kMarkRadius = 0.04;  // m
constexpr Vec3 kSunlight{-0.4, 0.5, -1};
constexpr Vec3 kOverviewLook{-0.3, 1, -0.6};

// A body's mesh is turned y-up like the world, so its rotation only changes its axis.
NodePose bodyPose(const Track::Key& key) {
  const Quat q = normalized(key.orientation);
  const Vec3 axis = yUp({q.x, q.y, q.z});
  return {yUp(key.position), {q.w, axis.x, axis.y, axis.z}};
}

// A camera or light has glTF's own axes already, so its rotation ends with the turn to y-up.
NodePose eyePose(const Track::Key& key) {
  return {yUp(key.position), normalized(turnDeg(kUnitX, -90) * key.orientation)};
}

NodePose startPose(const CameraSettings& settings) {
  Camera camera;
  camera.start(settings);
  const Frame frame = camera.frame();
  return eyePose({0, frame.position, frame.orientation});
}

std::string poseMembers(const NodePose& pose) {
  const Quat& q = pose.rotation;
  return fmt::format(R"("translation": {}, "rotation": [{}, {}, {}, {}])", jsonVector(pose.translation),
                     formatNumber(q.x), formatNumber(q.y), formatNumber(q.z), formatNumber(q.w));
}

// One 8-bit sRGB channel as glTF's linear value.
std::string linearChannel(std::uint32_t bits) {
  const double c = (bits & 0xff) / 255.0;
  return formatNumber(c <= 0.04045 ? c / 12.92 : exponential(2.4 * logarithm((c + 0.055) / 1.055)), 4);
}

std::string materialJson(const std::string& role) {
  const Paint& paint = paintOf(role);
  return fmt::format(
      R"({{"name": {}, "doubleSided": true, "alphaMode": "{}", "pbrMetallicRoughness": )"
      R"({{"baseColorFactor": [{}, {}, {}, {}], "metallicFactor": 0, "roughnessFactor": 0.7}}}})",
      jsonText(role), paint.opacity < 1 ? "BLEND" : "OPAQUE", linearChannel(paint.rgb >> 16),
      linearChannel(paint.rgb >> 8), linearChannel(paint.rgb), formatNumber(paint.opacity));
}

Scenery withMarks(const Replay& replay) {
  Scenery scenery = replay.scenery;
  for (std::size_t i = 0; i < replay.marks.size(); ++i)
    scenery.fixed.push_back(
        {fmt::format("mark.{}", i), "mark", Sphere{replay.marks[i].position, kMarkRadius}});
  return scenery;
}

class GltfBuilder {
 public:
  GltfBuilder(const Replay& replay, GltfDocument& document)
      : replay_(replay),
        scene_(meshScenery(withMarks(replay), replay.action)),
        document_(document),
        start_(replay.tracks.empty() ? 0 : replay.start),
        animation_(document, start_),
        meshes_(scene_.meshes.size()) {}

  void build() {
    addFixedParts();
    for (const MeshedScene::Part& body : scene_.bodies) addBody(body);
    addCamera();
    addSun();
    animation_.finish(replay_.name);
    document_.set("scene", "0");
    document_.add("scenes", fmt::format(R"({{"name": {}, "nodes": {}, "extras": {{"start_time": {}}}}})",
                                        jsonText(replay_.name), roots_.text(), formatNumber(start_)));
  }

 private:
  std::size_t addNode(const std::string& name, const std::string& members) {
    return document_.add("nodes", fmt::format(R"({{"name": {}, {}}})", jsonText(name), members));
  }

  std::size_t addRoot(const std::string& name, const std::string& members) {
    const std::size_t node = addNode(name, members);
    roots_.add(std::to_string(node));
    return node;
  }

  std::size_t addVectors(const std::vector<Vec3>& vectors) {
    std::vector<float> values;
    for (const Vec3& vector : vectors) {
      for (int i = 0; i < 3; ++i) values.push_back(static_cast<float>(yUp(vector)[i]));
    }
    return document_.addFloats(values, 3, GltfDocument::Use::Vertices);
  }

  // Without normals, viewers shade each face flat.
  std::size_t addMesh(const MeshedScene::Mesh& mesh) {
    if (!materials_.contains(mesh.role))
      materials_[mesh.role] = document_.add("materials", materialJson(mesh.role));
    const Tessellation& surface = mesh.surface;
    std::string attributes = fmt::format(R"("POSITION": {})", addVectors(surface.mesh.vertices));
    if (!surface.normals.empty()) attributes += fmt::format(R"(, "NORMAL": {})", addVectors(surface.normals));
    std::vector<std::uint32_t> indices;
    for (const auto& corners : surface.mesh.triangles)
      indices.insert(indices.end(), corners.begin(), corners.end());
    return document_.add(
        "meshes",
        fmt::format(R"({{"primitives": [{{"attributes": {{{}}}, "indices": {}, "material": {}}}]}})",
                    attributes, document_.addIndices(indices), materials_[mesh.role]));
  }

  std::size_t meshOf(const MeshedScene::Part& part) {
    std::optional<std::size_t>& mesh = meshes_[part.mesh];
    if (!mesh) mesh = addMesh(scene_.meshes[part.mesh]);
    return *mesh;
  }

  std::string placedMeshMembers(const MeshedScene::Part& part) {
    return fmt::format(R"("mesh": {}, "translation": {})", meshOf(part), jsonVector(yUp(part.offset)));
  }

  void addFixedParts() {
    std::size_t marks = 0;
    for (const MeshedScene::Part& part : scene_.fixed) {
      const std::size_t node = addRoot(part.source.name, placedMeshMembers(part));
      if (part.source.role == "mark") animation_.showBetween(node, replay_.marks[marks++].t, kInfinity);
      const auto collected = replay_.collected.find(part.source.name);
      if (part.source.role == "pickup" && collected != replay_.collected.end())
        animation_.showBetween(node, start_, collected->second);
    }
  }

  const Track* trackOf(std::string_view body) const {
    const auto found = replay_.tracks.find(body);
    return found == replay_.tracks.end() ? nullptr : &found->second;
  }

  std::size_t addMovingRoot(const std::string& name, const std::string& members, const Track& track,
                            NodePose (*poseAt)(const Track::Key&)) {
    std::vector<NodePose> poses(track.keys.size());
    std::transform(track.keys.begin(), track.keys.end(), poses.begin(), poseAt);
    const std::size_t node = addRoot(name, members + ", " + poseMembers(poses[0]));
    animation_.move(node, track, poses);
    return node;
  }

  // The body's node is its joint; a shape that is centred elsewhere hangs from it.
  void addBody(const MeshedScene::Part& body) {
    const std::string& name = body.source.name;
    const Track* track = trackOf(name);
    if (track == nullptr) return;
    const std::string members =
        body.offset == Vec3()
            ? fmt::format(R"("mesh": {})", meshOf(body))
            : fmt::format(R"("children": [{}])", addNode(name + ".shape", placedMeshMembers(body)));
    const std::size_t node = addMovingRoot(name, members, *track, bodyPose);
    const double last = track->keys.back().t;
    animation_.showBetween(node, track->keys[0].t, last < replay_.end ? last : kInfinity);
  }

  // For a scenario with no camera of its own: far enough away to see everything.
  CameraSettings overview() const {
    CameraSettings camera{.present = true, .look = kOverviewLook, .fovDeg = 40};
    const double distance = std::max(scene_.bounds.radius(), 1.0) / sinCosDeg(camera.fovDeg / 2).sin;
    camera.position = scene_.bounds.middle() - unitOr(kOverviewLook, kUnitX) * distance;
    return camera;
  }

  void addCamera() {
    const CameraSettings camera = replay_.camera.present ? replay_.camera : overview();
    document_.add("cameras", fmt::format(R"({{"type": "perspective", "perspective": )"
                                         R"({{"yfov": {}, "aspectRatio": {}, "znear": 0.05}}}})",
                                         formatNumber(camera.fovDeg * kRadiansPerDegree),
                                         formatNumber(camera.resolution.x / camera.resolution.y)));
    if (const Track* track = trackOf("camera")) {
      addMovingRoot("camera", R"("camera": 0)", *track, eyePose);
    } else {
      addRoot("camera", R"("camera": 0, )" + poseMembers(startPose(camera)));
    }
  }

  void addSun() {
    document_.set("extensionsUsed", R"(["KHR_lights_punctual"])");
    document_.set(
        "extensions",
        R"({"KHR_lights_punctual": {"lights": [{"name": "sun", "type": "directional", "intensity": 3}]}})");
    const NodePose pose = startPose({.present = true, .position = -10.0 * kSunlight, .look = kSunlight});
    addRoot("sun", R"("extensions": {"KHR_lights_punctual": {"light": 0}}, )" + poseMembers(pose));
  }

  const Replay& replay_;
  const MeshedScene scene_;
  GltfDocument& document_;
  double start_;  // s
  GltfAnimation animation_;
  std::vector<std::optional<std::size_t>> meshes_;  // the document's for each of the scene's, once it is used
  std::map<std::string, std::size_t> materials_;
  JsonList roots_;
};

}  // namespace

GltfDocument replayGltf(const Replay& replay) {
  GltfDocument document;
  GltfBuilder(replay, document).build();
  return document;
}

}  // namespace carom
