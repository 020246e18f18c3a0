// The sign correction is right, but the raw remainder is undefined for one pair.
__device__ int f(int a, int b) {
  int r = a % b;
  return (b < 0 ? r > 0 : r < 0) ? r + b : r;
}

// Rewritten from https://github.com/microsoft/onnxruntime/pull/32369
// RUN 1: check %s --op floormod --type i32
// SHOWS: REFUTED
