// Opposite signs are detected with a product, which can overflow.
#include <cstdint>

extern "C" int64_t f(int64_t a, int64_t b) {
  if (b == -1) return 0;
  int64_t r = a % b;
  return r * b < 0 ? r + b : r;
}

// Rewritten from https://github.com/pytorch/pytorch/issues/5875
// RUN 1: check %s --op floormod --type i64
// SHOWS: REFUTED
