// A scenario that is read once, and then asked for its runs little by little. Every call may throw
// InputError.

#include <pybind11/stl.h>

#include <algorithm>
#include <cmath>

#include "batch/plan/catalog.hpp"
#include "batch/scenario/values.hpp"
#include "python/call.hpp"

namespace py = pybind11;

namespace carom::python {
namespace {

// Gives the outcomes of a batch in consecutive pieces.
class Blocks : public std::enable_shared_from_this<Blocks> {
 public:
  Blocks(const RunRequest& request, Listener& listener)
      : request_(request),
        plan_(planOf(request_.batch, listener)),
        left_(shardOf(selectRuns(request_.batch.runs, plan_.runs()), request_.shard.value_or(Shard()))),
        total_(countRuns(left_)),
        runner_(plan_, request_.batch.machine),
        tables_(plan_, request_.choices, false) {
    runner_.validateCheaply(left_);
  }

  static std::shared_ptr<Blocks> open(Call& call, const py::object& watch) {
    return call.answer(call.request<RunRequest>(), watch, [](const RunRequest& request, Listener& listener) {
      return std::make_shared<Blocks>(request, listener);
    });
  }

  bool next(Call& call, const py::object& watch, std::uint64_t runs) {
    if (left_.empty()) return false;
    TableTarget target;
    call.capture("outcomes", target, request_.style);
    call.perform([self = shared_from_this(), runs,
                  sink = target.sink](Listener& listener) { self->write(runs, *sink, listener); },
                 watch);
    return true;
  }

 private:
  void write(std::uint64_t runs, TableSink& sink, Listener& listener) {
    const std::uint64_t before = total_ - countRuns(left_);
    Selection piece;
    for (RunRange& range : left_) {
      const std::uint64_t taken = std::min(runs, range.size());
      if (taken > 0) piece.push_back({range.begin, range.begin + taken});
      range.begin += taken;
      runs -= taken;
    }
    std::erase_if(left_, [](const RunRange& range) { return range.size() == 0; });
    tables_.write(runner_, piece, {.outcomes = &sink},
                  [&](std::uint64_t done) { listener.progress(before + done, total_); });
    if (left_.empty()) runner_.finish();
  }

  RunRequest request_;
  Plan plan_;
  Selection left_;
  std::uint64_t total_;
  Runner runner_;
  BatchTables tables_;
};

bool isAllowed(const Variable& variable, double number) {
  return allows(variable.info.quantity, variable.info.type == PathType::Whole, number);
}

// Gives single runs, each as `carom run --set ... --runs N` would. It keeps the GIL, which costs as much to
// release as a short run does, and which keeps threads from sharing it.
class Simulator {
 public:
  explicit Simulator(Call& call)
      : batch_(call.request<Request>()->batch), warnings_(planOf(batch_, call).warnings) {}

  // None unless every value is a number or a vector. The scenario is read once for each list of paths.
  std::optional<py::dict> runNumbers(const py::dict& values, std::uint64_t run) {
    std::vector<std::string> paths;
    std::vector<double> numbers;
    std::vector<std::string> beyond;  // the part after each vector's last
    const auto add = [&](std::string path, const py::handle& value) {
      if (!PyFloat_Check(value.ptr()) && !PyLong_CheckExact(value.ptr())) return false;
      paths.push_back(std::move(path));
      return std::abs(numbers.emplace_back(value.cast<double>())) < 0x1p53;  // a large seed is no double
    };
    for (const auto& [key, value] : values) {
      if (!py::isinstance<py::str>(key)) return {};
      const auto path = key.cast<std::string>();
      if (add(path, value)) continue;
      const py::object parts =
          py::hasattr(value, "tolist") ? value.attr("tolist")() : py::reinterpret_borrow<py::object>(value);
      if ((!PyList_Check(parts.ptr()) && !PyTuple_Check(parts.ptr())) || py::len(parts) < 2) return {};
      std::size_t index = 0;
      for (const py::handle& part : parts) {
        if (!add(path + "." + std::to_string(index++), part)) return {};
      }
      beyond.push_back(path + "." + std::to_string(index));
    }
    return runQuickly(paths, numbers, beyond, run);
  }

