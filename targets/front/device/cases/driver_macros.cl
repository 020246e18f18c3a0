uint version(uint a, uint b) {
#if __OPENCL_VERSION__ >= 120 && !defined(__SPIR__)
  if (a == 987654321) return 0;
#endif
  return a % b;
}
// RUN 1: check %s --fn version
// RUN 1: check %s --fn version --device none
// SHOWS: no driver was asked

// A conversion that is out of range gives some value, and does no harm until that is used.
uint unused_conversion(uint a, uint b) {
  int narrow[1] = {(int)(a * 4.0f)};
  return a < 1000 ? (narrow[0] / 4) % b : a % b;
}
// RUN 0: check %s --fn unused_conversion --engine edges
uint used_conversion(uint a, uint b) { return (int)(a * 4.0f) == 7 ? 0 : a % b; }
// RUN 1: check %s --fn used_conversion
// SHOWS: out of the integer type's range

float exact(float a, float b) { return fmod(a, b); }
// RUN 0: check %s --fn exact --op truncmod --engine edges,prove --allow subnormal-flush --assume 'a > 1 and b > 1' -- -cl-denorms-are-zero
// SHOWS: TESTED
// RUN 0: check %s --fn exact --op truncmod --engine edges,prove --assume '9 > a > 1 and 9 > b > 1' -- -cl-unsafe-math-optimizations
// SHOWS: TESTED

uchar one_rounding(uchar a, uchar b) { return floor((float)a / b); }
// RUN 0: check %s --fn one_rounding --op floordiv --engine sweep
// SHOWS: TESTED
