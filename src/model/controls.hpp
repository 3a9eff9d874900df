#pragma once
// Timed actions. A control is any struct with a member `double t` (s) and one member for each action.

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "model/common.hpp"

namespace carom {

inline constexpr std::size_t kMostControls = 2'000'000;

// Declares the list `controls` and each entry's `t`. `declareActions(Fields&, Control&)` declares the rest.
template <class Control, class DeclareActions>
bool declareControls(Fields& fields, std::vector<Control>& controls, std::string_view meaning,
                     DeclareActions declareActions) {
  const auto declareEntry = [declareActions](Fields& f, Control& control) {
    f.stopping().number("t", control.t, {"s", 0, kLongestRun}, "When the entry acts.");
    declareActions(f, control);
  };
  return fields.list("controls", controls, kMostControls, meaning, declareEntry, /*fromTableFile=*/true);
}

// Goes through a list of controls in time order. Entries of one instant keep the order of the list.
class Timeline {
 public:
  // Begins again. Each run needs this, since a sweep or noise may have moved an entry.
  template <class Control>
  void start(const std::vector<Control>& controls) {
    entries_.clear();
    for (const Control& control : controls) entries_.emplace_back(control.t, entries_.size());
    if (!std::ranges::is_sorted(entries_)) std::ranges::sort(entries_);
    rewind();
  }

  void rewind() { taken_ = 0; }  // begins again with the same times

  bool done() const { return taken_ == entries_.size(); }
  double nextTime() const { return done() ? kInfinity : entries_[taken_].first; }  // s

  // Calls `apply(index)` with the place in the list of each entry not yet taken, up to and including `t` (s).
  template <class Apply>
  void takeThrough(double t, Apply&& apply) {
    while (!done() && nextTime() <= t) apply(entries_[taken_++].second);
  }

 private:
  std::vector<std::pair<double, std::size_t>> entries_;  // times, and places in the list
  std::size_t taken_ = 0;
};

}  // namespace carom
