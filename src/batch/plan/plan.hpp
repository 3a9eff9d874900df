#pragma once
// A batch: table rows x swept values x samples, with its noise. Any run's values follow from its number.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "batch/plan/axis.hpp"
#include "batch/plan/formulas.hpp"
#include "batch/plan/noise.hpp"
#include "batch/scenario/setup.hpp"

namespace carom {

// A place on each axis. Combinations are numbered with the last axis fastest.
using Places = std::vector<std::uint32_t>;

// It never changes once made, and threads share it.
struct Plan : BatchKeys {
  // Each of `free` names a number that Trials will set, with any allowed value of it. Throws InputError.
  explicit Plan(Scenario from, std::span<const Change> free = {});

  Scenario scenario;
  std::vector<Axis> axes;  // the table, the sweeps, and the free paths as one axis of one place
  std::vector<Noise> noise;
  std::vector<PlanColumn> columns;  // the kind's, then those of any run's model, and then the formulas'
  std::size_t modelCells = 0;  // how many the models have. In Outcome::more, the formulas' cells follow them
  Formulas formulas;
  std::uint64_t combinations = 1;
  bool isRandom = false;                // it has noise, or a player with errors
  bool hasGoal = false;                 // in any run
  bool hasCamera = false;               // in any run
  std::size_t sensors = 0;              // the most in any run
  std::vector<std::string> notes;       // for the user: how table columns were understood
  std::vector<std::string> noiseNotes;  // and those of `noise_from`, each with its file
  std::vector<std::string> warnings;    // input that cannot do what was meant, each with its place
  std::vector<std::string> playKeys;    // the top-level keys of Part::Play
  std::shared_ptr<SharedWork> sharedWork = std::make_shared<SharedWork>();

  const Kind& kind() const { return *scenario.kind; }
  std::uint64_t runs() const { return combinations * samples; }
  const Axis* table() const {
    return !axes.empty() && axes[0].role == Axis::Role::Table ? &axes[0] : nullptr;
  }
  std::uint32_t rowOf(const Places& places) const { return table() ? places[0] : 0; }

  // Why that combination's row of the table cannot be used, or null.
  const std::string* faultAt(const Places& places) const;

  Places placesOf(std::uint64_t combination) const;

  // Moves to the next combination, or from the last to the first.
  void advance(Places& places) const {
    for (std::size_t i = axes.size(); i-- > 0 && ++places[i] == axes[i].size;) places[i] = 0;
  }

  // Those that have a value at these places.
  std::vector<const Variable*> variablesAt(const Places& places) const;

  // The scenario's overrides with one combination's values on top.
  Overrides overridesAt(const Places& places) const;

  // Reads a combination of each structure: of every one if they are few, or else of each axis's own.
  void forEachStructure(const std::function<void(const Places&, Setup&)>& visit) const;

  // Whether a path is a player's own choice, which leaves the setting as it is.
  bool isPlay(std::string_view path) const;

  // The whole message for a value of that combination.
  std::string describe(const BadValue& bad, std::uint64_t combination, const Setup& setup) const;
};

// Whether a path leads into a Setup, unlike `seed` and the widths of noise.
inline bool isSetupPath(std::string_view path) { return path != "seed" && !path.starts_with("noise."); }

}  // namespace carom
