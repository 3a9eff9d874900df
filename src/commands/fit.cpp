// carom fit: from a scenario and measurements to the values that match them.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>
#include <optional>

#include "base/text/json.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/units.hpp"
#include "batch/plan/table_columns.hpp"
#include "batch/scenario/values.hpp"
#include "commands/commands.hpp"
#include "search/fit/counts.hpp"

namespace carom {
namespace {

void addWanted(FitRequest& request, const std::string& flag, const std::string& word) {
  static constexpr std::string_view kForm = "PATH or PATH=LOW:HIGH, such as ball.drag=0.2:0.8";
  const bool each = flag == "--each";
  if (word.find('=') == std::string::npos) {
    for (const std::string& path : namesFlag(flag, word)) request.wanted.push_back({path, each});
    return;
  }
  const auto [path, text] = splitFlag(flag, word, '=', kForm);
  const std::vector<std::string_view> ends = splitText(text, ':');
  if (ends.size() != 2) refuseFlag(flag, word, kForm);
  const auto bound = [&flag](std::string_view end) {
    return trimmed(end).empty() ? Value() : valueFlag(flag, trimmed(end));
  };
  request.wanted.push_back({path, each, bound(ends[0]), bound(ends[1])});
  shareUnit({&request.wanted.back().low, &request.wanted.back().high}, path);
}

fit::Match matchOf(const std::string& word) {
  static constexpr std::string_view kForm = "OUTCOME=COLUMN, or OUTCOME=COLUMN:SD with SD above 0";
  const auto [outcome, text] = splitFlag("--match", word, '=', kForm);
  const std::size_t colon = text.rfind(':');
  if (text.empty()) refuseFlag("--match", word, kForm);
  const std::string tail(trimmed(std::string_view(text).substr(colon + 1)));
  const bool weighed = colon != std::string::npos && (parseNumber(tail) || isMeasure(tail));
  return weighed ? fit::Match{outcome, text.substr(0, colon), tail} : fit::Match{outcome, text};
}

bool countsMakes(const FitRequest& request) {
  return std::ranges::count(request.matches, "made", &fit::Match::outcome) > 0;
}

void checkFitRequest(const FitRequest& request) {
  if (request.data.empty()) throw InputError("fit needs --data FILE, the table of measurements");
  if (request.wanted.empty())
    throw InputError("fit needs --for PATH or --each PATH, such as --for ball.drag");
  if (request.data == "-" && request.batch.scenario == "-")
    throw InputError("the scenario and --data cannot both be stdin");
  if (!request.tries.empty() && !countsMakes(request)) throw InputError("--tries needs --match made=COLUMN");
  if (countsMakes(request) &&
      (request.matches.size() > 1 || !request.matches[0].deviation.empty() || request.search.robust))
    throw InputError(
        "--match made is fitted by likelihood, so it takes no other --match, no SD and no --robust");
  if (countsMakes(request) && !request.save.empty() && !request.by.empty() &&
      std::ranges::any_of(request.wanted, &fit::Wanted::each))
    throw InputError(
        "--save takes one value of each path, so with --match made it cannot be given with --each");
  if (!countsMakes(request) && std::ranges::count(request.batch.given, "--noise", &GivenFlag::name) > 0)
    throw InputError("--noise needs --match made, since any other fit runs without noise");
  const fit::TrackFormat& track = request.track;
  if (!request.matches.empty() && (track.up.value_or(UpAxis::Z) != UpAxis::Z || !track.body.empty() ||
                                   !track.object.empty() || track.rate > 0))
    throw InputError("--up, --rate, --object and --body are for tracks, and cannot be given with --match");
}

// No sweep, no table but the data, and no noise unless makes are counted.
Scenario withoutBatch(Scenario scenario, bool noisy) {
  static constexpr std::array<std::string_view, 10> kAll{
      "carom", "kind", "name", "seed", "map", "keep", "let", "noise", "noise_from", "correlation"};
  const auto staying = std::span(kAll).first(noisy ? 10 : 7);
  for (const std::string_view key : generalKeys()) {
    if (std::ranges::count(staying, key) == 0) setMember(scenario.document, key, Value());
  }
  return scenario;
}

// --map and --keep speak of the data, and not of the scenario's own table.
Scenario withoutDataFlags(const BatchRequest& batch) {
  std::vector<Change> changes = batch.changes;
  std::erase_if(changes, [](const Change& change) {
    return change.path.starts_with("map.") || change.path == Change::kAnotherKept;
  });
  return loadScenario(batch.scenario, changes, batch.files);
}

fit::Measurements tracksOf(const FitRequest& request, Scenario& scenario,
                           const std::vector<fit::Unknown>& unknowns) {
  fit::TrackFormat format = request.track;
  for (const Change& change : request.batch.changes) {
    if (change.path.starts_with("map.")) format.columns[change.path.substr(4)] = change.value.text;
  }
  for (const char* key : {"map", "keep"}) setMember(scenario.document, key, Value());
  format.prefersPixels = std::ranges::any_of(
      unknowns, [](const fit::Unknown& unknown) { return isWithin(unknown.path, "camera"); });
  format.hasCamera = format.prefersPixels || readSetup(scenario, scenario.overrides)->camera.present;
  fit::Measurements data = fit::readTracks(scenario.files->load(request.data), request.by, format);
  if (data.form == fit::Measurements::Form::Pixels && !format.hasCamera)
    throw InputError(
        fmt::format("{}: the track is of pixels, but {} has no camera", data.source, scenario.label));
  return data;
}

// The data becomes the scenario's table.
fit::Measurements shotsOf(const FitRequest& request, Scenario& scenario) {
  std::vector<std::string> kept;
  fit::Measurements data = fit::readShots(*scenario.files->load(request.data), request.by, request.matches,
                                          request.tries, scenario, kept);
  kept.emplace_back("*");
  Value keep = listValue(keptNames(scenario));
  for (const std::string& name : kept) keep.items.push_back(fromFlag("--match", textValue(name)));
  setMember(scenario.document, "keep", keep);
  setMember(scenario.document, "table", fromFlag("--data", textValue(request.data)));
  return data;
}

// A problem with its answer.
struct Attempt {
  std::unique_ptr<fit::Problem> problem;
  fit::Answer answer;

