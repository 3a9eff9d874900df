#pragma once
// What goes to stderr: errors, notes and progress.

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/counted.hpp"

namespace carom {

// Each prints one message and ends its line.
void printError(std::string_view message);
void printNote(std::string_view message);

// A bar with an estimate of the time left. It shows only on a terminal, and only once the work has lasted
// long enough to need it. It erases itself.
class ProgressBar {
 public:
  ProgressBar(std::uint64_t total, bool wanted);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(std::uint64_t done);

 private:
  using Clock = std::chrono::steady_clock;

  std::uint64_t total_;
  bool shown_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point lastDrawn_ = start_;
};

}  // namespace carom
