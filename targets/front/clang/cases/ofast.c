#include <math.h>
double floor_mod(double a, double b) {
  double r = fmod(a, b);
  if (r == 0) return copysign(0.0, b);
  return (r < 0) != (b < 0) ? r + b : r;
}
// RUN 0: check %s
// SHOWS: PROVED
// RUN 1: check %s -- -Ofast
// RUN 0: check %s -- -Ofast -O2
// SHOWS: PROVED
