#pragma once
// A command described as data. Parsing and help are derived from it.

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace carom {

inline constexpr int kDone = 0;
inline constexpr int kDiffered = 1;  // or an expectation failed, or a search found nothing
inline constexpr int kRefused = 2;

// Stores one word of the command line. It may throw InputError.
using Take = std::function<void(const std::string&)>;

// Every flag may be repeated. Each use is taken in the order of the command line.
struct Flag {
  std::string names;  // "-o,--output"
  std::string value;  // "FILE"; empty for a switch. Words joined by | are its only choices
  std::string help;
  Take take;
};

struct Argument {
  enum class Count { One, Optional, OneOrMore, Any };
  std::string name;  // "SCENARIO"
  std::string help;
  Count count = Count::One;
  Take take;
  std::vector<std::string> choices;  // for help and completion; empty for a file or free text
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Argument> arguments;
  std::vector<Flag> flags;
  std::vector<std::string> examples;  // whole command lines
  std::function<int()> run;           // gives the exit status, or throws InputError
};

struct Program {
  std::string summary;
  std::string version;  // what --version prints
  std::vector<std::string> examples;
  std::vector<Command> commands;
};

Program describeProgram();

// Hands the words to their flags and arguments, and gives the chosen command; or prints the help or the
// version and gives null. Throws InputError.
const Command* parseCommandLine(const Program& program, int argc, const char* const* argv);

}  // namespace carom
