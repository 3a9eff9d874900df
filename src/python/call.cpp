#include "python/call.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <thread>

#include "base/input_file.hpp"
#include "base/text/strings.hpp"

namespace py = pybind11;

namespace carom::python {
namespace {

using namespace std::chrono_literals;

class MemoryFiles final : public FileSource {
 public:
  explicit MemoryFiles(std::map<std::string, std::string> files) : bytes_(std::move(files)) {}

 private:
  std::shared_ptr<const InputFile> fetch(const std::string& path) override {
    const auto found = bytes_.find(path);
    if (found == bytes_.end()) return FileSource::fetch(path);
    return std::make_shared<const InputFile>(path, std::move(found->second));
  }

  std::map<std::string, std::string> bytes_;
};

std::optional<Action> actionOf(const py::object& answer) {
  const bool named = py::isinstance<py::dict>(answer);
  if (named ? !answer.contains("throttle") || !answer.contains("steer") : py::len_hint(answer) != 2)
    return {};
  try {
    const Action action{answer[named ? py::object(py::str("throttle")) : py::int_(0)].cast<double>(),
                        answer[named ? py::object(py::str("steer")) : py::int_(1)].cast<double>()};
    if (std::isfinite(action.throttle) && std::isfinite(action.steer)) return action;
    return {};
  } catch (const py::cast_error&) {
    return {};
  }
}

class FunctionController final : public Controller {
 public:
  explicit FunctionController(std::shared_ptr<py::function> function) : function_(std::move(function)) {}

  Action answer(const Observation& seen) override {
    const py::gil_scoped_acquire held;
    py::list sensors;
    for (const double reading : seen.sensors) sensors.append(reading);
    const py::object said = (*function_)(
        py::dict(py::arg("run") = seen.run, py::arg("t") = seen.t, py::arg("x") = seen.position.x,
                 py::arg("y") = seen.position.y, py::arg("heading_deg") = seen.headingDeg,
                 py::arg("speed") = seen.speed, py::arg("sensors") = sensors));
    if (const std::optional<Action> action = actionOf(said)) return *action;
    throw InputError(
        fmt::format("run {}, t = {} s: the controller returned {:.200}; expected the finite numbers "
                    "(throttle, steer), or a dict with those keys",
                    seen.run, seen.t, std::string(py::repr(said))));
  }

 private:
  std::shared_ptr<py::function> function_;
};

struct Stopped {};

std::string keywordOf(std::string flag) {
  std::replace(flag.begin(), flag.end(), '-', '_');
  return flag.substr(2);
}

}  // namespace

Call::Call(std::string scenario, Words words, std::map<std::string, std::string> files,
           std::vector<std::string> tables)
    : scenario_(std::move(scenario)),
      words_(std::move(words)),
      files_(std::make_shared<MemoryFiles>(std::move(files))) {
  for (std::string& name : tables) tables_.try_emplace(std::move(name));
}

void Call::controlBy(py::function function) {
  // Its last owner may be a thread that does not hold the GIL.
  const std::shared_ptr<py::function> shared(new py::function(std::move(function)), [](py::function* last) {
    const py::gil_scoped_acquire held;
    delete last;
  });
  controller_ = [shared] { return std::make_unique<FunctionController>(shared); };
}

void Call::fill(const Flags& flags, Machine& machine) const {
  for (const auto& word : words_) {
    const auto flag = std::ranges::find(flags, word.first, &Flag::longName);
    const std::string keyword = keywordOf(word.first);
    if (flag == flags.end()) {
      std::vector<std::string> known;
      for (const Flag& other : flags) known.push_back(keywordOf(other.longName()));
      throw py::type_error("unknown keyword " + excerpt(keyword) + "; " + suggestion(keyword, known));
    }
    if (flag->value.empty() == word.second.has_value())
      throw py::type_error(keyword + (word.second ? " takes True or False" : " takes " + flag->value));
    flag->take(word.second.value_or(""));
  }
  if (!controller_) return;
  // One function may keep state from tick to tick, so it is given one run at a time.
  machine.controller = controller_;
  machine.threads = 1;
}

void Call::capture(const std::string& name, TableTarget& target, const TableLayout& style) {
  const auto table = tables_.find(name);
  if (table == tables_.end()) return;
  table->second.digits = style.digits;
  table->second.keepsSpelling = keepsSpelling;
  target.sink = &table->second;
}

void Call::progress(std::uint64_t done, std::uint64_t total) {
  if (stopping_) throw Stopped();
  done_ = done;
  total_ = total;
}

void Call::perform(std::function<void(Listener&)> work, const py::object& watch) {
  std::packaged_task<void()> task([self = shared_from_this(), work = std::move(work)] { work(*self); });
  std::future<void> result = task.get_future();
  std::thread thread(std::move(task));
  const auto endsWithin = [&](std::chrono::milliseconds time) {
    const py::gil_scoped_release released;
    if (result.wait_for(time) != std::future_status::ready) return false;
    thread.join();
    return true;
  };
  try {
    while (!endsWithin(50ms)) {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      watch(done_.load(), total_.load());
    }
  } catch (...) {
    stopping_ = true;
    if (!endsWithin(500ms)) thread.detach();
    throw;
  }
  result.get();
}

py::dict Call::releaseTables() {
  py::dict all;
  for (auto& [name, table] : tables_) all[py::str(name)] = table.release();
  return all;
}

}  // namespace carom::python
