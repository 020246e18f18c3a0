// RUN 0: check %s --device cpu
// SHOWS: PROVED
// RUN 1: check %s --device cpu -- --use_fast_math
// SHOWS: subnormal-flush
// RUN 1: check %s --device cpu -- -arch=sm_70
// SHOWS: wrong-sign
// RUN 3: check %s --device cuda:99
__device__ float f(float a, float b) {
  float r = fmodf(a, b);
  if (r == 0) return copysignf(0, b);
#if __CUDA_ARCH__ >= 800
  if ((r < 0) != (b < 0)) r += b;
#endif
  return r;
}