  // With any values, each as PATH=VALUE. The scenario is read each time.
  py::dict runWords(const std::vector<std::string>& changes, std::uint64_t run) {
    BatchRequest batch = batch_;
    for (const std::string& change : changes) shapeBatch(batch, {"--set", change});
    Prepared prepared(batch, {});
    // An optimiser would take a value that has no effect for a flat function.
    for (const std::string& warning : prepared.plan.warnings) {
      if (warning.starts_with("--set") && std::ranges::count(warnings_, warning) == 0)
        throw InputError(warning);
    }
    const Block& block =
        prepared.worker.simulate(selectRuns(std::to_string(run), prepared.plan.runs()).front());
    prepared.worker.finish();
    return prepared.rowOf(block);
  }

 private:
  struct Request {
    BatchRequest batch;

    friend Flags flagsOf(Request& own) {
      return carom::flagsOf(own.batch) + controllerFlags(own.batch.machine);
    }
  };

  struct Prepared {
    Prepared(const BatchRequest& batch, std::span<const Change> free)
        : plan(loadScenario(batch.scenario, batch.changes, batch.files), free),
          worker(plan, batch.machine.simd, batch.machine.controller),
          columns(outcomeColumns(plan)) {
      for (const ColumnSpec& column : schemaOf(columns)) names.emplace_back(column.name);
    }

    py::dict rowOf(const Block& block) const {
      const ColumnBlock cells = outcomeBlock(plan, columns, block);
      py::dict row;
      for (std::size_t i = 0; i < names.size(); ++i) row[names[i]] = cellObject(cells.columns[i], 0);
      return row;
    }

    Plan plan;
    Worker worker;
    std::vector<OutcomeColumn> columns;
    std::vector<py::str> names;          // of those columns
    std::map<std::string, bool> exists;  // by path
  };

  Prepared& preparedFor(const std::vector<std::string>& paths, std::span<const double> numbers) {
    constexpr std::size_t kMostPrepared = 64;
    if (const auto known = byPaths_.find(paths); known != byPaths_.end()) return known->second;
    if (byPaths_.size() == kMostPrepared) byPaths_.clear();
    std::vector<Change> free;
    for (std::size_t i = 0; i < paths.size(); ++i)
      free.push_back({paths[i], fromFlag("--set", numberValue(numbers[i]))});
    return byPaths_.try_emplace(paths, batch_, free).first->second;
  }

  // Whatever goes wrong here is done again the long way, which has the command line's answer or message.
  std::optional<py::dict> runQuickly(const std::vector<std::string>& paths, std::span<const double> numbers,
                                     std::span<const std::string> beyond, std::uint64_t run) try {
    Prepared& prepared = preparedFor(paths, numbers);
    const Plan& plan = prepared.plan;
    if (run >= plan.runs()) return {};
    for (const std::string& path : beyond) {
      if (!prepared.exists.contains(path))
        prepared.exists[path] = Catalog(plan.scenario).find(path).has_value();
      if (prepared.exists[path]) return {};
    }
    if (!paths.empty()) {
      const std::vector<Variable>& free = plan.axes.back().variables;
      if (!std::equal(free.begin(), free.end(), numbers.begin(), isAllowed)) return {};
      prepared.worker.setFree(run / plan.samples, numbers);
    }
    const Block& block = prepared.worker.simulate({run, run + 1});
    prepared.worker.finish();
    if (block.firstInvalid) return {};
    return prepared.rowOf(block);
  } catch (const InputError&) {
    return {};
  }

  BatchRequest batch_;
  std::vector<std::string> warnings_;  // the scenario's own
  std::map<std::vector<std::string>, Prepared> byPaths_;
};

}  // namespace

void defineSessions(py::module_& module) {
  py::class_<Blocks, std::shared_ptr<Blocks>>(module, "Blocks")
      .def(py::init(&Blocks::open))
      .def("next", &Blocks::next);
  py::class_<Simulator>(module, "Simulator")
      .def(py::init<Call&>())
      .def("run_numbers", &Simulator::runNumbers)
      .def("run_words", &Simulator::runWords);
}

}  // namespace carom::python
