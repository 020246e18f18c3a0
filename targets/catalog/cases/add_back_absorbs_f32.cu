// Adding the divisor rounds a small remainder away.
__device__ float f(float a, float b) {
  float lifted = remainderf(a, b) + b;
  return fmodf(lifted, b);
}

// Rewritten from https://github.com/ROCm/AMDMIGraphX/pull/3086
// RUN 1: check %s --op floormod --type f32
// SHOWS: REFUTED
