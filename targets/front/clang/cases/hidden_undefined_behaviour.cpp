#include <cassert>
#include <climits>
#include <cstdlib>

unsigned constant_overflow(unsigned a, unsigned b) {
  int top = INT_MAX;
  if (a == 12345) top = INT_MAX + 1;
  return a % b + (top & 0);
}
// RUN 1: check %s --fn constant_overflow
// SHOWS: signed overflow
// SHOWS: a = 12345, b = 1

unsigned uninitialised(unsigned a, unsigned b) {
  unsigned r;
  if (a != 99999) r = a % b;
  return r;
}
// RUN 1: check %s --fn uninitialised
// SHOWS: never set

unsigned uninitialised_element(unsigned a, unsigned b) {
  unsigned r[2];
  r[a == 99999] = a % b;
  return r[0];
}
// RUN 1: check %s --fn uninitialised_element
// SHOWS: uninitialised memory

unsigned no_return(unsigned a, unsigned b) {
  if (b != 4242) return a % b;
}
// RUN 1: check %s --fn no_return
// SHOWS: without returning a value

unsigned wide_shift(unsigned a, unsigned b) { return a % b + (0u << b); }
// RUN 1: check %s --fn wide_shift
// SHOWS: shift out of range
// SHOWS: b = 32

unsigned table(unsigned a, unsigned b) {
  static const unsigned kZeros[4] = {};
  return a % b + kZeros[b % 5];
}
// RUN 1: check %s --fn table
// SHOWS: out of bounds

int magnitudes(int a, int b) { return a < 0 ? -(std::abs(a) % std::abs(b)) : a % std::abs(b); }
// RUN 1: check %s --fn magnitudes --op truncmod
// SHOWS: -2147483648

unsigned asserts(unsigned a, unsigned b) {
  assert(b != 1000003);
  return a % b;
}
// RUN 1: check %s --fn asserts
// SHOWS: crash  a failed assertion
// RUN 0: check %s --fn asserts -- -DNDEBUG

// The loop has no formula, and the overflow leaves the result right.
int overflow_after_loop(int a, int b) {
  while (a >= b) a -= b << (__builtin_clz(b) - __builtin_clz(a) - (a >> 1 >= b));
  int spin = 0;
  for (int i = 0; i < (a & 1023); ++i) ++spin;
  return a + b - b + spin * 0;
}
// RUN 1: check %s --fn overflow_after_loop --assume 'a >= 0 and b > 0'
// SHOWS: signed overflow in `a + b`
