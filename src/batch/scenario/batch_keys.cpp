#include "batch/scenario/batch_keys.hpp"

#include <limits>

#include "batch/scenario/paths.hpp"

namespace carom {

void BatchKeys::declare(Fields& f) {
  constexpr std::string_view kByPath = "an object whose keys are paths";
  const Field::Written rows{"string array", "the name of a table file, or a list of objects",
                            R"({"items": {"type": "object"}})"};
  f.value("$schema", schema, "Where an editor finds the JSON Schema. carom does not read it.");
  f.written("carom", {"number", "1"}, "The format's version.");
  f.written("kind", {"string", "the name of a kind"}, "What is simulated. It must be given.");
  f.value("name", name, "Free text.");
  f.written("let",
            {"object", "an object with a number or a formula for each name",
             R"({"additionalProperties": {"type": ["number", "string", "null"]}})"},
            "Variables, and formulas for paths and for new columns.");
  f.written("table", rows,
            "One run for each row: a CSV, JSON, JSON Lines or .npy file, or the rows themselves.");
  f.written("map",
            {"object", "an object that gives a column for each path",
             R"({"additionalProperties": {"type": ["string", "null"]}})"},
            "For each path, the table column that feeds it. A - before the name flips its sign.");
  f.written(
      "keep",
      {"array string", "a list of column names", R"({"items": {"type": "string"}, "pattern": "^[*]$"})"},
      "Table columns that are copied to the outcomes, and not read as paths; * is all that feed none.");
  constexpr std::string_view kListOrRange = R"({"additionalProperties": {
      "type": ["array", "object", "null"], "minItems": 1, "required": ["from", "to", "step"]}})";
  f.written("sweep", {"object", kByPath, kListOrRange, declareRange},
            "For each path, the values to run: a list, or a range with both ends included.");
  constexpr std::string_view kOneWidth = R"({"additionalProperties": {
      "anyOf": [{"required": ["normal"]}, {"required": ["uniform"]}],
      "not": {"type": "object", "required": ["normal", "uniform"]}}})";
  f.written("noise", {"object", kByPath, kOneWidth, [](Fields& entry) { NoiseKeys().declare(entry); }},
            "For each path, the random error to add.");
  f.written("noise_from", rows,
            "Measured errors, of which each sample draws one row: a table file, or the rows themselves.");
  constexpr std::string_view kPairs = R"({"items": {"type": "array", "minItems": 3, "maxItems": 3,
      "items": [{"type": "string"}, {"type": "string"}, {"type": "number", "minimum": -1, "maximum": 1}]}})";
  f.written("correlation", {"array", "a list of [PATH, PATH, NUMBER]", kPairs},
            "For pairs of paths with normal noise, the correlation of their draws.");
  f.value("keep_going", keepGoing,
          "Whether a row that cannot be read or simulated is an invalid run, and no error.");
  f.count("samples", {&samples, 1, kMaxRuns}, "Runs of each combination.");
  f.count("seed", {&seed, 0, std::numeric_limits<std::uint64_t>::max()}, "The seed of all noise.");
  constexpr std::string_view kWordOrRate = R"({"anyOf": [{"enum": ["made", "missed", null]}, {
      "type": "object", "required": ["rate"], "additionalProperties": false,
      "properties": {"rate": {"type": "array", "minItems": 2, "maxItems": 2,
                              "items": {"type": "number", "minimum": 0, "maximum": 1}}}}]})";
  f.written("expect", {"string object", R"("made", "missed" or {"rate": [LOW, HIGH]})", kWordOrRate},
            "What run and golden check: that every run is made, or missed, or that the rate is in a range.");
}

void NoiseKeys::declare(Fields& f) {
  f.number("normal", normal, kNoiseWidth, "A standard deviation, in the path's unit.");
  f.number("uniform", uniform, kNoiseWidth, "Half a uniform range, in place of normal.");
  f.value("relative", relative, "Whether it is a fraction of the value.");
  f.value("clamp", clamp, "Whether a draw is held inside the value's range. Unset, the path decides.");
  f.value("unseen", unseen, "Whether it comes after aiming or planning. Unset, the path decides.");
}

void declareRange(Fields& f) {
  const Field::Written number{"number string", "a number"};
  f.written("from", number, "The first value of a range.");
  f.written("to", number, "The value that it does not pass.");
  f.written("step", number, "From each value to the next.");
}

std::vector<std::string> keysOf(const Declare& declare, std::optional<Part> part) {
  std::vector<std::string> keys;
  walkPaths(declare, Reach::Offered, [&](const std::string& key, const Slot& slot) {
    if (!part || slot.traits.part == part) keys.push_back(key);
    return false;
  });
  return keys;
}

const std::vector<std::string>& generalKeys() {
  static const std::vector<std::string> keys = keysOf([](Fields& f) { BatchKeys().declare(f); });
  return keys;
}

bool isGeneral(std::string_view path) {
  return std::ranges::count(generalKeys(), path.substr(0, path.find('.'))) > 0;
}

}  // namespace carom
