// Correct floormod on i64.
#include <cstdint>

extern "C" int64_t f(int64_t a, int64_t b) {
  if (b == -1) return 0;
  int64_t r = a % b;
  return r != 0 && (r ^ b) < 0 ? r + b : r;
}

// RUN 0: check %s --op floormod --type i64
// SHOWS: PROVED
