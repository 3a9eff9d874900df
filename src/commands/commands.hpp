#pragma once
// The commands of the program and of the Python module. Each is a plain request, the one list of the flags
// that fill it, and a function in the file of its name. Every function may throw InputError.

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "batch/results/batch_tables.hpp"
#include "batch/results/expectation.hpp"
#include "commands/batch.hpp"
#include "commands/diff/table_diff.hpp"
#include "commands/golden/verdict.hpp"
#include "commands/outputs.hpp"
#include "commands/store/listing.hpp"
#include "search/fit/search.hpp"
#include "search/solve/answers.hpp"

namespace carom {

struct PlayRequest {
  std::string database;
  std::optional<std::string> player;
  std::optional<std::string> course;
};

struct RunRequest {
  BatchRequest batch;
  TableTarget outcomes;
  TableTarget frames;
  TableTarget events;
  TableTarget summary;
  TableLayout style;
  TableChoices choices;
  std::vector<Expectation> expectations;
  std::optional<Shard> shard;
  PlayRequest play;
};

Flags flagsOf(RunRequest& request);

struct RunReport {
  Totals totals;
  std::vector<std::string> unmet;  // why each expectation that failed did so
};

std::string describeInvalid(const Totals& totals);  // for a batch with invalid runs

// Simulates the batch, or its shard, and writes its tables. A score is recorded if every expectation is met.
RunReport runBatch(const RunRequest& request, Listener& listener);

struct CheckRequest {
  BatchRequest batch;
  bool resolved = false;
};

Flags flagsOf(CheckRequest& request);

// Validates a batch without running it. If `resolved`, gives it as a scenario with its defaults filled in, or
// its one chosen run as a scenario of its own.
std::string checkBatch(const CheckRequest& request, Listener& listener);

struct InitRequest {
  std::string kind;
  std::string example;
  bool list = false;
  std::string output = "-";
};

Flags flagsOf(InitRequest& request);

// Writes a scenario to start from, with an example's files beside it, or lists the examples.
void writeStart(const InitRequest& request, Listener& listener);

struct SolveRequest {
  BatchRequest batch;
  std::vector<Change> froms;  // for each --for, its path and first value
  std::vector<Value> tos;
  bool best = false;
  bool smooth = false;
  std::string maximize;  // a column
  std::string minimize;
  std::vector<Condition> where;
  std::vector<std::string> columns;
  std::vector<UnitChoice> units;
  std::uint64_t steps = solve::Question().steps;
  TableTarget output;
  TableLayout style;
};

Flags flagsOf(SolveRequest& request);
solve::AnswerTotals solveBatch(const SolveRequest& request, Listener& listener);

struct SensitivityRequest {
  BatchRequest batch;
  TableTarget output;
  TableLayout style;
};

Flags flagsOf(SensitivityRequest& request);
void rankNoises(const SensitivityRequest& request, Listener& listener);

struct FitRequest {
  BatchRequest batch;
  std::string data;  // a path for batch.files
  std::vector<fit::Wanted> wanted;
  std::string by;
  std::vector<fit::Match> matches;  // with none, the data is tracks
  std::string tries;
  fit::TrackFormat track;
  fit::SearchOptions search;
  TableTarget output;
  TableTarget residuals;
  TableLayout style;
  std::string save;  // a path
};

Flags flagsOf(FitRequest& request);

// Gives why the values written are no answer, or nothing if they are one.
std::string fitScenario(const FitRequest& request, Listener& listener);

struct ExportRequest {
  BatchRequest batch;
  std::string output = "-";
  std::string format;  // for where the extension does not decide
};

Flags flagsOf(ExportRequest& request);

// The scene of the first run, without its noise, as JSON.
std::string sceneOf(const BatchRequest& batch);

// Writes the scene, or the replay of one run.
void exportScene(const ExportRequest& request, Listener& listener);

struct GoldenRequest {
  bool record = false;  // or else verify
  std::vector<std::string> paths;
  Machine machine;
  std::optional<std::uint64_t> detail;  // by default that of the old file
  bool update = false;                  // whether a file that differs may be replaced
  Tolerance tolerance;
  bool strict = false;  // whether an orphan fails
  std::string junit;
  std::string report;  // the file for Markdown
};

Flags flagsOf(GoldenRequest& request);

// Each verdict is also given to `heard` as it is reached. One scenario's error is a verdict, and does not
// stop the others.
std::vector<Verdict> judgeGolden(const GoldenRequest& request, Listener& listener,
                                 const std::function<void(const Verdict&)>& heard);

struct DiffRequest {
  std::string a;
  std::string b;
  DiffSettings settings;
  std::string report;  // the file for Markdown
  TableTarget pairs;
};

Flags flagsOf(DiffRequest& request);
DiffResult diffFiles(const DiffRequest& request);

// Those that `diff` shares with `golden`.
Flags toleranceFlags(Tolerance& tolerance);
Flag reportFlag(std::string& path);

struct TableRequest {
  std::string input;  // a path, or "-" for stdin
  TableTarget output{"-"};
  TableLayout style;
  std::vector<std::string> columns;  // each a header, or several with commas between them
  std::uint64_t head = UINT64_MAX;   // rows
};

Flags flagsOf(TableRequest& request);

// Writes a table again as carom understands it, with each unit in its header.
void rewriteTable(const TableRequest& request, Listener& listener);

struct DbRequest {
  std::string file;
  std::string verb;
  std::vector<std::string> words;  // after the verb
  std::vector<GivenFlag> given;
  std::string output = "-";
  TableLayout style;
  ScoreFilter filter;
  std::chrono::seconds timeLimit{20};
  Machine machine;
};

Flags flagsOf(DbRequest& request);
std::vector<std::string> verbNames();

// Gives what `verify` found wrong, or else nothing.
std::string runVerb(DbRequest request, Listener& listener);

}  // namespace carom
