#include "commands/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"
#include "base/text/units.hpp"
#include "batch/controller/command_controller.hpp"
#include "batch/scenario/values.hpp"

namespace carom {
namespace {

// Cuts at the commas that stand outside brackets and quotes, so that a value may be a vector or an object.
std::vector<std::string_view> splitValues(std::string_view text) {
  std::vector<std::string_view> values;
  std::size_t start = 0;
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    quoted ^= c == '"';
    if (quoted) {
      i += c == '\\';
    } else if (c == ',' && depth == 0) {
      values.push_back(text.substr(start, i - start));
      start = i + 1;
    } else {
      depth += (c == '[' || c == '{') - (c == ']' || c == '}');
    }
  }
  values.push_back(text.substr(start));
  return values;
}

Change setChange(const std::string& word) {
  const auto [path, text] = splitFlag("--set", word, '=', "PATH=VALUE");
  return {path, valueFlag("--set", text)};
}

Change sweepChange(const std::string& word) {
  static constexpr std::string_view kForm = "PATH=FROM:TO:STEP or PATH=A,B,C";
  const auto [path, text] = splitFlag("--sweep", word, '=', kForm);
  const std::vector<std::string_view> parts = splitText(text, ':');
  if (parts.size() > 1 && (parseNumber(trimmed(parts[0])) || isMeasure(parts[0]))) {
    if (parts.size() != 3) refuseFlag("--sweep", word, kForm);
    Value range = objectValue();
    addMember(range, "from", valueFlag("--sweep", parts[0]));
    addMember(range, "to", valueFlag("--sweep", parts[1]));
    addMember(range, "step", valueFlag("--sweep", parts[2]));
    return {"sweep." + path, fromFlag("--sweep", range)};
  }
  Value list = listValue();
  for (const std::string_view value : splitValues(text)) {
    if (trimmed(value).empty()) refuseFlag("--sweep", word, kForm);
    list.items.push_back(valueFlag("--sweep", value));
  }
  return {"sweep." + path, fromFlag("--sweep", list)};
}

// The decimal is shifted as text, so that 0.7% is the very number that 0.007 is.
std::optional<double> parsePercent(std::string_view text) {
  if (text.find_first_of("eE") == std::string_view::npos) return parseNumber(std::string(text) + "e-2");
  const std::optional<double> number = parseNumber(text);
  return number ? std::optional(*number / 100) : std::nullopt;
}

Change noiseChange(const std::string& word) {
  static constexpr std::string_view kForm =
      "PATH=SD, PATH=normal:SD or PATH=uniform:HALF_WIDTH, such as 0.1 or 2%, and then perhaps ,clamp or "
      ",unseen";
  const auto [path, text] = splitFlag("--noise", word, '=', kForm);
  const std::vector<std::string_view> options = splitText(text, ',');
  const std::vector<std::string_view> parts = splitText(options.front(), ':');
  const std::string form = parts.size() == 1 ? "normal" : lowered(trimmed(parts.front()));
  const std::string_view amount = trimmed(parts.back());
  const bool relative = amount.ends_with('%');
  const std::optional<double> width =
      relative ? parsePercent(trimmed(amount.substr(0, amount.size() - 1))) : parseNumber(amount);
  if (parts.size() > 2 || !(width || isMeasure(amount)) || (form != "normal" && form != "uniform"))
    refuseFlag("--noise", word, kForm);
  Value entry = objectValue();
  addMember(entry, form, width ? numberValue(*width) : textValue(amount));
  if (relative) addMember(entry, "relative", flagValue(true));
  for (const std::string_view given : std::span(options).subspan(1)) {
    const std::string option = lowered(trimmed(given));
    if (option != "clamp" && option != "unseen") refuseFlag("--noise", word, kForm);
    setMember(entry, option, flagValue(true));
  }
  return {"noise." + path, fromFlag("--noise", entry)};
}

Change correlationChange(const std::string& word) {
  static constexpr std::string_view kForm = "PATH,PATH=NUMBER, such as shot.speed,shot.elevation_deg=0.6";
  const auto [pair, text] = splitFlag("--correlate", word, '=', kForm);
  const std::vector<std::string_view> paths = splitText(pair, ',');
  const std::optional<double> number = parseNumber(trimmed(text));
  if (paths.size() != 2 || !number) refuseFlag("--correlate", word, kForm);
  const Value entry =
      listValue({textValue(trimmed(paths[0])), textValue(trimmed(paths[1])), numberValue(*number)});
  return {std::string(Change::kAnotherCorrelation), fromFlag("--correlate", entry)};
}

Change textChange(std::string_view flag, std::string_view path, std::string_view text) {
  return {std::string(path), fromFlag(flag, textValue(text))};
}

Change wholeChange(const std::string& key, std::uint64_t min, std::uint64_t max, const std::string& word) {
  return {key, fromFlag("--" + key, wholeValue(wholeFlag("--" + key, word, min, max)))};
}

Change letChange(const std::string& word) {
  const auto [name, text] = splitFlag("--let", word, '=', "NAME=FORMULA");
  return {"let." + name, fromFlag("--let", text == "null" ? Value() : textValue(text))};
}

Change mapChange(const std::string& word) {
  const auto [path, column] = splitFlag("--map", word, '=', "PATH=COLUMN");
  return textChange("--map", "map." + path, column);
}

Flags shapingFlags(BatchRequest& batch) {
  const auto adding = [&batch](auto changeOf) -> Take {
    return [&batch, changeOf](const std::string& word) { batch.changes.push_back(changeOf(word)); };
  };
  const Flags flags{
      {"--set", "PATH=VALUE", "Override one value with JSON or a bare word; null restores the default",
       adding(setChange)},
      {"--let", "NAME=FORMULA", "A variable, a formula for a path, or a new column; null removes it",
       adding(letChange)},
      {"--sweep", "PATH=FROM:TO:STEP",
       "Run each value of a range, ends included, or of a list: PATH=A,B,C. * in a path is every index",
       adding(sweepChange)},
      {"--noise", "PATH=SD",
       "Add normal error, or else uniform:HALF_WIDTH. 2% is relative; ,clamp and ,unseen may follow",
       adding(noiseChange)},
      {"--correlate", "PATH,PATH=R", "Correlate the normal noises of two paths, from -1 to 1",
       adding(correlationChange)},
      {"--noise-from", "FILE", "Draw each sample's errors as one row of a table whose columns are paths",
       adding(std::bind_front(textChange, "--noise-from", "noise_from"))},
      {"--table", "FILE",
       "One run for each row of a CSV, JSON, JSON Lines or .npy table whose columns are paths",
       adding(std::bind_front(textChange, "--table", "table"))},
      {"--map", "PATH=COLUMN", "Feed a path from a table column of any name; -COLUMN flips its sign",
       adding(mapChange)},
      {"--keep", "COLUMN,...",
       "Table columns to copy to the outcomes, and not read as paths; '*' is all that feed none",
       [&batch](const std::string& word) {
         for (const std::string& name : namesFlag("--keep", word))
           batch.changes.push_back(textChange("--keep", Change::kAnotherKept, name));
       }},
      {"--keep-going", "", "Make a row that cannot be read or simulated an invalid run, and go on",
       [&batch](const std::string&) {
         batch.changes.push_back({"keep_going", fromFlag("--keep-going", flagValue(true))});
       }},
      {"--samples", "N", "Runs of each combination of table row and swept values",
       adding(std::bind_front(wholeChange, "samples", 1, kMaxRuns))},
      {"--seed", "N", "The seed of all noise", adding(std::bind_front(wholeChange, "seed", 0, UINT64_MAX))},
      {"--runs", "17,40-45", "Only these runs of the batch, with their own numbers and results",
       [&batch](const std::string& word) {
         if (word.empty()) refuseFlag("--runs", word, "run numbers and ranges, like 17,40-45");
         batch.runs += (batch.runs.empty() ? "" : ",") + word;
       }}};
  return recordedIn(batch.given, grouped("The batch", flags));
}

}  // namespace

