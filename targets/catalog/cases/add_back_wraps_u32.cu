// Unsigned operands need no correction, and the needless one wraps.
__device__ unsigned f(unsigned a, unsigned b) {
  unsigned lifted = a % b + b;
  return lifted % b;
}

// Rewritten from https://github.com/ROCm/AMDMIGraphX/pull/3086
// RUN 1: check %s --op floormod --type u32
// SHOWS: REFUTED
