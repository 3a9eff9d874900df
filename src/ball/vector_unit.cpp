#include "ball/vector_unit.hpp"

#include <cstdlib>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace carom::ball {
namespace {

std::vector<VectorUnit> usableUnits() {
  std::vector<VectorUnit> units;
#ifdef __x86_64__
  // Asked of the compiler, since merely loading Highway's own detection takes milliseconds.
  const bool sse4 =
      __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("fma");
  const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw");
  if (avx512) units.push_back({"avx512", flyLanesAvx512});
  if (avx2) units.push_back({"avx2", flyLanesAvx2});
  if (sse4) units.push_back({"sse4", flyLanesSse4});
#else
  units.push_back({"baseline", flyLanesBaseline});
#endif
  units.push_back({"off", nullptr});
  return units;
}

VectorUnit chooseUnit() {
  const char* const wanted = std::getenv("CAROM_LANES");
  std::string names;
  for (const VectorUnit& unit : usableUnits()) {
    if (wanted == nullptr || *wanted == '\0' || unit.name == wanted) return unit;
    names.append(names.empty() ? "" : ", ").append(unit.name);
  }
  throw InputError("CAROM_LANES is \"" + std::string(wanted) + "\"; this CPU allows " + names);
}

}  // namespace

const VectorUnit& vectorUnit() {
  static const VectorUnit unit = chooseUnit();
  return unit;
}

}  // namespace carom::ball
