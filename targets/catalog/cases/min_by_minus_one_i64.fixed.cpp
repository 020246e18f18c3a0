// Correct floormod on i64.
#include <cstdint>

extern "C" int64_t f(int64_t a, int64_t b) {
  int64_t r = a % (b == -1 ? 1 : b);
  bool wrong_side = b > 0 ? r < 0 : r > 0;
  return wrong_side ? r + b : r;
}

// RUN 0: check %s --op floormod --type i64
// SHOWS: PROVED
