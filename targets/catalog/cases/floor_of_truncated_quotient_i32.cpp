// The integer division has already truncated by the time floor sees it.
#include <cstdint>
#include <cmath>

extern "C" int32_t f(int32_t a, int32_t b) {
  double q = std::floor(a / b);
  return int32_t(a - q * b);
}

// Rewritten from https://github.com/openvinotoolkit/openvino/pull/5173
// RUN 1: check %s --op floormod --type i32
// SHOWS: REFUTED
