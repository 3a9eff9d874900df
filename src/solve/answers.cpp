#include "solve/answers.hpp"

#include <algorithm>

#include "results/columns.hpp"
#include "solve/best.hpp"
#include "solve/intervals.hpp"

namespace carom::solve {
namespace {

constexpr std::uint64_t kCombinationsPerThread = 4;  // with fewer, the threads share each search instead

Selection combinationsOf(const Selection& runs, std::uint64_t samples) {
  Selection combinations;
  for (const RunRange& range : runs) {
    const RunRange next{range.begin / samples, (range.end - 1) / samples + 1};
    if (!combinations.empty() && next.begin <= combinations.back().end) {
      combinations.back().end = next.end;
    } else {
      combinations.push_back(next);
    }
  }
  return combinations;
}

std::vector<OutcomeColumn> inputColumns(const Plan& plan) {
  std::vector<OutcomeColumn> columns = outcomeColumns(plan);
  std::erase_if(columns, [](const OutcomeColumn& column) { return !column.isInput(); });
  return columns;
}

// A kept column gives way to an answer's column of the same name.
TableSchema answerSchema(const std::vector<OutcomeColumn>& inputs, const Question& question) {
  std::vector<std::string> own{"from", "to"};
  if (question.best) {
    own.clear();
    for (const Range& range : question.ranges) own.push_back(range.path());
    own.insert(own.end(), {"rate", "rate_low", "rate_high"});
  }
  TableSchema schema = schemaOf(inputs);
  for (const std::string& name : own) schema.push_back({name});
  for (ColumnSpec& input : std::span(schema).first(inputs.size())) {
    while (std::ranges::count(schema, input.name, &ColumnSpec::name) > 1) input.name.insert(0, "table.");
  }
  return schema;
}

class AnswerTable {
 public:
  AnswerTable(const Plan& plan, const Question& question, TableSink& sink)
      : plan_(plan),
        question_(question),
        inputs_(inputColumns(plan)),
        schema_(answerSchema(inputs_, question)),
        sink_(sink) {
    sink.begin(schema_);
  }

  // Searches on the calling thread. What it returns writes the rows.
  Delivery answer(Prober& prober, Worker& worker, std::uint64_t combination) {
    std::uint64_t invalid = 0;
    std::vector<std::vector<double>> answers = search(prober, invalid);
    // If no value could be simulated, the scenario is at fault, and this says why.
    if (!prober.sawValidRun()) worker.validate(combination);
    const std::size_t found = answers.size();
    if (answers.empty() && !inputs_.empty()) answers.emplace_back();
    ColumnBlock rows(schema_);
    for (std::vector<double>& cells : answers) {
      cells.resize(schema_.size() - inputs_.size(), kAbsent);
      BlockColumn* column = rows.columns.data();
      for (const OutcomeColumn& input : inputs_)
        addInput(plan_, input, plan_.placesOf(combination), *column++);
      for (const double cell : cells) (column++)->add(cell);
    }
    return [this, write = sink_.take(rows), found, invalid, runs = prober.runs()] {
      write();
      ++totals_.combinations;
      totals_.answered += found > 0;
      totals_.answers += found;
      totals_.runs += runs;
      totals_.invalid += invalid;
    };
  }

  const AnswerTotals& totals() const { return totals_; }

 private:
  std::vector<std::vector<double>> search(Prober& prober, std::uint64_t& invalid) const {
    std::vector<std::vector<double>> answers;
    if (!question_.best) {
      for (const Interval& interval : findIntervals(prober, question_.steps))
        answers.push_back({interval.from, interval.to});
    } else if (std::optional<Best> best = findBest(plan_, prober, question_.steps)) {
      best->values.insert(best->values.end(), {best->rate.value, best->rate.low, best->rate.high});
      answers.push_back(best->values);
      invalid = best->invalid;
    }
    return answers;
  }

  const Plan& plan_;
  const Question& question_;
  std::vector<OutcomeColumn> inputs_;
  TableSchema schema_;
  TableSink& sink_;
  AnswerTotals totals_;
};

}  // namespace

AnswerTotals writeAnswers(const Plan& plan, const Machine& machine, const Selection& runs,
                          const Question& question, TableSink& sink, const Progress& progress) {
  const Selection combinations = combinationsOf(runs, plan.samples);
  const std::uint64_t count = countRuns(combinations);
  const std::uint64_t each =
      std::min(UINT64_MAX / count,
               question.best ? expectedRuns(plan, question.ranges.size(), question.steps) : question.steps);
  AnswerTable table(plan, question, sink);
  const auto report = [&](std::uint64_t underWay) {
    progress(table.totals().combinations * each + std::min(underWay, each), count * each);
  };

  Runner runner(plan, machine);
  if (count >= kCombinationsPerThread * (machine.threads == 0 ? availableThreads() : machine.threads)) {
    runner.run(combinations, [&](Worker& worker, RunRange block, const AwaitTurn&) -> Delivery {
      std::vector<Delivery> deliveries;
      for (std::uint64_t combination = block.begin; combination < block.end; ++combination) {
        Prober prober(plan, question.ranges, combination, worker);
        deliveries.push_back(table.answer(prober, worker, combination));
      }
      return [&report, deliveries = std::move(deliveries)] {
        for (const Delivery& deliver : deliveries) deliver();
        report(0);
      };
    });
  } else {
    for (const RunRange& block : combinations) {
      for (std::uint64_t combination = block.begin; combination < block.end; ++combination) {
        Prober prober(runner, question.ranges, combination, report);
        table.answer(prober, runner.worker(), combination)();
      }
    }
  }
  return table.totals();
}

}  // namespace carom::solve
