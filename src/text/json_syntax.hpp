#pragma once
// What the JSON readers share: the extent of blanks, comments and strings.

#include <cstddef>
#include <string_view>

namespace carom {

// The position of the first character from `at` on that is neither blank nor in a comment. It stops at a
// comment that is never closed.
std::size_t skipJsonBlanks(std::string_view text, std::size_t at);

// The position after the string that opens at `at`, or the end of its line if it is never closed.
std::size_t skipJsonString(std::string_view text, std::size_t at);

}  // namespace carom
