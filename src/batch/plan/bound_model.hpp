#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "batch/plan/calculator.hpp"
#include "batch/plan/draws.hpp"
#include "batch/plan/plan.hpp"

namespace carom {

// One structure of a plan, read into a model, with a setter for each number that varies.
class BoundModel {
 public:
  BoundModel(const Plan& plan, const Places& places, bool isSeen = false);  // as for Model::seen

  Setup& setup() { return *setup_; }

  // Whether that combination has this structure.
  bool fits(const Places& places) const;

  // Sets a combination that fits, and then perhaps the free paths. One of the two loads must follow.
  void setCombination(const Places& places);
  void setFree(std::span<const double> point);

  // Until the next combination is set: its numbers moved that share of the way to those of another that fits,
  // and the noises that are flagged left out.
  void moveToward(const Places& places, const Places& other, double share);
  void mute(std::span<const char> muted) { muted_ = muted; }

  // Both loads throw BadValue if a formula gives a path no fit value.
  void loadWithoutNoise();

  // Stores one draw for each of the plan's noises. False if a value has left its range.
  bool loadSample(std::uint32_t row, std::uint64_t sample, double* draws);
  BadValue leftRange() const;                                // the reason, after that
  bool drawsOnlyErrors() const { return drawsOnlyErrors_; }  // all its noise is on what aiming settles

  // For runs whose columns are wanted: after a load, and after they have been simulated.
  void open(Outcome& outcome) const {
    if (moreCells_ > 0) keepOperands(outcome);
  }
  void finish(std::span<Outcome> outcomes);

  // Throws BadValue. The camera is checked whether or not frames are written, so that they change no result.
  void checkCamera() {
    if (setup_->camera.present) validateCamera(setup_->camera);
  }

 private:
  using Target = Variation::Number;
  struct Setter {
    std::size_t axis;
    const Variable* variable;
    Target target;
  };
  struct Disturbance {
    const Noise* noise;
    Draws draws;
    double* width;    // shared by the noises of one key
    double base = 0;  // the value before noise
    Slot slot;
    bool waits = false;  // for a formula to give the base
    double held = 0;     // then its draw
  };
  // A path that formulas read or give.
  struct Term {
    Slot slot;
    Target target{};
    Disturbance* disturbance = nullptr;
  };

  Slot slotOf(const std::string& path);
  Target targetOf(const Variable& variable);
  void write(const Target& target, double value) { setup_->model->variation.set(target, value); }
  bool disturb(Disturbance& disturbance, double& draw);
  void drawMixed(std::uint32_t row, std::uint64_t sample, double* draws);
  void useSeed();
  void bindSeen(const Places& places);
  void bindFormulas(const Places& places);
  double read(const Slot& slot) const;
  void workOutPaths(double* draws);
  void keepOperands(Outcome& outcome) const;

  const Plan& plan_;
  std::unique_ptr<Setup> setup_;
  std::unique_ptr<BoundModel> seen_;  // for Model::seen
  Places structures_;
  std::map<std::string, double> widths_;  // by their paths
  std::span<const char> muted_;
  std::vector<Disturbance> disturbances_;  // never resized, as setters point into it
  std::vector<Setter> setters_;            // in the order of the axes
  double variedSeed_ = -1;                 // negative unless a table or sweep gives one
  std::span<const Model::DrawAddress> replayed_;
  const Disturbance* outOfRange_ = nullptr;
  bool drawsOnlyErrors_ = true;
  bool mixes_ = false;
  bool isSeen_;
  std::uint32_t row_ = 0;
  std::optional<Calculator> calculator_;
  std::vector<Term> terms_;              // by operand
  std::vector<std::size_t> morePlaces_;  // where the model's own go in Outcome::more; empty if they stay
  std::size_t moreCells_;
};

}  // namespace carom
