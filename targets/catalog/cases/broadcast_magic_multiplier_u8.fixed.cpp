// Correct floordiv on u8.
#include <cstdint>
#include <cstddef>

extern "C" void f(const uint8_t* a, const uint8_t* b, uint8_t* out, size_t n) {
  bool uniform = n > 1;
  for (size_t i = 1; i < n; ++i) uniform = uniform && b[i] == b[0];
  if (!uniform || b[0] < 2) {
    for (size_t i = 0; i < n; ++i) out[i] = uint8_t(a[i] / b[i]);
    return;
  }
  uint32_t d = b[0], bits = 1;
  while ((1u << bits) < d) ++bits;
  uint32_t power = 1u << bits;
  uint32_t magic = uint8_t((power - d) * 256 / d + 1);
  for (size_t i = 0; i < n; ++i) {
    uint32_t high = a[i] * magic >> 8;
    out[i] = uint8_t((high + (a[i] - high) / 2) >> (bits - 1));
  }
}
// RUN 0: check %s --op floordiv --time 500ms
