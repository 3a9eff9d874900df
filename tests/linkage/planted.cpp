// Breaks both rules of test_symbols.py, to show that it would notice.

#include <cmath>

[[gnu::noinline]] inline double plantedInline(double x) { return std::cos(x); }

double stepLanesPlanted(double x, float y) { return plantedInline(x) + std::pow(y, y) + std::fmod(x, y); }
