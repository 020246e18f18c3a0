// The divisor is added even to a remainder that already has its sign.
__device__ int f(int a, int b) {
  int lifted = a % b + b;
  return lifted % b;
}

// Rewritten from https://github.com/ROCm/AMDMIGraphX/pull/3086
// RUN 1: check %s --op floormod --type i32
// SHOWS: REFUTED
// RUN 1: check %s --op floormod --type i32 --assume 'b > 0'
// SHOWS: REFUTED
// RUN 0: check %s --op floormod --type i32 --assume 'b > 0 and b <= 1073741824'
// SHOWS: PROVED
