#include "support/nearest.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace carom {
namespace {

// Long names are compared by their start, which bounds the quadratic cost.
std::string folded(std::string_view name) {
  std::string text(name.substr(0, 100));
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return text;
}

std::size_t editDistance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string> nearestNames(std::string_view name, std::vector<std::string> known,
                                      std::size_t count) {
  const std::string wanted = folded(name);
  std::vector<std::pair<std::size_t, std::string>> ranked;
  for (std::string& candidate : known) {
    const std::string text = folded(candidate);
    std::size_t distance = editDistance(wanted, text);
    // A name that only lacks its unit or prefix (`elevation` for `elevation_deg`) is a near miss.
    if (wanted.size() >= 3 && text.find(wanted) != std::string::npos)
      distance = std::min<std::size_t>(distance, 1);
    ranked.emplace_back(distance, std::move(candidate));
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<std::string> nearest;
  for (std::size_t i = 0; i < std::min(count, ranked.size()); ++i)
    nearest.push_back(std::move(ranked[i].second));
  return nearest;
}

}  // namespace carom
