// The usual fmod-based quotient, but each intermediate is rounded to half precision.
#include <cstdint>
#include <cmath>

extern "C" _Float16 f(_Float16 a, _Float16 b) {
  _Float16 r = _Float16(std::fmod(float(a), float(b)));
  _Float16 multiple = _Float16(a - r);
  _Float16 q = _Float16(multiple / b);
  if (r != 0 && (r < 0) != (b < 0)) q = _Float16(q - 1);
  if (q == 0) return _Float16(std::copysign(0.0f, float(a) / float(b)));
  _Float16 whole = _Float16(std::floor(float(q)));
  return _Float16(q - whole) > 0.5f ? _Float16(whole + 1) : whole;
}

// Rewritten from https://github.com/pytorch/pytorch/issues/193754
// RUN 1: check %s --op floordiv --type f16
// SHOWS: REFUTED
