#include "plan/noise.hpp"

#include <algorithm>

#include "scenario/values.hpp"

namespace carom {
namespace {

Noise readEntry(const Value& entry) {
  static constexpr std::string_view kAllowed = R"({"normal": SD} or {"uniform": HALF_WIDTH})";
  const std::string path = "noise." + entry.key;
  if (entry.type != Value::Type::Object) refuseValue(entry, path, kAllowed);
  requireKnownKeys(entry, path, {"normal", "uniform", "relative"});
  const Input input(&entry, nullptr);
  const Value* normal = input.child("normal").value();
  const Value* uniform = input.child("uniform").value();
  if (!normal == !uniform) {
    refuse(entry, path,
           (normal ? "has two widths; expected " : "has no width; expected ") + std::string(kAllowed));
  }
  const Value* relative = input.child("relative").value();
  if (relative && relative->type != Value::Type::Flag)
    refuseValue(*relative, path + ".relative", "true or false");

  Noise noise{entry.key, uniform != nullptr, relative && relative->flag, 0, entry};
  noise.width = requireNumber(uniform ? *uniform : *normal, noise.widthPath(), kNoiseWidth);
  return noise;
}

}  // namespace

std::vector<Noise> readNoise(const Scenario& scenario) {
  const Value* entries = scenario.general("noise");
  if (!entries) return {};
  if (entries->type != Value::Type::Object) refuseValue(*entries, "noise", "an object whose keys are paths");
  std::vector<Noise> noise;
  for (const Value& entry : entries->items) {
    if (entry.type != Value::Type::Null) noise.push_back(readEntry(entry));
  }
  std::sort(noise.begin(), noise.end(), [](const Noise& a, const Noise& b) { return a.path < b.path; });
  return noise;
}

std::optional<Noise> noiseOfWidthPath(std::string_view path) {
  static constexpr std::string_view kStart = "noise.";
  if (!path.starts_with(kStart)) return std::nullopt;
  path.remove_prefix(kStart.size());
  const bool uniform = path.ends_with(".uniform");
  if (!uniform && !path.ends_with(".normal")) return std::nullopt;
  return Noise{std::string(path.substr(0, path.rfind('.'))), uniform};
}

}  // namespace carom
