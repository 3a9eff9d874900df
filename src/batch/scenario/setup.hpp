#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "batch/scenario/let.hpp"
#include "batch/scenario/paths.hpp"
#include "batch/scenario/scenario.hpp"
#include "model/camera_settings.hpp"

namespace carom {

// A scenario's values in typed form. It is never moved, because setters point into it.
struct Setup {
  explicit Setup(const Kind& kind) : model(kind.makeModel()) {}
  Setup(const Setup&) = delete;
  Setup& operator=(const Setup&) = delete;

  Declare declarations() {
    return [this](Fields& fields) {
      model->declare(fields);
      declareCamera(fields, camera);
      declareLet(fields, let);
    };
  }

  // Throws BadValue, or InputError for a bad file.
  void validate() {
    model->validate();
    validateCamera(camera);
  }

  std::unique_ptr<Model> model;
  CameraSettings camera;
  std::vector<LetEntry> let;

  std::set<std::string> cleared;  // the groups and lists that the input switched off or emptied
  std::map<std::string, std::shared_ptr<const InputFile>> listFiles;  // the lists read from table files
  std::vector<std::string> notes;  // for the user, each with its place: what was passed over in the files
};

// Reads the scenario's document with `overrides` in place of its own. Throws InputError.
std::unique_ptr<Setup> readSetup(const Scenario& scenario, const Overrides& overrides);

// For the paths alone, before it is settled which entries of `let` are paths.
std::unique_ptr<Setup> readSetupWithoutLet(Scenario scenario);

// Its keys that belong to no kind. Throws InputError.
BatchKeys readBatchKeys(const Scenario& scenario);

// Reads the object at `path`, whose keys are all plain values. Throws InputError.
void readEntry(const Value& entry, const std::string& path, const Declare& declare);

// "PLACE: PATH: PROBLEM", with the place of the value, or of the nearest one around it that was written.
std::string describeBadValue(const BadValue& bad, const Scenario& scenario, const Overrides& overrides,
                             const Setup& setup);

}  // namespace carom
