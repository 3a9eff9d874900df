#pragma once
// The damped Newton step (Levenberg 1944, Marquardt 1963) for a few unknowns.

#include <array>
#include <cstddef>

#include "base/math/lanewise.hpp"

namespace carom {

// The change of N unknowns that best cancels a miss of M parts. `slopes[i]` is how the miss moves with
// unknown i. With no damping it is Newton's step, and with more it is shorter and more nearly downhill,
// whatever the unknowns' units. An unknown does not move if it has no effect that earlier ones lack.
// `ballast` damps each unknown by an amount of its own, which also holds one that has almost no effect.
template <std::size_t N, std::size_t M>
CAROM_INLINE std::array<double, N> dampedStep(const std::array<std::array<double, M>, N>& slopes,
                                              const std::array<double, M>& miss, double damping,
                                              const std::array<double, N>& ballast = {}) {
  constexpr double kLeastPivot = 1e-13;  // of an unknown's squared slope; less is rounding
  const auto inner = [](const std::array<double, M>& a, const std::array<double, M>& b) {
    double sum = a[0] * b[0];
    for (std::size_t k = 1; k < M; ++k) sum += a[k] * b[k];
    return sum;
  };
  // The normal equations are symmetric and never indefinite, so their upper half is eliminated in order.
  std::array<std::array<double, N>, N> upper{};
  std::array<double, N> inverse{};  // of each pivot, or 0
  std::array<double, N> change{};
#pragma GCC unroll 4
  for (std::size_t i = 0; i < N; ++i) {
    for (std::size_t j = i; j < N; ++j) upper[i][j] = inner(slopes[i], slopes[j]);
    const double whole = upper[i][i];
    upper[i][i] = whole + damping * whole + ballast[i];
    change[i] = -inner(slopes[i], miss);
    for (std::size_t k = 0; k < i; ++k) {
      const double factor = upper[k][i] * inverse[k];
      for (std::size_t j = i; j < N; ++j) upper[i][j] -= factor * upper[k][j];
      change[i] -= factor * change[k];
    }
    inverse[i] = kLeastPivot * whole < upper[i][i] ? 1 / upper[i][i] : 0;
  }
  for (std::size_t i = N; i-- > 0;) {
    for (std::size_t j = i + 1; j < N; ++j) change[i] -= upper[i][j] * change[j];
    change[i] *= inverse[i];
  }
  return change;
}

}  // namespace carom
