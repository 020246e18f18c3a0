// Right everywhere except the one pair whose hidden quotient overflows.
#include <cstdint>

extern "C" int64_t f(int64_t a, int64_t b) {
  int64_t r = a % b;
  bool wrong_side = b > 0 ? r < 0 : r > 0;
  return wrong_side ? r + b : r;
}

// Rewritten from https://github.com/pytorch/pytorch/issues/153919
// RUN 1: check %s --op floormod --type i64
// SHOWS: REFUTED
