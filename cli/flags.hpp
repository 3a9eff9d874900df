#pragma once
// Flags that several commands share, and strict readers for flags' values, which throw InputError.

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "command.hpp"
#include "tables/table_writer.hpp"

namespace carom {

[[noreturn]] void refuseFlag(std::string_view flag, std::string_view found, std::string_view allowed);

std::uint64_t wholeFlag(std::string_view flag, std::string_view text, std::uint64_t min, std::uint64_t max);

// The two sides of the first `separator`, of which the left is not empty. `form` shows what was expected.
std::pair<std::string, std::string> splitFlag(std::string_view flag, std::string_view text, char separator,
                                              std::string_view form);

// The names in "A,B", trimmed.
std::vector<std::string> namesFlag(std::string_view flag, std::string_view text);

// Each target must outlive the command.
Take storeIn(std::string& target);
Take appendTo(std::vector<std::string>& target);
Flag switchFlag(std::string names, std::string help, bool& target, bool value = true);
Flag fileFlag(std::string names, std::string help, std::string& target);
Flag quietFlag(bool& quiet);
Flag formatFlag(TableFormat& format);
Flag digitsFlag(int& digits);

}  // namespace carom
