#include <cmath>
#include <cstring>
#include <type_traits>

unsigned punned(unsigned a, unsigned b) {
  float carrier;
  *reinterpret_cast<unsigned*>(&carrier) = a % b;
  return *(unsigned*)(void*)&carrier;
}
// RUN 0: check %s --fn punned --time 300ms
// SHOWS: which only -fno-strict-aliasing defines
// RUN 0: check %s --fn punned -- -fno-strict-aliasing
// SHOWS: PROVED

unsigned aliased(unsigned a, unsigned b) {
  int carrier;
  const unsigned r = a % b;
  std::memcpy((char*)&carrier, &r, sizeof r);
  return reinterpret_cast<unsigned&>(carrier);
}
// RUN 0: check %s --fn aliased
// SHOWS: PROVED

constexpr unsigned at_compile_time(unsigned a, unsigned b) { return std::is_constant_evaluated() ? 0 : a % b; }
// RUN 0: check %s --fn at_compile_time
// SHOWS: a call at run time

unsigned char by_logarithm(unsigned char a, unsigned char b) { return a >> int(std::log2(b)); }
// RUN 0: check %s --fn by_logarithm --op floordiv --assume 'b & (b - 1) == 0' --engine sweep
// SHOWS: TESTED

// The formula ends at the loop, and so does not show that the product may fuse.
signed char fuses_late(signed char a, signed char b) {
  volatile int spin = 0;
  while (spin < 301) spin = spin + 1;
  return a - std::floor(float(a) / b) * b;
}
// RUN 0: check %s --fn fuses_late --engine sweep
// SHOWS: EXHAUSTED
// RUN 0: check %s --fn fuses_late --engine sweep -- -mfma
// SHOWS: TESTED

// Processors differ in this approximation.
unsigned char by_reciprocal(unsigned char a, unsigned char b) {
  using Floats = float __attribute__((vector_size(16)));
  return int((a + 0.5f) * __builtin_ia32_rcpss(Floats{float(b)})[0]);
}
// RUN 0: check %s --fn by_reciprocal --op floordiv --engine sweep
// SHOWS: TESTED
