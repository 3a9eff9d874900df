#include <algorithm>

#include "base/text/strings.hpp"
#include "command.hpp"

namespace carom {
namespace {

// It reads the line itself, since bash also breaks its own list of words at = and :.
constexpr std::string_view kCompletionLogic = R"bash(
_carom() {
  local line=${COMP_LINE:0:COMP_POINT} words word command place=0 flag='' offer
  read -ra words <<<"$line"
  if [[ $line == *' ' ]]; then words+=(''); fi
  local current=${words[${#words[@]} - 1]}
  for word in "${words[@]:1:${#words[@]}-2}"; do
    if [[ -z ${command:-} ]]; then
      command=$word
    elif [[ -n $flag ]]; then
      flag=''
    elif [[ $word != -?* ]]; then
      place=$((place + 1))
    elif _carom_offer "$command $word"; then
      flag=$word
    fi
  done
  if [[ $current == --*=* ]]; then flag=${current%%=*} current=${current#*=}; fi

  if [[ -z ${command:-} ]]; then
    _carom_offer commands
  elif [[ -n $flag ]]; then
    _carom_offer "$command $flag"
  elif [[ $current == -* ]]; then
    _carom_offer "$command flags"
  else
    _carom_offer "$command $place" || offer=FILE
  fi
  COMPREPLY=()
  if [[ ${offer:-} == FILE ]]; then
    compopt -o default 2>/dev/null
  else
    while read -r word; do COMPREPLY+=("$word"); done < <(compgen -W "${offer:-}" -- "$current")
  fi
  if [[ ${COMPREPLY[*]} == *= ]]; then compopt -o nospace 2>/dev/null; fi
  return 0
}
complete -F _carom carom
)bash";

std::string offerCase(const std::string& key, const std::string& words) {
  return "    '" + key + "') offer='" + words + "' ;;\n";
}

// FILE, or the choices up to their first placeholder, or nothing.
std::string valueOffer(const Flag& flag) {
  if (flag.value == "FILE") return flag.value;
  if (flag.value.find('|') == std::string::npos) return "";
  std::vector<std::string> choices;
  for (const std::string_view choice : splitText(flag.value, '|')) {
    const auto isCapital = [](char c) { return 'A' <= c && c <= 'Z'; };
    choices.emplace_back(choice.begin(), std::ranges::find_if(choice, isCapital));
  }
  return joinText(choices, " ");
}

std::string offerCases(const Command& command) {
  std::string cases;
  std::size_t place = 0;
  std::vector<std::string> names{"--help"};
  for (const Flag& input : command.inputs) {
    for (const std::string_view name : splitText(input.names, ',')) {
      const std::string key = input.isArgument() ? std::to_string(place++) : names.emplace_back(name);
      if (!input.value.empty()) cases += offerCase(command.name + " " + key, valueOffer(input));
    }
  }
  return cases + offerCase(command.name + " flags", joinText(names, " "));
}

}  // namespace

std::string completionScript(const Program& program) {
  std::string script = "# shellcheck shell=bash\n# Completion for " + program.version + " in bash.\n\n";
  script += "_carom_offer() {\n  case $1 in\n";
  std::string names;
  for (const Command& command : program.commands) {
    names += command.name + " ";
    script += offerCases(command);
  }
  script += offerCase("commands", names + "--help --version");
  return script.append("    *) return 1 ;;\n  esac\n}\n").append(kCompletionLogic);
}

}  // namespace carom
