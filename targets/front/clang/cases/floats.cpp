#include <cmath>

float plain_zero(float a, float b) {
  const float r = std::fmod(a, b);
  return r != 0 && (r < 0) != (b < 0) ? r + b : r;
}
// RUN 1: check %s --fn plain_zero
// SHOWS: zero-sign
// OMITS: wrong-
// RUN 0: check %s --fn plain_zero --allow zero-sign
// SHOWS: PROVED
// SHOWS: allowed: zero-sign on

// An allowance must not hide another fault on the same inputs.
float nan_for_zero(float a, float b) { return a == -6 && b == 3 ? NAN : plain_zero(a, b); }
// RUN 1: check %s --fn nan_for_zero --allow zero-sign
// SHOWS: got: nan

double rounded_quotient(double a, double b) { return std::floor(a / b); }
// RUN 1: check %s --fn rounded_quotient --op floordiv --allow large-quotient,zero-sign,subnormal-flush
// SHOWS: wrong-

double truncating(double a, double b) { return std::fmod(a, b); }
// RUN 0: check %s --fn truncating --op truncmod
// SHOWS: PROVED
// RUN 0: check %s --fn truncating --op truncmod --divisor 0.1
// RUN 1: check %s --fn truncating --op truncmod --time 1s -- -ffast-math
// RUN 0: check %s --fn truncating --assume 'a > 0 and b > 0'
// SHOWS: PROVED
