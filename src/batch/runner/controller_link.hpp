#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "batch/plan/selection.hpp"
#include "model/controller.hpp"

namespace carom {

// Stands between one worker's models and its controller, which it starts when that is first needed. A run
// that is simulated again for its records gets the same answers, and the controller is not asked twice.
class ControllerLink final : public Controller {
 public:
  explicit ControllerLink(ControllerFactory make) : make_(std::move(make)) {}

  // The planned runs that come next, or none for runs that may differ under one number. `runNow` gives the
  // number of the one that is being simulated.
  void expect(RunRange planned, bool recording, std::function<std::uint64_t()> runNow) {
    runNow_ = std::move(runNow);
    if (recording && planned.begin >= remembered_.begin && planned.end <= remembered_.end) return;
    remembered_ = planned;
    answers_.clear();
  }

  Action answer(const Observation& seen) override {
    Observation numbered = seen;
    numbered.run = runNow_();
    if (!controller_) controller_ = make_();
    if (remembered_.size() == 0) return controller_->answer(numbered);
    tick_ = seen.t == 0 ? 0 : tick_ + 1;
    std::vector<Action>& given = answers_[numbered.run];
    if (tick_ == given.size()) given.push_back(controller_->answer(numbered));
    return given[tick_];
  }

  void finish() override {
    if (const std::unique_ptr<Controller> ended = std::move(controller_)) ended->finish();
  }

 private:
  ControllerFactory make_;
  std::unique_ptr<Controller> controller_;
  std::function<std::uint64_t()> runNow_;
  RunRange remembered_;
  std::map<std::uint64_t, std::vector<Action>> answers_;  // by run
  std::size_t tick_ = 0;
};

}  // namespace carom
