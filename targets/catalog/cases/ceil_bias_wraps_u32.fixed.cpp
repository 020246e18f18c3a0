// Correct ceildiv on u32.
#include <cstdint>

extern "C" uint32_t f(uint32_t a, uint32_t b) {
  return a == 0 ? 0 : (a - 1) / b + 1;
}

// RUN 0: check %s --op ceildiv --type u32
// SHOWS: PROVED
