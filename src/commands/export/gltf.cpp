// A replay as a file of glTF.

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text/numbers.hpp"
#include "commands/export/replay.hpp"
#include "model/camera.hpp"

namespace carom {
namespace {

// Blender counts 683 lux to the W/m², and a sun of 3 W/m² looks bright there.
constexpr double kSunLux = 3 * 683;
constexpr Vec3 kSunlight{-0.4, 0.5, -1};
constexpr Vec3 kOverviewLook{-0.3, 1, -0.6};

// glTF's numbers for them.
constexpr int kUnsignedInt = 5125;
constexpr int kFloat = 5126;
constexpr int kNoTarget = 0;
constexpr int kVertexTarget = 34962;
constexpr int kIndexTarget = 34963;

void appendLittleEndian(std::string& out, std::uint32_t word) {
  for (int shift = 0; shift < 32; shift += 8) out += static_cast<char>(word >> shift & 0xff);
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string out;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = bits << 8 | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i) out += i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return out;
}

void appendChunk(std::string& out, std::string_view type, std::string_view content) {
  appendLittleEndian(out, static_cast<std::uint32_t>(content.size()));
  out.append(type).append(content);
}

// The container of glTF 2.0: lists of JSON objects that refer to each other by index, and one buffer.
class GltfDocument {
 public:
  // Appends an object to a top-level list such as "nodes", and gives its index.
  std::size_t add(const std::string& list, Json object) {
    root[list].push_back(std::move(object));
    return root[list].size() - 1;
  }

  // This and the next store data, which must not be empty, and give its accessor. `width` is 1, 3 or 4.
  std::size_t addFloats(std::span<const float> values, std::size_t width, int target = kNoTarget) {
    const std::size_t start = buffer_.size();
    for (const float value : values) appendLittleEndian(buffer_, std::bit_cast<std::uint32_t>(value + 0.0F));
    std::vector<float> lows(values.begin(), values.begin() + width);
    std::vector<float> highs = lows;
    for (std::size_t i = 0; i < values.size(); ++i) {
      lows[i % width] = std::min(lows[i % width], values[i]);
      highs[i % width] = std::max(highs[i % width], values[i]);
    }
    Json accessor = accessorFrom(start, target, kFloat, width);
    accessor.update({{"min", lows}, {"max", highs}});
    return add("accessors", accessor);
  }

  std::size_t addIndices(std::span<const std::uint32_t> indices) {
    const std::size_t start = buffer_.size();
    for (const std::uint32_t index : indices) appendLittleEndian(buffer_, index);
    return add("accessors", accessorFrom(start, kIndexTarget, kUnsignedInt, 1));
  }

  // .gltf, with the buffer inside it
  std::string text() {
    if (!buffer_.empty())
      root["buffers"][0]["uri"] = "data:application/octet-stream;base64," + base64(buffer_);
    return jsonText(root);
  }

  // .glb
  std::string binary() {
    constexpr std::size_t kHeaderBytes = 12;
    std::string description = jsonText(root);
    description.append((4 - description.size() % 4) % 4, ' ');
    std::string chunks;
    appendChunk(chunks, "JSON", description);
    if (!buffer_.empty()) appendChunk(chunks, std::string_view("BIN\0", 4), buffer_);
    std::string out = "glTF";
    appendLittleEndian(out, 2);
    appendLittleEndian(out, static_cast<std::uint32_t>(kHeaderBytes + chunks.size()));
    return out + chunks;
  }

  Json root{{"asset", {{"version", "2.0"}, {"generator", "carom"}}}};

 private:
  // For the rest of the buffer, in which every number has four bytes.
  Json accessorFrom(std::size_t start, int target, int componentType, std::size_t width) {
    Json view{{"buffer", 0}, {"byteOffset", start}, {"byteLength", buffer_.size() - start}};
    if (target != kNoTarget) view["target"] = target;
    root["buffers"][0]["byteLength"] = buffer_.size();
    return {{"bufferView", add("bufferViews", view)},
            {"componentType", componentType},
            {"type", width == 1 ? "SCALAR" : fmt::format("VEC{}", width)},
            {"count", (buffer_.size() - start) / 4 / width}};
  }

