#pragma once
// Operations that a template needs in order to run on plain numbers and on vector lanes alike. The lane
// types overload the same names, with the same rounding.

#include <cmath>

// Out of line, a template would pass its lanes through memory.
#define CAROM_INLINE [[gnu::always_inline]] inline

namespace carom {

template <class V>
using ScalarOf = decltype(V::x);

inline double choose(bool condition, double yes, double no) { return condition ? yes : no; }
inline double squareRoot(double x) { return std::sqrt(x); }
inline double magnitude(double x) { return std::abs(x); }
inline bool allOf(bool condition) { return condition; }

// Built on choose(), because the instructions for these treat NaN and -0 differently from CPU to CPU.
template <class T>
CAROM_INLINE T lesser(const T& a, const T& b) {
  return choose(a < b, a, b);
}
template <class T>
CAROM_INLINE T greater(const T& a, const T& b) {
  return choose(b < a, a, b);
}

}  // namespace carom
