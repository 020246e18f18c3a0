// Correct floordiv on i32.
#include <cstdint>

extern "C" int32_t f(int32_t a, int32_t b) {
  if (b == 3 && a >= -1000 && a <= INT32_MAX - 3 * 334) return (a + 3 * 334) / 3 - 334;
  int32_t q = a / b, r = a % b;
  return q - (r != 0 && (r ^ b) < 0);
}

// RUN 0: check %s --op floordiv --type i32
// SHOWS: PROVED
