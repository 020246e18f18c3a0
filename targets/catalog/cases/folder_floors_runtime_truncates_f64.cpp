// A constant folder follows the divisor sign where the run-time operator follows the dividend.
#include <cstdint>
#include <cmath>

extern "C" double f(double a, double b) {
  double r = std::fmod(a, b);
  if (r == 0) return std::copysign(0.0, b);
  return (r < 0) == (b < 0) ? r : r + b;
}

// Rewritten from https://github.com/triton-lang/triton/issues/10920
// RUN 1: check %s --op truncmod --type f64
// SHOWS: REFUTED
