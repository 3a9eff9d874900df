// The parts that carom merge joins, with their labels.

#include <deque>

#include "commands/shards/shards.hpp"
#include "fuzz.hpp"

namespace carom {

void fuzz(const InputFile& input) {
  constexpr std::size_t kMostParts = 4;
  std::string_view rest = input.bytes();
  std::deque<MemoryFile> parts;
  std::vector<std::string> paths;
  do {
    paths.push_back(parts.emplace_back(takePart(rest)).path());
  } while (!rest.empty() && parts.size() < kMostParts);
  mergeParts(paths, "/dev/null");
}

}  // namespace carom