  std::string buffer_;
};

// A node's place in glTF's axes.
struct NodePose {
  Vec3 translation;  // m
  Quat rotation;
};

using PoseAt = NodePose (*)(const Track::Key&);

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

// The track as seen from the body that carries it.
Track relativeTo(const Track& parent, Track track) {
  for (std::size_t i = 0; i < track.keys.size(); ++i) {
    const Track::Key& base = parent.keys.at(i);
    const Quat back = inverse(normalized(base.orientation));
    track.keys[i].position = rotate(back, track.keys[i].position - base.position);
    track.keys[i].orientation = back * track.keys[i].orientation;
  }
  return track;
}

NodePose startPose(const CameraSettings& settings) {
  Camera camera;
  camera.start(settings);
  const Frame frame = camera.frame();
  return eyePose({0, frame.position, frame.orientation});
}

Json posed(Json node, const NodePose& pose) {
  const Quat& q = pose.rotation;
  node.update({{"translation", pose.translation}, {"rotation", {q.x, q.y, q.z, q.w}}});
  return node;
}

// One 8-bit sRGB channel as glTF's linear value.
double linearChannel(std::uint32_t bits) {
  const double c = (bits & 0xff) / 255.0;
  return roundedToDigits(c <= 0.04045 ? c / 12.92 : exponential(2.4 * logarithm((c + 0.055) / 1.055)), 4);
}

Json materialOf(const std::string& role) {
  const auto& [name, rgb, opacity] = paintOf(role);
  const std::array color{linearChannel(rgb >> 16), linearChannel(rgb >> 8), linearChannel(rgb), opacity};
  return {{"name", role},
          {"doubleSided", true},
          {"alphaMode", opacity < 1 ? "BLEND" : "OPAQUE"},
          {"pbrMetallicRoughness",
           {{"baseColorFactor", color}, {"metallicFactor", 0}, {"roughnessFactor", 0.7}}}};
}

template <class... Numbers>
void append(std::vector<float>& values, Numbers... numbers) {
  (values.push_back(static_cast<float>(numbers)), ...);
}

// q and -q are one rotation; a viewer that blends them as they stand needs the nearer of the two.
Quat nearerSign(const Quat& q, const Quat& last) {
  const bool far = q.w * last.w + q.x * last.x + q.y * last.y + q.z * last.z < 0;
  return far ? Quat{-q.w, -q.x, -q.y, -q.z} : q;
}

// The channels of one animation, whose clock starts at 0 with the run's first frame.
class GltfAnimation {
 public:
  GltfAnimation(GltfDocument& document, double start) : document_(document), start_(start) {}

  void move(std::size_t node, const Track& track, PoseAt poseAt) {
    std::vector<float> times;
    std::vector<float> translations;
    std::vector<float> rotations;
    Quat q = poseAt(track.keys[0]).rotation;
    for (std::size_t i = 0; i < track.keys.size(); ++i) {
      // Times must rise strictly, and two close instants can round to one float.
      const float t = clock(track.keys[i].t);
      if (i + 1 < track.keys.size() && clock(track.keys[i + 1].t) == t) continue;
      const auto [p, rotation] = poseAt(track.keys[i]);
      q = nearerSign(rotation, q);
      append(times, t);
      append(translations, p.x, p.y, p.z);
      append(rotations, q.x, q.y, q.z, q.w);
    }
    const std::size_t input = addTimes(times);
    addChannel(node, "translation", input, translations, track.jumps);
    addChannel(node, "rotation", input, rotations, track.jumps);
  }

  // Scales the node to nothing before `from` and from `until` on (s), either of which may be infinite.
  void showBetween(std::size_t node, double from, double until) {
    std::vector<float> times{0};
    std::vector<float> scales{0, 0, 0};
    const auto scaleAt = [&](double t, double scale) {
      if (clock(t) > times.back()) {
        append(times, clock(t));
      } else {
        scales.resize(scales.size() - 3);
      }
      append(scales, scale, scale, scale);
    };
    scaleAt(from, 1);
    if (until < kInfinity) scaleAt(until, 0);
    if (times.size() > 1 || scales[0] == 0) addChannel(node, "scale", addTimes(times), scales, true);
  }