  bool timesOut() const {
    const auto isTimeout = [this](int result) {
      return result != Outcome::kInvalid && problem->plan.kind().results[result] == "timeout";
    };
    return std::ranges::any_of(answer.groups, [&](const fit::GroupAnswer& group) {
      return std::ranges::any_of(group.simulated.results, isTimeout) ||
             std::ranges::any_of(group.brinks, [&](const auto& brink) { return isTimeout(brink.second); });
    });
  }

  // By more shots with an outcome, or else by a cost that is clearly lower.
  bool beats(const Attempt& other) const {
    std::ptrdiff_t morePoints = 0;
    double gain = -1e-9;
    for (std::size_t g = 0; g < answer.groups.size(); ++g) {
      morePoints += static_cast<std::ptrdiff_t>(answer.groups[g].points - other.answer.groups[g].points);
      gain += 0.99 * other.answer.groups[g].estimate.cost - answer.groups[g].estimate.cost;
    }
    return morePoints > 0 || (morePoints == 0 && gain > 0);
  }
};

// A run that sim.max_time ends may be a shot cut short, or the state at a set time. The data tells which.
void allowMoreTime(Attempt& attempt, Scenario scenario, const FitRequest& request,
                   const fit::Progress& progress, Listener& listener) {
  constexpr double kAmpleTime = 60;  // s
  const double limit = readSetup(scenario, scenario.overrides)->model->sim().maxTime;
  const double longer = std::clamp(2 * limit, kAmpleTime, kLongestRun);
  scenario.overrides.set("sim.max_time", fromFlag("--match", numberValue(longer)));
  Attempt other{std::make_unique<fit::Problem>(std::move(scenario), attempt.problem->unknowns,
                                               attempt.problem->data, request.batch.machine, progress)};
  other.answer = fit::findAnswer(*other.problem, request.search);
  if (!other.beats(attempt)) return;
  attempt = std::move(other);
  listener.note(fmt::format("a sim.max_time of {} s cuts shots short, so the fit gave them {} s",
                            formatNumber(limit), formatNumber(longer)));
}

}  // namespace

Flags flagsOf(FitRequest& request) {
  const Flags own{
      fileFlag("--data", "The measurements: tracks, or with --match a row for each shot", request.data),
      {"--for", "PATH[=LOW:HIGH]", "A value to fit, shared by all the data; a vector stands for its parts",
       [&request](const std::string& word) { addWanted(request, "--for", word); }},
      {"--each", "PATH[=LOW:HIGH]", "A value to fit for each group of --by",
       [&request](const std::string& word) { addWanted(request, "--each", word); }},
      {"--by", "COLUMN", "The column that tells the groups apart, such as the flights", storeIn(request.by)},
      {"--match", "OUTCOME=COLUMN[:SD]",
       "Compare an outcome with a column, which SD weighs; each row is then a shot",
       [&request](const std::string& word) { request.matches.push_back(matchOf(word)); }},
      {"--tries", "COLUMN", "With --match made, the tries of which each row counts the makes",
       storeIn(request.tries)},
      upFlag("The axis that is up in the tracks (default: the export's own, or z); y-left is left-handed",
             request.track.up),
      {"--rate", "HZ", "The frames a second, for tracks with frame numbers in place of times",
       [&request](const std::string& word) {
         request.track.rate = requireNumber(valueFlag("--rate", word), "the frame rate", {"Hz", 1e-3, 1e9});
       }},
      {"--object", "NAME", "The marker or object to follow in the data (default: the only one, or the ball)",
       storeIn(request.track.object)},
      {"--body", "NAME", "The scenario's body that was tracked (default: the first in the frames)",
       storeIn(request.track.body)},
      switchFlag("--robust", "Leave out wild points, and say which they were", request.search.robust),
      countFlag("--iterations", "The most steps of one descent (default: 200)", request.search.iterations, 1,
                1'000'000),
      fileFlag("-o,--output", "The fitted values, a row for each group (default: stdout)",
               request.output.path),
      fileFlag("--save", "The scenario with the fitted values; the spread of --each becomes its noise",
               request.save),
      fileFlag("--residuals", "Each point as measured and as simulated, and their difference",
               request.residuals.path),
  };
  Flags shaping = flagsOf(request.batch);
  std::erase_if(shaping, [](const Flag& flag) {
    return flag.names != "--set" && flag.names != "--let" && flag.names != "--noise" &&
           flag.names != "--map" && flag.names != "--keep" && flag.names != "--seed";
  });
  for (Flag& flag : shaping) {
    if (flag.names == "--map")
      flag.help =
          "The column of a track's t, frame, x, y, z, px or py, or with --match of a path; -COLUMN flips its "
          "sign";
  }
  return own + styleFlags(request.style) + shaping + flagsOf(request.batch.machine);
}

std::string fitScenario(const FitRequest& request, Listener& listener) {
  checkFitRequest(request);
  Scenario scenario = withoutBatch(
      loadScenario(request.batch.scenario, request.batch.changes, request.batch.files), countsMakes(request));
  std::vector<fit::Unknown> unknowns = fit::findUnknowns(scenario, request.wanted, countsMakes(request));
  fit::makeRoomFor(unknowns, scenario);
  const fit::Measurements data =
      request.matches.empty() ? tracksOf(request, scenario, unknowns) : shotsOf(request, scenario);
  fit::markUnmeasured(unknowns, data);
  const fit::Progress progress = [&listener](auto runs, auto expected) { listener.progress(runs, expected); };
  Attempt attempt{std::make_unique<fit::Problem>(scenario, unknowns, data, request.batch.machine, progress)};
  tellNotes(attempt.problem->plan, listener);
  for (const std::string& note : data.notes) listener.note(note);

  Outputs outputs;
  outputs.protect("--data", request.data);
  outputs.protect(attempt.problem->plan);
  TableSink* values = outputs.table("-o", request.output, request.style);
  TableSink* residuals = outputs.table("--residuals", request.residuals, request.style);

  attempt.answer = (data.areCounts ? fit::fitCounts : fit::findAnswer)(*attempt.problem, request.search);
  if (attempt.timesOut()) allowMoreTime(attempt, scenario, request, progress, listener);
  const fit::Problem& problem = *attempt.problem;
  const fit::Answer& answer = attempt.answer;
  std::string failure = (data.areCounts ? fit::failureOfCounts : fit::failureOf)(problem, answer);
  if (!failure.empty() && !data.isTrack()) fit::requireValidShot(*attempt.problem, answer);
  if (failure.empty() && !request.save.empty()) failure = fit::unknownSpread(problem, answer);
  std::vector<std::string> notes;
  if (failure.empty() && !request.save.empty())
    outputs.file("--save", request.save)
        .write(formatJson(fit::calibratedScenario(withoutDataFlags(request.batch), problem, answer, notes)));
  if (values) fit::writeValues(problem, answer, *values);
  if (residuals) fit::writeResiduals(problem, answer, *residuals);
  outputs.protect(problem.plan);  // --save has read the scenario's own table
  outputs.commit();
  for (const std::string& note : notes) listener.note(note);
  for (const std::string& warning : fit::warningsOnAnswer(problem, answer)) listener.warn(warning);
  for (const std::string& note :
       (data.areCounts ? fit::remarksOnCounts : fit::remarksOnAnswer)(problem, answer))
    listener.note(note);
  return failure;
}

}  // namespace carom
