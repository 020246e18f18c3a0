// Integer operands reach the libm routines as doubles and lose their low bits.
#include <cstdint>
#include <cmath>

extern "C" int64_t f(int64_t a, int64_t b) {
  double d = double(b);
  double centred = std::remainder(double(a), d);
  return int64_t(std::fmod(centred + d, d));
}

// Rewritten from https://github.com/ROCm/AMDMIGraphX/pull/3086
// RUN 1: check %s --op floormod --type i64
// SHOWS: REFUTED
