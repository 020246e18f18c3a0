// The rounding bias wraps around near the top of the range.
#include <cstdint>

extern "C" uint32_t f(uint32_t a, uint32_t b) {
  uint32_t bias = b - 1;
  return (a + bias) / b;
}

// Rewritten from https://github.com/pytorch/pytorch/pull/192641
// RUN 1: check %s --op ceildiv --type u32
// SHOWS: REFUTED
