// Correct floormod on f32.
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
    for (size_t k = i; k < i + 8; ++k) out[k] = one(a[k], b[k]);
  for (; i < n; ++i) out[i] = one(a[i], b[i]);
}
// RUN 0: check %s --op floormod --time 500ms
