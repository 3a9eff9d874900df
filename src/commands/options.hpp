#pragma once
// How words fill in a request, whether they come from a command line or from Python. The readers are strict,
// and throw InputError.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "batch/scenario/values.hpp"
#include "table/read/up_axis.hpp"
#include "table/write/table_writer.hpp"

namespace carom {

// Stores one word. It may throw InputError.
using Take = std::function<void(const std::string&)>;

// One input of a command: a flag, or an argument that is known by its place. Every flag may be repeated, and
// each use is taken in the order given.
struct Flag {
  std::string names;  // "-o,--output"; or for an argument "PATH", "[PATH]" if it is optional, or "PATH..."
  std::string value;  // "FILE"; empty for a switch. Words joined by | are its only choices
  std::string help;
  Take take;
  std::string group = "Options";  // its heading in the help

  bool isArgument() const { return !names.starts_with('-'); }
  std::string longName() const { return names.substr(names.rfind(',') + 1); }
};

using Flags = std::vector<Flag>;

Flags operator+(Flags first, const Flags& second);
Flags grouped(const std::string& group, Flags flags);

[[noreturn]] void refuseFlag(std::string_view flag, std::string_view found, std::string_view allowed);

std::uint64_t wholeFlag(std::string_view flag, std::string_view text, std::uint64_t min, std::uint64_t max);

// The two sides of the first `separator`, of which the left is not empty. `form` shows what was expected.
std::pair<std::string, std::string> splitFlag(std::string_view flag, std::string_view text, char separator,
                                              std::string_view form);

// The names in "A,B", trimmed.
std::vector<std::string> namesFlag(std::string_view flag, std::string_view text);

// A value that messages trace back to the flag, and the same for a word that is JSON or bare text.
Value fromFlag(std::string_view flag, Value value);
Value valueFlag(std::string_view flag, std::string_view text);

// Each target must outlive its flag.
Take appendTo(std::vector<std::string>& target);
Take appendNames(std::string_view flag, std::vector<std::string>& target);
Flag switchFlag(std::string names, std::string help, bool& target, bool value = true);
Flag fileFlag(std::string names, std::string help, std::string& target);
Flags styleFlags(TableLayout& style);  // --format, --no-header and --digits

Take storeIn(auto& target) {
  return [&target](const std::string& word) { target = word; };
}

template <class Number>
Flag countFlag(const char* name, std::string help, Number& target, std::uint64_t min, std::uint64_t max) {
  return {name, "N", std::move(help), [=, &target](const std::string& word) {
            target = static_cast<Number>(wholeFlag(name, word, min, max));
          }};
}

template <class Axis>
Flag upFlag(std::string help, Axis& target) {
  return {"--up", kUpAxisWords, std::move(help), [&target](const std::string& word) {
            const std::optional<UpAxis> up = upAxisNamed(word);
            if (!up) refuseFlag("--up", word, "z, y or y-left");
            target = *up;
          }};
}

}  // namespace carom
