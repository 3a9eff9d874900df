#include "batch_flags.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "console.hpp"
#include "flags.hpp"
#include "scenario/values.hpp"
#include "tables/output_file.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace carom {
namespace {

using Source = std::shared_ptr<const std::string>;

Source sourceOf(std::string_view flag) { return std::make_shared<const std::string>(flag); }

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
  return {path, jsonOrText(text, sourceOf("--set"))};
}

Change sweepChange(const std::string& word) {
  static constexpr std::string_view kForm = "PATH=FROM:TO:STEP or PATH=A,B,C";
  const auto [path, text] = splitFlag("--sweep", word, '=', kForm);
  const Source source = sourceOf("--sweep");
  const std::vector<std::string_view> parts = splitText(text, ':');
  if (parts.size() > 1 && parseNumber(trimmed(parts[0]))) {
    if (parts.size() != 3) refuseFlag("--sweep", word, kForm);
    Value range = objectValue();
    addMember(range, "from", jsonOrText(parts[0], source));
    addMember(range, "to", jsonOrText(parts[1], source));
    addMember(range, "step", jsonOrText(parts[2], source));
    return {"sweep." + path, placed(range, source, 0)};
  }
  Value list = listValue();
  for (const std::string_view value : splitValues(text)) {
    if (trimmed(value).empty()) refuseFlag("--sweep", word, kForm);
    list.items.push_back(jsonOrText(value, source));
  }
  return {"sweep." + path, placed(list, source, 0)};
}

// The decimal is shifted as text, so that 0.7% is the very number that 0.007 is.
std::optional<double> parsePercent(std::string_view text) {
  if (text.find_first_of("eE") == std::string_view::npos) return parseNumber(std::string(text) + "e-2");
  const std::optional<double> number = parseNumber(text);
  return number ? std::optional(*number / 100) : std::nullopt;
}

Change noiseChange(const std::string& word) {
  static constexpr std::string_view kForm =
      "PATH=normal:SD or PATH=uniform:HALF_WIDTH, such as normal:0.1 or normal:2%";
  const auto [path, text] = splitFlag("--noise", word, '=', kForm);
  const std::vector<std::string_view> parts = splitText(text, ':');
  const std::string form = lowered(trimmed(parts.front()));
  const std::string_view amount = trimmed(parts.back());
  const bool relative = amount.ends_with('%');
  const std::optional<double> width =
      relative ? parsePercent(trimmed(amount.substr(0, amount.size() - 1))) : parseNumber(amount);
  if (parts.size() != 2 || !width || (form != "normal" && form != "uniform"))
    refuseFlag("--noise", word, kForm);
  Value entry = objectValue();
  addMember(entry, form, numberValue(*width));
  if (relative) addMember(entry, "relative", flagValue(true));
  return {"noise." + path, placed(entry, sourceOf("--noise"), 0)};
}

Change textChange(std::string_view flag, std::string_view path, std::string_view text) {
  return {std::string(path), placed(textValue(text), sourceOf(flag), 0)};
}

Change wholeChange(const std::string& key, const std::string& word, std::uint64_t min, std::uint64_t max) {
  return {key, placed(wholeValue(wholeFlag("--" + key, word, min, max)), sourceOf("--" + key), 0)};
}

std::vector<Flag> changeFlags(std::vector<Change>& changes) {
  const auto adding = [&changes](auto make) -> Take {
    return [&changes, make](const std::string& word) { changes.push_back(make(word)); };
  };
  return {
      {"--set", "PATH=VALUE", "Override one value with JSON or a bare word; null restores the default",
       adding(setChange)},
      {"--sweep", "PATH=FROM:TO:STEP", "Run each value of a range, ends included, or of a list: PATH=A,B,C",
       adding(sweepChange)},
      {"--noise", "PATH=normal:SD", "Add random error to a value; also uniform:HALF_WIDTH. 2% is relative",
       adding(noiseChange)},
      {"--table", "FILE", "One run for each row of a CSV, JSON or JSON Lines table whose columns are paths",
       adding([](const std::string& word) { return textChange("--table", "table", word); })},
      {"--keep", "COLUMN,...", "Table columns to copy to the outcomes, and not read as paths",
       [&changes](const std::string& word) {
         for (const std::string& name : namesFlag("--keep", word)) {
           changes.push_back(textChange("--keep", Change::kAnotherKept, name));
         }
       }},
      {"--samples", "N", "Runs of each combination of table row and swept values",
       adding([](const std::string& word) { return wholeChange("samples", word, 1, kMaxRuns); })},
      {"--seed", "N", "The seed of all noise",
       adding([](const std::string& word) { return wholeChange("seed", word, 0, UINT64_MAX); })},
  };
}

}  // namespace

void addMachineFlags(Command& command, Machine& machine) {
  command.flags.push_back({"--threads", "N", "How many threads to use (default: one for each core)",
                           [&machine](const std::string& word) {
                             machine.threads = wholeFlag("--threads", word, 1, kMaxThreads);
                           }});
  command.flags.push_back({"--simd", "auto|off",
                           "Whether to use the CPU's vector unit; the results are the same",
                           [&machine](const std::string& word) {
                             machine.simd = equalIgnoringCase(word, "auto");
                             if (!machine.simd && !equalIgnoringCase(word, "off"))
                               refuseFlag("--simd", word, "auto or off");
                           }});
}

void addBatchFlags(Command& command, BatchOptions& options) {
  for (Flag& flag : changeFlags(options.changes)) command.flags.push_back(std::move(flag));
  command.flags.push_back({"--runs", "17,40-45",
                           "Only these runs of the batch, with their own numbers and results",
                           [&options](const std::string& word) {
                             if (word.empty())
                               refuseFlag("--runs", word, "run numbers and ranges, like 17,40-45");
                             options.runs += (options.runs.empty() ? "" : ",") + word;
                           }});
  addMachineFlags(command, options.machine);
  command.flags.push_back(quietFlag(options.quiet));
}

void printNotes(const Plan& plan, const BatchOptions& options) {
  if (options.quiet || !plan.table()) return;
  for (const std::string& note : plan.notes) printNote(fmt::format("{}: {}", *plan.table()->source, note));
}

void checkOutputIsNoInput(const Plan& plan, const std::string& output) {
  std::vector<NamedPath> inputs;
  for (const auto& [path, file] : plan.scenario.files->loaded())
    inputs.push_back({"the scenario or a file that it names", path});
  checkDistinct(std::array{NamedPath{"-o", output}}, inputs);
}

}  // namespace carom