Flags recordedIn(std::vector<GivenFlag>& given, Flags flags) {
  for (Flag& flag : flags) {
    flag.take = [&given, name = flag.longName(), take = flag.take](const std::string& word) {
      take(word);
      given.push_back({name, word});
    };
  }
  return flags;
}

void shapeBatch(BatchRequest& batch, const GivenFlag& given) {
  const Flags flags = shapingFlags(batch);
  const auto flag = std::ranges::find(flags, given.name, &Flag::names);
  if (flag == flags.end()) throw InputError(excerpt(given.name) + " is not a flag that shapes a batch");
  flag->take(given.value);
}

Flags flagsOf(BatchRequest& batch) { return shapingFlags(batch) + flagsOf(batch.machine); }

Flags flagsOf(Machine& machine) {
  return grouped("The machine",
                 {countFlag("--threads", "How many threads to use (default: one for each core)",
                            machine.threads, 1, kMaxThreads),
                  {"--simd", "auto|off", "Whether to use the CPU's vector unit; the results are the same",
                   [&machine](const std::string& word) {
                     machine.simd = equalIgnoringCase(word, "auto");
                     if (!machine.simd && !equalIgnoringCase(word, "off"))
                       refuseFlag("--simd", word, "auto or off");
                   }}});
}

Flag unitFlag(std::vector<UnitChoice>& choices) {
  return {"--unit", "COLUMN=UNIT,...", "Write a column and its statistics in another unit, such as carry=yd",
          [&choices](const std::string& word) {
            static constexpr std::string_view kForm = "COLUMN=UNIT, such as carry=yd";
            for (const std::string& pair : namesFlag("--unit", word)) {
              const auto [column, unit] = splitFlag("--unit", pair, '=', kForm);
              if (unit.empty()) refuseFlag("--unit", pair, kForm);
              choices.push_back({column, unit});
            }
          }};
}