  // Adds the animation to the document, unless nothing moves.
  void finish(const std::string& name) {
    if (channels_.empty()) return;
    document_.add("animations", {{"name", name}, {"samplers", samplers_}, {"channels", channels_}});
  }

 private:
  float clock(double t) const { return static_cast<float>(t - start_); }

  std::size_t addTimes(const std::vector<float>& times) {
    if (times != lastTimes_) {
      lastTimes_ = times;
      lastTimesAccessor_ = document_.addFloats(times, 1);
    }
    return lastTimesAccessor_;
  }

  void addChannel(std::size_t node, std::string_view path, std::size_t times, std::span<const float> values,
                  bool jumps) {
    const std::size_t output = document_.addFloats(values, path == "rotation" ? 4 : 3);
    channels_.push_back({{"sampler", samplers_.size()}, {"target", {{"node", node}, {"path", path}}}});
    samplers_.push_back({{"input", times}, {"output", output}, {"interpolation", jumps ? "STEP" : "LINEAR"}});
  }

  GltfDocument& document_;
  double start_;  // s
  std::vector<float> lastTimes_;
  std::size_t lastTimesAccessor_ = 0;
  Json samplers_;
  Json channels_;
};

class GltfBuilder {
 public:
  explicit GltfBuilder(const Replay& replay) : replay_(replay) {}

  std::string build(bool binary) {
    addFixedParts();
    for (const MeshedScene::Part& body : scene_.bodies) {
      if (trackOf(body.source.name)) joints_[body.source.parent].push_back(&body);
    }
    for (const MeshedScene::Part* body : joints_[""]) roots_.push_back(addBody(*body));
    addCamera();
    addSun();
    animation_.finish(replay_.name);
    document_.root["scene"] = document_.add(
        "scenes", {{"name", replay_.name}, {"nodes", roots_}, {"extras", {{"start_time", start_}}}});
    return binary ? document_.binary() : document_.text();
  }

 private:
  std::size_t addRoot(const Json& node) { return roots_.emplace_back(document_.add("nodes", node)); }

  std::size_t addVectors(const std::vector<Vec3>& vectors) {
    std::vector<float> values;
    for (const Vec3& vector : vectors) {
      for (int i = 0; i < 3; ++i) values.push_back(static_cast<float>(yUp(vector)[i]));
    }
    return document_.addFloats(values, 3, kVertexTarget);
  }

  // Without normals, viewers shade each face flat.
  std::size_t addMesh(const MeshedScene::Mesh& mesh) {
    if (!materials_.contains(mesh.role))
      materials_[mesh.role] = document_.add("materials", materialOf(mesh.role));
    const Tessellation& surface = mesh.surface;
    Json attributes{{"POSITION", addVectors(surface.mesh.vertices)}};
    if (!surface.normals.empty()) attributes["NORMAL"] = addVectors(surface.normals);
    std::vector<std::uint32_t> indices;
    for (const auto& corners : surface.mesh.triangles)
      indices.insert(indices.end(), corners.begin(), corners.end());
    const Json primitive{{"attributes", attributes},
                         {"indices", document_.addIndices(indices)},
                         {"material", materials_[mesh.role]}};
    return document_.add("meshes", {{"primitives", Json::array({primitive})}});
  }

  std::size_t meshOf(const MeshedScene::Part& part) {
    if (!meshes_.contains(part.mesh)) meshes_[part.mesh] = addMesh(scene_.meshes[part.mesh]);
    return meshes_[part.mesh];
  }

  Json placedMesh(const std::string& name, const MeshedScene::Part& part) {
    return {{"name", name}, {"mesh", meshOf(part)}, {"translation", yUp(part.offset)}};
  }

