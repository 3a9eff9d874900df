#pragma once
// Small operations on UTF-8 text. None depends on the locale.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace carom {

inline bool isDigit(char c) { return c >= '0' && c <= '9'; }

// Without blanks at either end: spaces, tabs, line ends, and no-break and zero-width spaces.
std::string_view trimmed(std::string_view text);

std::size_t leadingBlank(std::string_view text);  // the size of the one blank it starts with, or 0

// Removes the first blank-separated word from `text` and returns it; empty if there is none.
std::string_view takeWord(std::string_view& text);

std::string lowered(std::string_view text);  // ASCII letters only
bool equalIgnoringCase(std::string_view a, std::string_view b);
bool isAmongWords(std::string_view word, std::string_view list);  // ignoring case

std::vector<std::string_view> splitText(std::string_view text, char separator);
std::string joinText(std::span<const std::string> parts, std::string_view separator = ", ");

// "did you mean X? Allowed: A, B, C", for a name that is not among `known`. Only a near X is offered.
std::string suggestion(std::string_view name, const std::vector<std::string>& known);

// A user's text for a message: in double quotes, cut short if long, with control characters escaped.
std::string excerpt(std::string_view text);

// Appends `text` as a JSON string. Bytes that are not UTF-8 become U+FFFD.
void appendJsonString(std::string& out, std::string_view text);

}  // namespace carom
