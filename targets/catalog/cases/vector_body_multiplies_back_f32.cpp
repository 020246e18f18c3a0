// Full blocks of eight multiply the quotient back; only the tail is exact.
#include <cstdint>
#include <cmath>
#include <cstddef>

static float one(float a, float b) {
  float r = std::fmod(a, b);
  if (r == 0) return std::copysign(0.0f, b);
  return (r < 0) == (b < 0) ? r : r + b;
}

extern "C" void f(const float* a, const float* b, float* out, size_t n) {
  size_t i = 0;
  for (; i + 8 <= n; i += 8)
    for (size_t k = i; k < i + 8; ++k) {
      float multiple = std::floor(a[k] / b[k]) * b[k];
      out[k] = a[k] - multiple;
    }
  for (; i < n; ++i) out[i] = one(a[i], b[i]);
}
// RUN 1: check %s --op floormod
