#pragma once
// What goes to stderr: errors, notes and progress.

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "commands/listener.hpp"
#include "commands/options.hpp"

namespace carom {

// Prints notes, and a bar with an estimate of the time left. The bar shows only on a terminal, and only once
// the work has lasted long enough to need it. It erases itself.
class Console final : public Listener {
 public:
  ~Console() override;

  Flag quietFlag(std::string help = "Print only errors and warnings to stderr");
  bool quiet() const { return quiet_; }

  // A bar would be torn up by rows scrolling past it.
  void willWriteRows(const std::string& path, const TableLayout& style);
  void offerScreen(TableLayout& style);

  // From now on, work that tells no progress for a second is shown by a clock.
  void watch();

  void note(std::string_view message) override;
  void warn(std::string_view message) override;  // even when quiet
  void progress(std::uint64_t done, std::uint64_t total) override;
  void endBar();

 private:
  using Clock = std::chrono::steady_clock;

  void draw(std::string_view text);

  std::recursive_mutex mutex_;
  std::condition_variable_any ended_;
  std::thread watcher_;
  bool ending_ = false;
  bool drawn_ = false;
  bool quiet_ = false;
  bool rowsOnScreen_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point lastDrawn_ = start_;
};

Console& console();

// Prints the message on a line of its own.
void printError(std::string_view message);

inline bool isStdout(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

}  // namespace carom