Flags controllerFlags(Machine& machine) {
  const auto command = std::make_shared<ControllerCommand>();
  return grouped(
      "A controller",
      {{"--controller", "'COMMAND'",
        "A program that drives the kart: it reads a line of JSON each tick, and answers with one",
        [command, &machine](const std::string& word) {
          if (trimmed(word).empty()) refuseFlag("--controller", word, "a command, like 'python3 drive.py'");
          command->text = word;
          machine.controller = [command] { return startController(*command); };
        }},
       {"--controller-timeout", "SECONDS", "How long to wait for each of its answers (default: 10)",
        [command](const std::string& word) {
          command->timeout = parseNumber(trimmed(word)).value_or(0);
          if (command->timeout <= 0 || command->timeout > kLongestRun)
            refuseFlag("--controller-timeout", word, "seconds, above 0 and at most 1000000");
        }}});
}

void checkController(const Plan& plan, const Machine& machine) {
  if (!machine.controller) return;
  if (!plan.kind().takesController) {
    throw InputError(fmt::format("{}: --controller drives a kart, but this scenario's kind is {}",
                                 plan.scenario.label, plan.kind().name));
  }
  const auto refuseIfPlay = [&plan](const std::string& path) {
    if (!plan.isPlay(path)) return;
    throw InputError(fmt::format("{}: {}: has no effect, because --controller drives, so it cannot be varied",
                                 plan.scenario.label, path));
  };
  for (const Noise& noise : plan.noise) refuseIfPlay(noise.path);
  for (const Axis& axis : plan.axes) {
    for (const Variable& variable : axis.variables) refuseIfPlay(variable.path);
  }
}

Plan planOf(const BatchRequest& batch, Listener& listener, std::span<const Change> free) {
  Plan plan(loadScenario(batch.scenario, batch.changes, batch.files), free);
  checkController(plan, batch.machine);
  tellNotes(plan, listener);
  return plan;
}

void tellNotes(const Plan& plan, Listener& listener) {
  for (const std::string& note : plan.noiseNotes) listener.note(note);
  for (const std::string& note : plan.notes) listener.note(note);
  for (const std::string& warning : plan.warnings) listener.warn(warning);
}

}  // namespace carom
