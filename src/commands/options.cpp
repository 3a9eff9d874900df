#include "commands/options.hpp"

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text/numbers.hpp"
#include "base/text/strings.hpp"

namespace carom {

Flags operator+(Flags first, const Flags& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void refuseFlag(std::string_view flag, std::string_view found, std::string_view allowed) {
  throw InputError(fmt::format("{}: found {}; expected {}", flag, excerpt(found), allowed));
}

std::uint64_t wholeFlag(std::string_view flag, std::string_view text, std::uint64_t min, std::uint64_t max) {
  const std::optional<std::uint64_t> number = parseUnsigned(trimmed(text));
  if (!number || *number < min || *number > max) {
    refuseFlag(flag, text, fmt::format("a whole number from {} to {}", min, max));
  }
  return *number;
}

std::pair<std::string, std::string> splitFlag(std::string_view flag, std::string_view text, char separator,
                                              std::string_view form) {
  const std::size_t middle = text.find(separator);
  const std::string_view left = trimmed(text.substr(0, middle));
  if (middle == std::string_view::npos || left.empty()) refuseFlag(flag, text, form);
  return {std::string(left), std::string(trimmed(text.substr(middle + 1)))};
}

std::vector<std::string> namesFlag(std::string_view flag, std::string_view text) {
  std::vector<std::string> names;
  for (const std::string_view name : splitText(text, ',')) {
    if (trimmed(name).empty()) refuseFlag(flag, text, "names with commas between them");
    names.emplace_back(trimmed(name));
  }
  return names;
}

Value fromFlag(std::string_view flag, Value value) {
  return placed(std::move(value), std::make_shared<const std::string>(flag), 0);
}

Value valueFlag(std::string_view flag, std::string_view text) {
  return jsonOrText(text, std::make_shared<const std::string>(flag));
}

Take appendTo(std::vector<std::string>& target) {
  return [&target](const std::string& word) { target.push_back(word); };
}

Take appendNames(std::string_view flag, std::vector<std::string>& target) {
  return [flag, &target](const std::string& word) {
    for (std::string& name : namesFlag(flag, word)) target.push_back(std::move(name));
  };
}

Flag switchFlag(std::string names, std::string help, bool& target, bool value) {
  return {std::move(names), "", std::move(help), [&target, value](const std::string&) { target = value; }};
}

Flag fileFlag(std::string names, std::string help, std::string& target) {
  Take take = [&target, flag = std::string(splitText(names, ',').front())](const std::string& word) {
    // A forgotten name would otherwise make a file of the next flag.
    if (word.empty() || word.starts_with("--")) refuseFlag(flag, word, "the name of a file, or -");
    target = word;
  };
  return {std::move(names), "FILE", std::move(help), std::move(take)};
}

Flags grouped(const std::string& group, Flags flags) {
  for (Flag& flag : flags) flag.group = group;
  return flags;
}

Flags styleFlags(TableLayout& style) {
  return grouped(
      "Format",
      {{"--format", tableFormatNames("|", "|"),
        "For stdout, and files whose extension does not decide (default: csv, or on a terminal a table to "
        "read)",
        [&style](const std::string& word) {
          const TableFormat* named = tableFormatNamed(word);
          if (!named) refuseFlag("--format", word, tableFormatNames(", ", " or "));
          style.format = named;
          style.screen.reset();
        }},
       {"--no-header", "", "Leave out the first line of CSV",
        [&style](const std::string&) {
          style.header = false;
          style.screen.reset();
        }},
       countFlag("--digits",
                 "Significant digits of measured values (default: as many as the exact value needs)",
                 style.digits, 1, kMaxDigits)});
}

}  // namespace carom
