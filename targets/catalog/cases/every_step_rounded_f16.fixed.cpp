// Correct floordiv on f16.
#include <cstdint>
#include <cmath>

static double floor_quotient(double a, double b) {
  double r = std::fmod(a, b);
  double q = (a - r) / b;
  if (r != 0 && (r < 0) != (b < 0)) q -= 1;
  if (q == 0) return std::copysign(0.0, a / b);
  double whole = std::floor(q);
  return q - whole > 0.5 ? whole + 1 : whole;
}

extern "C" _Float16 f(_Float16 a, _Float16 b) {
  return _Float16(floor_quotient(double(a), double(b)));
}

// RUN 0: check %s --op floordiv --type f16 --require complete
// SHOWS: PROVED
