#include "text/json_syntax.hpp"

#include <algorithm>

#include "text/strings.hpp"

namespace carom {

std::size_t skipJsonBlanks(std::string_view text, std::size_t at) {
  while (at < text.size()) {
    const std::string_view rest = text.substr(at);
    if (rest.front() > ' ' && rest.front() <= '~' && rest.front() != '/') break;
    if (const std::size_t blank = leadingBlank(rest)) {
      at += blank;
    } else if (rest.starts_with("//")) {
      at += std::min(rest.find_first_of("\r\n"), rest.size());
    } else if (const std::size_t end = rest.starts_with("/*") ? rest.find("*/", 2) : rest.npos;
               end != rest.npos) {
      at += end + 2;
    } else {
      break;
    }
  }
  return at;
}

std::size_t skipJsonString(std::string_view text, std::size_t at) {
  for (++at; at < text.size() && text[at] != '\n' && text[at] != '\r'; ++at) {
    if (text[at] == '"') return at + 1;
    if (text[at] == '\\') ++at;
  }
  return std::min(at, text.size());
}

}  // namespace carom
