// Whether a batch changed anything that its course settles.

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "base/counted.hpp"
#include "base/digest.hpp"
#include "base/text/json.hpp"
#include "base/text/numbers.hpp"
#include "batch/scenario/values.hpp"
#include "batch/scenario/writer.hpp"
#include "commands/store/scoring.hpp"
#include "commands/store/stored_files.hpp"

namespace carom {
namespace {

constexpr std::size_t kMostListed = 4;

bool overlaps(std::string_view a, std::string_view b) { return isWithin(a, b) || isWithin(b, a); }

// The paths of the play that a course keeps from its players.
std::vector<std::string> reservedBy(const Plan& course) {
  Setup setup(course.kind());
  std::vector<std::string> reserved = keysAs(setup.declarations(), {KeyRole::Rule});
  for (const std::string& position : keysAs(setup.declarations(), {KeyRole::Position})) {
    bool placed = Input(&course.scenario.document, nullptr).at(position).given();
    for (const Axis& axis : course.axes) {
      for (const Variable& variable : axis.variables) placed |= overlaps(variable.path, position);
    }
    if (placed) reserved.push_back(position);
  }
  return reserved;
}

// All that a plan settles and a player may not: for each path, the values that it takes.
using Terms = std::map<std::string, std::set<std::string>>;

class TermsReader {
 public:
  TermsReader(const Plan& plan, const Plan& course) : plan_(plan), course_(course) {}

  Terms read() {
    terms_["samples"] = {std::to_string(plan_.samples)};
    if (plan_.isRandom || plan_.kind().score.drawsItself) terms_["seed"] = {std::to_string(plan_.seed)};
    // Table rows have draws of their own, where swept values share theirs.
    const std::uint64_t rows = plan_.table() ? plan_.table()->size : 1;
    terms_["table"] = {std::to_string(rows)};
    terms_["sweep"] = {std::to_string(plan_.combinations / rows)};
    std::uint64_t stride = plan_.combinations;
    for (const Axis& axis : plan_.axes) {
      stride /= axis.size;
      for (const Variable& variable : axis.variables) addVariable(variable, axis.size, stride);
    }
    plan_.forEachStructure([this](const Places& places, Setup& setup) { addStructure(places, setup); });
    return std::move(terms_);
  }

 private:
  // Whether the course owns the path, or some part of it.
  bool touchesCourse(std::string_view path) const {
    if (isWithin(path, "camera") || path == "sim.fps") return false;  // these never change a run
    return !course_.isPlay(path) || std::ranges::any_of(reserved_, std::bind_front(overlaps, path));
  }

  // A variable with one value is left to addStructure(), since it is no different from --set.
  bool isTerm(const Variable& variable, std::size_t size) const {
    return (size > 1 || !isSetupPath(variable.path)) && touchesCourse(variable.path);
  }

  void addVariable(const Variable& variable, std::size_t size, std::uint64_t stride) {
    if (!isTerm(variable, size)) return;
    Digest digest;
    for (std::size_t i = 0; i < size; ++i) {
      digest.add(variable.numeric ? formatNumber(variable.number(i)) : std::to_string(variable.choices[i]));
      digest.add(",");
    }
    terms_[variable.path].insert(fmt::format("varies {} {}", stride, digest.value()));
  }

  void addStructure(const Places& places, Setup& setup) {
    std::map<std::string, std::uint32_t> choices;
    varied_.clear();
    for (std::size_t i = 0; i < places.size(); ++i) {
      for (const Variable& variable : plan_.axes[i].variables) {
        if (!isTerm(variable, plan_.axes[i].size)) continue;
        if (!variable.numeric) choices[variable.path] = variable.choices[places[i]];
        if (variable.numeric && variable.has(places[i])) varied_.insert(variable.path);
      }
    }
    structure_.clear();
    for (const auto& [path, choice] : choices) structure_ += fmt::format("{} ", choice);

    const Value values = writeSetup(setup, [this](const FileName& file) { return nameByContent(file); });
    for (const Value& value : values.items) addValue(value.key, value);
    for (const Noise& noise : plan_.noise) {
      const auto slot = findSlot(setup.declarations(), Reach::Applying, noise.path);
      const bool acts = slot && (slot->real || slot->aimed);
      terms_["noise." + noise.path].insert(fmt::format("{}{} {} {} {}{}", structure_, noise.uniform,
                                                       noise.relative, formatNumber(noise.width), acts,
                                                       noise.refinements()));
    }
  }

  void addValue(const std::string& path, const Value& value) {
    if (!touchesCourse(path) || varied_.contains(path)) return;
    if (value.items.empty()) terms_[path].insert(structure_ + formatJsonLine(value));
    for (std::size_t i = 0; i < value.items.size(); ++i) {
      const Value& item = value.items[i];
      addValue(path + "." + (value.type == Value::Type::List ? std::to_string(i) : item.key), item);
    }
  }

  std::string nameByContent(const FileName& file) {
    std::string& name = contents_[file.content.get()];
    if (name.empty()) name = std::to_string(Digest().add(migratedText(file.content->bytes())).value());
    return name;
  }

  const Plan& plan_;
  const Plan& course_;
  std::vector<std::string> reserved_ = reservedBy(course_);
  Terms terms_;
  std::string structure_;         // which of the course's own alternatives is being read
  std::set<std::string> varied_;  // the numbers that an axis gives there
  std::map<const InputFile*, std::string> contents_;
};

std::vector<std::string> changedPaths(const Plan& played, const Plan& course) {
  if (&played.kind() != &course.kind()) return {"kind"};
  std::vector<Terms::value_type> differing;
  const Terms ours = TermsReader(played, course).read();
  std::ranges::set_symmetric_difference(ours, TermsReader(course, course).read(),
                                        std::back_inserter(differing));
  std::vector<std::string> paths;
  for (const auto& [path, values] : differing) {
    const bool seedOfChangedNoise = path == "seed" && played.noise.empty() != course.noise.empty();
    if (!seedOfChangedNoise && (paths.empty() || paths.back() != path)) paths.push_back(path);
  }
  return paths;
}

}  // namespace

std::optional<std::string> whyUnranked(const Plan& played, const Score& score, const Plan* course,
                                       const Machine& machine) {
  if (!score.value)
    return fmt::format("unfinished in {} of {}", score.runs - score.made, counted(score.runs, "run"));
  if (!course) return std::nullopt;
  std::vector<std::string> paths = changedPaths(played, *course);
  if (!paths.empty()) {
    const std::size_t listed = std::min(paths.size(), kMostListed);
    const std::string more = listed < paths.size() ? fmt::format(" and {} more", paths.size() - listed) : "";
    return "changed " + joinText(std::span(paths).first(listed)) + more;
  }
  if (score.runs < course->runs())
    return fmt::format("only {} of the course's {}", score.runs, counted(course->runs(), "run"));
  const std::string_view tries = course->kind().score.tries;
  if (tries.empty()) return std::nullopt;
  const double allowed = scoreOf(*course, selectRuns("", course->runs()), machine).tries;
  if (score.tries <= allowed) return std::nullopt;
  return fmt::format("{} {}, where the course has {}", formatNumber(score.tries), tries,
                     formatNumber(allowed));
}

}  // namespace carom
