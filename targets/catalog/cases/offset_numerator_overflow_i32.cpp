// A known lower bound is shifted up to zero without looking at the upper bound.
#include <cstdint>

extern "C" int32_t f(int32_t a, int32_t b) {
  if (b == 3 && a >= -1000) return (a + 3 * 334) / 3 - 334;
  int32_t q = a / b, r = a % b;
  return q - (r != 0 && (r ^ b) < 0);
}

// Rewritten from https://github.com/tile-ai/tilelang/pull/1355
// RUN 1: check %s --op floordiv --type i32
// SHOWS: REFUTED
