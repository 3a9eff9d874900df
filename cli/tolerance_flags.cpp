#include "tolerance_flags.hpp"

#include "flags.hpp"
#include "text/numbers.hpp"
#include "text/strings.hpp"

namespace carom {

void addToleranceFlags(Command& command, std::optional<Tolerance>& tolerance) {
  const auto add = [&](const char* flag, double Tolerance::*part, const char* help) {
    command.flags.push_back({flag, "X", help, [flag, part, &tolerance](const std::string& word) {
                               const double value = parseNumber(trimmed(word)).value_or(-1);
                               if (value < 0)
                                 refuseFlag(flag, word, "a number that is not negative, like 1e-6");
                               if (value > 0 && !tolerance) tolerance = Tolerance{};
                               if (tolerance) (*tolerance).*part = value;
                             }});
  };
  add("--atol", &Tolerance::absolute, "Let numbers differ by this much (default: they must be equal)");
  add("--rtol", &Tolerance::relative, "And by this fraction of the larger one");
}

}  // namespace carom
