#include "ball/vector_unit.hpp"

#include <hwy/targets.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "support/error.hpp"

namespace carom::ball {
namespace {

std::vector<VectorUnit> usableUnits() {
  std::vector<VectorUnit> units;
#ifdef __x86_64__
  const auto supported = hwy::SupportedTargets();
  if ((supported & HWY_AVX3) != 0) units.push_back({"avx512", flyLanesAvx512});
  if ((supported & HWY_AVX2) != 0) units.push_back({"avx2", flyLanesAvx2});
  if ((supported & HWY_SSE4) != 0) units.push_back({"sse4", flyLanesSse4});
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
