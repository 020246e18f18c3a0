__device__ unsigned char f(unsigned char a, unsigned char b) {
  return (int)floorf(__fsub_rn(__fmul_rn(a, 0.04f), 1.0f)) + 1;
}
// RUN 0: check %s --op floordiv --divisor 25 --engine edges,sweep
// SHOWS: TESTED
// RUN 0: ROCM_PATH=none check %s --op floordiv --divisor 25 --engine edges,sweep
// SHOWS: TESTED
