// Every command of the program: its arguments, its examples, and what it prints. A process runs one command,
// once, so each keeps its request in a static.

#include <fmt/core.h>

#include <algorithm>

#include "base/counted.hpp"
#include "base/text/json.hpp"
#include "base/text/strings.hpp"
#include "batch/scenario/description.hpp"
#include "command.hpp"
#include "commands/commands.hpp"
#include "console.hpp"

namespace carom {
namespace {

Flag scenarioArgument(BatchRequest& batch) {
  return {"SCENARIO", "", "A JSON file, or - for stdin", storeIn(batch.scenario)};
}

template <class Request>
Flags inputsOf(const Flags& arguments, Request& request, const Flag& quiet = console().quietFlag()) {
  if constexpr (requires { request.style; }) console().offerScreen(request.style);
  return arguments + flagsOf(request) + Flags{quiet};
}

int printText(std::string_view text, bool stdoutTaken = false) {
  console().endBar();
  writeFile(stdoutTaken ? "/dev/stderr" : "-", text);
  return kDone;
}

int statusAfter(const std::string& problem) {
  if (!problem.empty()) printError(problem);
  return problem.empty() ? kDone : kDiffered;
}

int run(RunRequest& request) {
  if (!request.choices.stats.empty() && !request.summary.wanted()) request.summary = {"-"};
  const auto takesStdout = [&request](const TableTarget& table) {
    return request.style.screen ? table.wanted() : isStdout(table.path);
  };
  if (!request.outcomes.wanted() &&
      std::ranges::none_of(std::array{request.frames, request.events, request.summary}, takesStdout))
    request.outcomes = {"-"};
  for (const TableTarget& rows : {request.outcomes, request.frames, request.events, request.summary})
    console().willWriteRows(rows.path, request.style);
  const RunReport report = runBatch(request, console());
  for (const std::string& reason : report.unmet) printError(reason);
  return report.unmet.empty() ? kDone : kDiffered;
}

Command runCommand() {
  static RunRequest request;
  const Flags arguments{{"[SCENARIO]", "", "A JSON file, or - for stdin; not needed with --course",
                         storeIn(request.batch.scenario)}};
  return {"run",
          "Simulate one run or millions",
          inputsOf(arguments, request),
          {"carom run shot.json --set shot.speed=7.3 --frames path.csv",
           "carom run shot.json --table shots.csv --keep shooter -o outcomes.csv",
           "carom run shot.json --sweep shot.elevation_deg=40:60:2 --samples 5000 --summary -",
           "carom run shot.json --noise shot.speed=normal:1% --samples 5000 --stats apex --unit apex=ft",
           "carom run shot.json --samples 1000000 --runs 4711 --events -"},
          [] { return run(request); }};
}

int checkAll(const std::vector<std::string>& scenarios, CheckRequest& request) {
  int status = kDone;
  for (const std::string& path : scenarios) {
    try {
      request.batch.scenario = path;
      request.batch.files = std::make_shared<FileSource>();
      const std::string resolved = checkBatch(request, console());
      if (request.resolved) printText(resolved);
    } catch (const InputError& error) {
      printError(error.what());
      status = kRefused;
    }
  }
  return status;
}

Command checkCommand() {
  static CheckRequest request;
  static std::vector<std::string> scenarios;
  return {"check",
          "Validate scenarios without running them",
          inputsOf({{"SCENARIO...", "", "JSON files, or - for stdin", appendTo(scenarios)}}, request),
          {"carom check levels/*.json", "carom check shot.json --resolved",
           "carom check shot.json --samples 1000000 --resolved --runs 4711 > odd.json"},
          [] { return checkAll(scenarios, request); }};
}

Command initCommand() {
  static InitRequest request;
  return {"init",
          "Print a scenario to start from",
          inputsOf({{"[KIND]", joinText(kindNames(), "|"),
                     "A sport, such as golf, tennis, table_tennis, baseball, soccer or robot, or a kind",
                     storeIn(request.kind)}},
                   request),
          {"carom init basketball > shot.json", "carom init minigolf | carom run -", "carom init --list",
           "carom init --example windmill -o levels/hole.json"},
          [] {
            writeStart(request, console());
            return kDone;
          }};
}

using Status = Verdict::Status;

void printVerdict(const Verdict& verdict, const GoldenRequest& request) {
  if (verdict.status == Status::Error) return printError(verdict.summary);
  console().endBar();
  if (verdict.status == Status::Passed && console().quiet()) return;
  printText(fmt::format("{} {}: {}\n{}", statusWord(verdict.status), verdict.path, verdict.summary,
                        verdict.details),
            isStdout(request.junit) || isStdout(request.report));
}

int golden(const GoldenRequest& request) {
  const std::vector<Verdict> verdicts =
      judgeGolden(request, console(), [&request](const Verdict& verdict) { printVerdict(verdict, request); });
  const auto any = [&verdicts](Status status) {
    return std::ranges::count(verdicts, status, &Verdict::status) > 0;
  };
  if (verdicts.size() > 1) console().note(countVerdicts(verdicts));
  return any(Status::Error) ? kRefused : any(Status::Failed) || any(Status::FailedOrphan) ? kDiffered : kDone;
}

Command goldenCommand() {
  static GoldenRequest request;
  const Take takeVerb = [](const std::string& word) {
    if (word != "record" && word != "verify") refuseFlag("golden", word, "record or verify");
    request.record = word == "record";
  };
  const Flags arguments{{"VERB", "record|verify", "What to do", takeVerb},
                        {"PATH...", "", "Scenarios, or folders to search for them", appendTo(request.paths)}};
  return {"golden",
          "Record scenarios' results beside them, or verify that they have not changed",
          inputsOf(arguments, request, console().quietFlag("Print only what is wrong")),
          {"carom golden record shot.json", "carom golden verify scenarios --strict --report golden.md",
           "carom golden verify shot.json --atol 1e-3", "carom golden record scenarios --update"},
          [] { return golden(request); }};
}

Command diffCommand() {
  static DiffRequest request;
  const Flags arguments{
      {"A", "", "A CSV, JSON, JSON Lines or .npy table or a golden file, or - for stdin", storeIn(request.a)},
      {"B", "", "Another, in any of those formats", storeIn(request.b)}};
  return {
      "diff",
      "Compare two tables, or two golden files; exit 1 if they differ",
      inputsOf(arguments, request, console().quietFlag("Print nothing if they match")),
      {"carom diff before.csv after.jsonl", "carom diff old.golden new.golden --report changes.md",
       "carom diff frames.csv log.csv --map t=time --map x=posX --map y=posY --up y --align t --atol 1e-3"},
      [] {
        const DiffResult result = diffFiles(request);
        if (!result.same || !console().quiet())
          printText(result.report, isStdout(request.report) || isStdout(request.pairs.path));
        return result.same ? kDone : kDiffered;
      }};
}

Command tableCommand() {
  static TableRequest request;
  return {"table",
          "Write any table that carom reads as a clean one",
          inputsOf(
              {{"FILE", "", "A CSV, JSON, JSON Lines or .npy table, or - for stdin", storeIn(request.input)}},
              request),
          {"carom table export.csv", "carom table outcomes.jsonl -o outcomes.csv"},
          [] {
            console().willWriteRows(request.output.path, request.style);
            rewriteTable(request, console());
            return kDone;
          }};
}

Command solveCommand() {
  static SolveRequest request{.output = {"-"}};
  return {"solve",
          "Find the values that make the shot",
          inputsOf({scenarioArgument(request.batch)}, request),
          {"carom solve shot.json --for shot.speed=6:9",
           "carom solve shot.json --best --for shot.speed=6:9 --for shot.elevation_deg=35:65",
           "carom solve shot.json --best --for shot.speed=4:12 --sweep shot.position.0=2:7:0.5 --smooth -o "
           "table.csv",
           "carom solve shot.json --minimize speed --where 'rate>=0.6' --for shot.speed=6:9 --for "
           "shot.elevation_deg=35:65"},
          [] { return solveBatch(request, console()).answers > 0 ? kDone : kDiffered; }};
}

Command fitCommand() {
  static FitRequest request;
  return {"fit",
          "Find the values that match measurements",
          inputsOf({scenarioArgument(request.batch)}, request),
          {"carom fit ball.json --data track.csv --for ball.drag --for shot.position --for shot.velocity",
           "carom fit ball.json --data tracks.csv --by flight --for ball.drag --each shot.position --each "
           "shot.velocity --save fitted.json",
           "carom fit filmed.json --data deeplabcut.csv --rate 120 --object ball --for shot.velocity",
           "carom fit ball.json --data shots.csv --match x=Distance --for ball.drag"},
          [] {
            if (!request.output.wanted() && !isStdout(request.save) && !isStdout(request.residuals.path))
              request.output = {"-"};
            const std::string failure = fitScenario(request, console());
            return statusAfter(failure.empty() ? "" : "the fit failed: " + failure);
          }};
}

Command sensitivityCommand() {
  static SensitivityRequest request{.output = {"-"}};
  return {"sensitivity",
          "Say which error costs the most made runs",
          inputsOf({scenarioArgument(request.batch)}, request),
          {"carom sensitivity shot.json --samples 20000",
           "carom sensitivity shot.json --noise shot.position.0=normal:0.1,unseen --sweep "
           "shot.elevation_deg=45,55"},
          [] {
            rankNoises(request, console());
            return kDone;
          }};
}

Command schemaCommand() {
  static bool markdown = false;
  static std::string kind;
  return {"schema",
          "Print the JSON Schema of scenarios, or list one kind's keys",
          {{"[KIND]", joinText(kindNames(), "|"), "Whose keys to list, with their defaults", storeIn(kind)},
           switchFlag("--markdown", "Print the same as a reference page", markdown),
           console().quietFlag()},
          {"carom schema > carom.schema.json", "carom schema basketball", "carom schema --markdown | less"},
          [] {
            if (!kind.empty())
              return printText(keysOfKind(requireKind(fromFlag("schema", textValue(kind))), markdown));
            return printText(markdown ? referencePage() : formatJson(scenarioSchema()));
          }};
}

Command mergeCommand() {
  static std::vector<std::string> parts;
  static std::string output = "-";
  return {
      "merge",
      "Join the shards of a table into what one run would have written",
      {{"PART...", "", "Every shard of one table, in any order", appendTo(parts)},
       fileFlag("-o,--output", "The whole table, in the parts' format (default: stdout)", output),
       console().quietFlag()},
      {"carom run shot.json --samples 1000000 --shard 1/2 -o part-1.csv",
       "carom run shot.json --samples 1000000 --shard 2/2 -o part-2.csv",
       "carom merge part-*.csv -o outcomes.csv"},
      [] {
        console().willWriteRows(output, {});
        const std::uint64_t rows = mergeParts(parts, output);
        console().note(fmt::format("merged {} into {}", counted(parts.size(), "part"), counted(rows, "row")));
        return kDone;
      }};
}

Command exportCommand() {
  static ExportRequest request;
  return {
      "export",
      "Write the scene as JSON or OBJ, or one run as an animated glTF",
      inputsOf({scenarioArgument(request.batch)}, request),
      {"carom export shot.json -o court.obj", "carom export shot.json --samples 1000 --runs 17 -o replay.glb",
       "carom export level.json | jq '.fixed[].name'"},
      [] {
        exportScene(request, console());
        return kDone;
      }};
}

Command dbCommand() {
  static DbRequest request;
  const Flags arguments{
      {"FILE", "", "The database, made on first use", storeIn(request.file)},
      {"VERB", joinText(verbNames(), "|"), "What to do", storeIn(request.verb)},
      {"[NAME]", "", "add-player, add-course: the new name. query: the SQL", appendTo(request.words)},
      {"[SCENARIO]", "", "add-course: a JSON file, or - for stdin", appendTo(request.words)}};
  return {"db",
          "Keep players, courses and high scores in an SQLite file",
          inputsOf(arguments, request),
          {"carom db club.db add-player Ada", "carom db club.db add-course jumper shot.json",
           "carom run --db club.db --course jumper --player Ada --set shot.elevation_deg=55",
           "carom db club.db scores --course jumper --top 10",
           "carom db club.db query 'SELECT count(*) FROM scores'", "carom db club.db verify"},
          [] { return statusAfter(runVerb(request, console())); }};
}

}  // namespace

Program describeProgram() {
  // The parser carries out these two itself.
  const Command plot{"plot", "Draw a picture, as carom-plot does", {}, {"carom plot --help"}};
  const Command help{
      "help", "Describe a command and its flags", {{"[COMMAND]", "", "Which one"}}, {"carom help run"}};
  const auto printMan = [] { return printText(manPage(describeProgram())); };
  const auto printCompletion = [] { return printText(completionScript(describeProgram())); };
  const Command man{"man", "Print the man page", {}, {"carom man | man -l -"}, printMan};
  const Command completion{"completion",
                           "Print the script that lets bash complete commands and flags",
                           {},
                           {"source <(carom completion)"},
                           printCompletion};
  return {"Headless, deterministic simulator of shots and drives.",
          "carom " CAROM_VERSION,
          {"carom init basketball > shot.json", "carom run shot.json",
           "carom run shot.json --noise shot.speed=0.08 --samples 10000 --summary -", "carom help run"},
          {runCommand(), checkCommand(), initCommand(), goldenCommand(), diffCommand(), tableCommand(),
           solveCommand(), fitCommand(), sensitivityCommand(), schemaCommand(), mergeCommand(),
           exportCommand(), plot, dbCommand(), help, man, completion}};
}

}  // namespace carom
