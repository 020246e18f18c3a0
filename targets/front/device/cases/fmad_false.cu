__device__ signed char f(signed char a, signed char b) {
  float x = a, y = b;
  return (int)(x - floorf(x / y) * y);
}
// RUN 0: check %s --device cpu --engine sweep -- --fmad=false
// SHOWS: EXHAUSTED
// RUN 0: CUDA_PATH=none check %s --device cpu --engine sweep -- -fmad false
// SHOWS: EXHAUSTED
// RUN 0: check %s --device cpu --engine sweep
// SHOWS: TESTED