  void addFixedParts() {
    std::size_t marks = 0;
    for (const MeshedScene::Part& part : scene_.fixed) {
      const std::size_t node = addRoot(placedMesh(part.source.name, part));
      if (part.source.role == "mark") animation_.showBetween(node, replay_.marked[marks++], kInfinity);
      const auto collected = replay_.collected.find(part.source.name);
      if (part.source.role == "pickup" && collected != replay_.collected.end())
        animation_.showBetween(node, start_, collected->second);
    }
  }

  const Track* trackOf(std::string_view body) const {
    const auto found = replay_.tracks.find(body);
    return found == replay_.tracks.end() ? nullptr : &found->second;
  }

  std::size_t addMoving(Json object, const Track& track, PoseAt poseAt) {
    const std::size_t node = document_.add("nodes", posed(std::move(object), poseAt(track.keys[0])));
    animation_.move(node, track, poseAt);
    return node;
  }

  // The body's node is its joint. The next joints hang from it, and so does a shape that is centred
  // elsewhere.
  std::size_t addBody(const MeshedScene::Part& body) {
    const std::string& name = body.source.name;
    const Track& track = *trackOf(name);
    Json object{{"name", name}};
    std::vector<std::size_t> children;
    if (body.offset == Vec3()) {
      object["mesh"] = meshOf(body);
    } else {
      children.push_back(document_.add("nodes", placedMesh(name + ".shape", body)));
    }
    for (const MeshedScene::Part* joint : joints_[name]) children.push_back(addBody(*joint));
    if (!children.empty()) object["children"] = children;
    if (const Track* parent = trackOf(body.source.parent))
      return addMoving(object, relativeTo(*parent, track), bodyPose);
    const std::size_t node = addMoving(object, track, bodyPose);
    const double last = track.keys.back().t;
    animation_.showBetween(node, track.keys[0].t, last < replay_.end ? last : kInfinity);
    return node;
  }

  // For a scenario with no camera of its own: far enough away to see everything.
  CameraSettings overview() const {
    CameraSettings camera{.present = true, .look = kOverviewLook, .fovDeg = 40};
    const double distance = std::max(radiusOf(scene_.bounds), 1.0) / sinCosDeg(camera.fovDeg / 2).sin;
    camera.position = middleOf(scene_.bounds) - unitOr(kOverviewLook, kUnitX) * distance;
    return camera;
  }

  void addCamera() {
    const CameraSettings camera = replay_.camera.present ? replay_.camera : overview();
    const double aspect = camera.resolution.x / camera.resolution.y;
    const Json lens{{"yfov", camera.fovDeg * kRadiansPerDegree}, {"aspectRatio", aspect}, {"znear", 0.05}};
    const Json node{{"name", "camera"},
                    {"camera", document_.add("cameras", {{"type", "perspective"}, {"perspective", lens}})}};
    const Track* track = trackOf("camera");
    roots_.push_back(track ? addMoving(node, *track, eyePose)
                           : document_.add("nodes", posed(node, startPose(camera))));
  }

  void addSun() {
    static constexpr const char* kLights = "KHR_lights_punctual";
    document_.add("extensionsUsed", kLights);
    document_.root["extensions"][kLights]["lights"][0] = {
        {"name", "sun"}, {"type", "directional"}, {"intensity", kSunLux}};
    const NodePose pose = startPose({.present = true, .position = -10.0 * kSunlight, .look = kSunlight});
    addRoot(posed({{"name", "sun"}, {"extensions", {{kLights, {{"light", 0}}}}}}, pose));
  }

  const Replay& replay_;
  const MeshedScene scene_ = meshScenery(replay_.scenery, replay_.action);
  GltfDocument document_;
  double start_ = replay_.tracks.empty() ? 0 : replay_.start;  // s
  GltfAnimation animation_{document_, start_};
  std::map<std::size_t, std::size_t> meshes_;  // the document's for each of the scene's, once it is used
  std::map<std::string, std::size_t> materials_;
  std::map<std::string, std::vector<const MeshedScene::Part*>> joints_;  // by their parent
  std::vector<std::size_t> roots_;
};

}  // namespace

std::string replayGltf(const Replay& replay, bool binary) { return GltfBuilder(replay).build(binary); }

}  // namespace carom
