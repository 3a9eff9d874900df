#include "batch/controller/command_controller.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <thread>

#include "base/error.hpp"
#include "base/system/system.hpp"
#include "base/text/json.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/text.hpp"

namespace carom {
namespace {

using os::ChildProcess;

constexpr std::size_t kLongestAnswer = 1 << 20;  // bytes
constexpr std::chrono::seconds kTimeToExit{2};   // in which it can save what it has learnt
constexpr std::size_t kMostQuoted = 200;         // bytes

// Unlike excerpt(), this leaves the quotes of JSON readable.
std::string quotedAnswer(std::string_view said) {
  std::string shown(said.substr(0, kMostQuoted));
  for (char& c : shown) c = c >= ' ' && c <= '~' ? c : '?';
  return "'" + shown + (said.size() > kMostQuoted ? "...'" : "'");
}

class CommandController final : public Controller {
 public:
  explicit CommandController(const ControllerCommand& command)
      : timeout_(command.timeout), child_(command.text) {}

  ~CommandController() override {
    if (!ended_) awaitExit(kTimeToExit);
  }

  Action answer(const Observation& seen) override {
    const auto asked = ChildProcess::Clock::now();
    const auto deadline = asked + std::chrono::ceil<ChildProcess::Clock::duration>(timeout_);
    spell(seen);
    if (!child_.write(question_, deadline))
      fail(seen, fmt::format("has not read its input for {} s", formatNumber(timeout_.count())));
    const std::size_t end = awaitLine(seen, deadline);
    const std::string_view line = trimmed(std::string_view(heard_).substr(0, end));
    const std::optional<Action> action = actionIn(line);
    if (!action) {
      fail(seen,
           fmt::format(
               R"(answered {}; expected one line with two numbers, like {{"throttle": 1, "steer": 0}}. )"
               "Anything else belongs on its stderr",
               quotedAnswer(line)));
    }
    heard_.erase(0, end + 1);
    last_ = {.run = seen.run, .t = seen.t};
    slowest_ = std::max(slowest_, ChildProcess::Clock::now() - asked);
    refuseSurplus();
    return *action;
  }

  // A surplus answer that came late was taken for the next tick's. However late, it leaves one over here.
  void finish() override {
    ended_ = true;
    awaitExit(kTimeToExit + slowest_);
    refuseSurplus();
  }

 private:
  void add(std::string_view before, double number) {
    std::array<char, kNumberRoom> digits{};
    question_.append(before).append(digits.data(), writeNumber(digits.data(), number));
  }

  void spell(const Observation& seen) {
    question_.assign(R"({"run": )").append(std::to_string(seen.run));
    add(R"(, "t": )", seen.t);
    add(R"(, "x": )", seen.position.x);
    add(R"(, "y": )", seen.position.y);
    add(R"(, "heading_deg": )", seen.headingDeg);
    add(R"(, "speed": )", seen.speed);
    question_ += R"(, "sensors": [)";
    for (std::size_t i = 0; i < seen.sensors.size(); ++i) add(i == 0 ? "" : ", ", seen.sensors[i]);
    question_ += "]}\n";
  }

  // Where the first line that has been heard ends.
  std::size_t awaitLine(const Observation& seen, ChildProcess::Clock::time_point deadline) {
    for (std::size_t searched = 0;;) {
      if (const std::size_t end = heard_.find('\n', searched); end != std::string::npos) return end;
      searched = heard_.size();
      if (searched > kLongestAnswer)
        fail(seen, "answered with a line that has no end: " + quotedAnswer(heard_));
      const ChildProcess::Heard heard = child_.read(heard_, deadline);
      if (heard == ChildProcess::Heard::Text) continue;
      const std::string said = heard_.empty() ? "" : "; it said " + quotedAnswer(heard_) + " with no newline";
      if (heard == ChildProcess::Heard::End) fail(seen, awaitExit(kTimeToExit) + " without answering" + said);
      fail(seen,
           fmt::format("was silent for {} s{}. Is its output unflushed? In Python, print with flush=True. "
                       "If it is only slow, raise --controller-timeout",
                       formatNumber(timeout_.count()), said));
    }
  }

  // Takes what it has said so far, up to a limit.
  void listen() {
    while (heard_.size() < kLongestAnswer && child_.read(heard_, {}) == ChildProcess::Heard::Text) {
    }
  }

  // Other text, such as a farewell, cannot have put the answers out of step.
  void refuseSurplus() {
    for (Lines lines(heard_); lines.next();) {
      const std::string_view line = trimmed(lines.text());
      if (!actionIn(line)) continue;
      fail(last_, fmt::format("has given more answers than it was asked for, such as {}; it must print "
                              "exactly one line for each that it reads",
                              quotedAnswer(line)));
    }
  }

  // Closes its stdin, and listens until it has exited. Says how it did.
  std::string awaitExit(ChildProcess::Clock::duration patience) {
    child_.closeInput();
    for (const auto deadline = ChildProcess::Clock::now() + patience;
         ChildProcess::Clock::now() < deadline;) {
      const std::optional<std::string> ending = child_.ending();
      listen();
      if (ending) return "exited " + *ending;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return "closed its output";
  }

  std::optional<Action> actionIn(std::string_view line) const {
    Value answer;
    try {
      answer = parseJson(line, source_);
    } catch (const InputError&) {
      return std::nullopt;
    }
    const auto numberAt = [&](std::string_view key) {
      const Value* value = answer.type == Value::Type::Object ? answer.find(key) : nullptr;
      return value != nullptr && value->type == Value::Type::Number ? value : nullptr;
    };
    const Value* throttle = numberAt("throttle");
    const Value* steer = numberAt("steer");
    if (throttle == nullptr || steer == nullptr) return std::nullopt;
    return Action{throttle->number, steer->number};
  }

  [[noreturn]] void fail(const Observation& seen, const std::string& what) {
    ended_ = true;
    throw InputError(
        fmt::format("run {}, t = {} s: the controller {}", seen.run, formatNumber(seen.t), what));
  }

  std::chrono::duration<double> timeout_;
  ChildProcess child_;
  std::shared_ptr<const std::string> source_ = std::make_shared<const std::string>("--controller");
  std::string question_;
  std::string heard_;
  Observation last_;  // without its sensors
  ChildProcess::Clock::duration slowest_{};
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<Controller> startController(const ControllerCommand& command) {
  try {
    return std::make_unique<CommandController>(command);
  } catch (const os::Failure& failure) {
    throw InputError(fmt::format("--controller: cannot be started: {}", failure.what()));
  }
}

}  // namespace carom
